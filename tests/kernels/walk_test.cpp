#include <gtest/gtest.h>

#include "kernels/common/plain_walk.hpp"
#include "kernels/cpu/free_space.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/scenes.hpp"

namespace prm {
namespace {

TEST(Walk, BothWalksEqualTheReference) {
  ThreadPool threads(1);
  for (const Extent extent : {Extent{30, 23, 1}, Extent{16, 9, 5}, Extent{90, 80, 40}}) {
    const FreeSpace space(scenes::boxes(extent, 12, 3, 1), threads);
    const std::vector<Cell> cells = scenes::random_cells(extent, 150, 2);
    for (const Cell a : cells) {
      for (const Cell b : cells) {
        const bool expected = reference::collides(space.blocked(), a, b);
        ASSERT_EQ(space.collides(a, b), expected) << a << b;
        ASSERT_EQ(plain_walk_collides(a, b, [&](Cell c) { return space.blocked().test(c); }),
                  expected);
      }
    }
  }
}

}  // namespace
}  // namespace prm
