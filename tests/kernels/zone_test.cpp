#include "kernels/model/zone.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "tests/support/scenes.hpp"

namespace prm {
namespace {

/// Two convex shapes overlap unless a side of one has the other beyond it.
bool overlap(const std::vector<Point>& one, const std::vector<Point>& other) {
  const auto parts = [](const std::vector<Point>& shape, const std::vector<Point>& rest) {
    for (std::size_t i = 0; i < shape.size(); ++i) {
      const Point a = shape[i];
      const Point b = shape[(i + 1) % shape.size()];
      const auto side = [&](Point p) {
        return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
      };
      const double inward = side(shape[(i + 2) % shape.size()]);
      if (std::ranges::all_of(rest, [&](Point p) { return side(p) * inward <= 0; })) return true;
    }
    return false;
  };
  return !parts(one, other) && !parts(other, one);
}

std::vector<Point> corners(const Geometry& geometry, Cell c) {
  const auto at = [&](double dx, double dy) { return geometry.to_world({c.x + dx, c.y + dy}); };
  return {at(0, 0), at(1, 0), at(1, 1), at(0, 1)};
}

const Extent kExtent{150, 20, 1};
const Geometry kTurned({0.1, 0.3, 1}, {-2, 1, -0.5}, 0.3);

TEST(Zone, MarksExactlyTheCellsThatATriangleOverlaps) {
  std::mt19937 random(1);
  const auto place = [&] { return Point{random() % 2003 * 0.011 - 5, random() % 1009 * 0.013}; };
  for (int trial = 0; trial < 40; ++trial) {
    const std::vector<Point> triangle{place(), place(), place()};
    BitGrid cells(kExtent);
    const bool has_marked = mark_zone({{triangle}}, kTurned, cells);
    EXPECT_EQ(has_marked, cells.count() > 0);
    for (const Cell cell : scenes::all_cells(kExtent)) {
      ASSERT_EQ(cells.test(cell), overlap(triangle, corners(kTurned, cell))) << trial << cell;
    }
  }
}

TEST(Zone, AMaskCountsByItsOwnGeometry) {
  const Map mask = scenes::map_of(scenes::noise({9, 7, 1}, 0.3, 2),
                                  Geometry({0.73, 0.41, 1}, {3.01, 2.02, 40}, -0.5));
  BitGrid cells(kExtent);
  ASSERT_TRUE(mark_mask(mask, kTurned, cells));
  for (const Cell cell : scenes::all_cells(kExtent)) {
    const bool expected = std::ranges::any_of(scenes::all_cells(mask.extent()), [&](Cell pixel) {
      return mask.occupied.test(pixel) &&
             overlap(corners(mask.geometry, pixel), corners(kTurned, cell));
    });
    ASSERT_EQ(cells.test(cell), expected) << cell;
  }
}

TEST(Zone, AMaskWithTheMapsGeometryIsCopied) {
  const Geometry far({0.03, 0.03, 0.1}, {500'000.1, 5'200'000.7, 1560.3}, 1);
  const Map mask = scenes::map_of(scenes::noise({130, 11, 4}, 0.4, 3), far);
  BitGrid cells(mask.extent());
  mark_mask(mask, far, cells);
  EXPECT_TRUE(cells == mask.occupied);
}

TEST(Zone, AnOutlineThatWindsTwiceLeavesNoGap) {
  const Zone twice{{{{0, 0}, {9, 0}, {9, 9}, {0, 9}, {0, 0}, {9, 0}, {9, 9}, {0, 9}}}};
  BitGrid cells({20, 20, 1});
  mark_zone(twice, {}, cells);
  EXPECT_EQ(cells.count(), 100);
}

}  // namespace
}  // namespace prm
