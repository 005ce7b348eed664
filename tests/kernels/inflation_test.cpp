#include "tests/kernels/backends.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/scenes.hpp"

namespace prm {
namespace {

using Inflation = OnBackend;
PRM_TEST_ON(Inflation, "cpu", "cuda");

TEST_P(Inflation, EqualsTheReference) {
  std::uint64_t seed = 0;
  for (const Extent extent : {Extent{70, 40, 1}, Extent{19, 23, 12}}) {
    for (const Point resolution : {Point{0.1, 0.1, 0.1}, Point{0.1, 0.25, 0.07}}) {
      for (const auto& [flat, vertical] : {std::pair{1e-12, 1e-12},
                                           {0.3, 0.3},
                                           {0.5, 0.5},
                                           {0.74, 0.1},
                                           {0.45, 0.0},
                                           {0.0, 0.2},
                                           {1e30, 1e30}}) {
        const BitGrid blocked = scenes::noise(extent, 0.002, ++seed);
        EXPECT_TRUE(load(blocked, resolution)->inflate({false, flat, vertical}) ==
                    reference::inflated(blocked, resolution, flat, vertical))
            << resolution << " radii " << flat << ", " << vertical;
      }
    }
  }
}

TEST_P(Inflation, AGapOfExactlyTheRadiusIsFreeAndTheBorderIsNoObstacle) {
  const BitGrid blocked = scenes::with_blocked({9, 1, 1}, {{0, 0, 0}});
  EXPECT_EQ(load(blocked, {0.1, 0.1, 0.1})->inflate({false, 0.3}).count(), 4);
  EXPECT_EQ(load(blocked, {0.1, 0.1, 0.1})->inflate({false, 0.30001}).count(), 5);
  EXPECT_EQ(load(BitGrid({9, 9, 9}))->inflate({false, 100}).count(), 0);
}

TEST_P(Inflation, ALargerRadiusFreesNoCell) {
  const BitGrid blocked = scenes::noise({80, 60, 7}, 0.0005, 1);
  BitGrid before = blocked;
  for (int step = 1; step < 20; ++step) {
    const BitGrid after = load(blocked)->inflate({false, 0.37 * step});
    EXPECT_TRUE((before |= after) == after) << step;
  }
  EXPECT_GT(before.count(), 100 * blocked.count());
}

TEST_P(Inflation, CarriesAcrossTheBatchesOfALargeMap) {
  const BitGrid blocked = scenes::with_blocked({2100, 2000, 3}, {{1000, 1500, 1}});
  const BitGrid small =
      reference::inflated(scenes::with_blocked({21, 21, 3}, {{10, 10, 1}}), {1, 1, 1}, 5, 5);
  EXPECT_EQ(load(blocked)->inflate({false, 5}).count(), small.count());
}

}  // namespace
}  // namespace prm
