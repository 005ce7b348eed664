#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/model/limits.hpp"
#include "kernels/model/regions.hpp"
#include "tests/support/scenes.hpp"
#include "tests/support/scratch.hpp"

namespace prm {
namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

TEST(Geometry, YawTurnsTheMapAboutItsCorner) {
  for (int step = -40; step <= 40; ++step) {
    const double yaw = 0.31 * step;
    const Geometry geometry({2, 2, 2}, {10, 20, 30}, yaw);
    const Point x_axis = geometry.to_world({0.5, 0, 0});
    EXPECT_NEAR(x_axis.x, 10 + std::cos(yaw), 1e-14);
    EXPECT_NEAR(x_axis.y, 20 + std::sin(yaw), 1e-14);
    EXPECT_EQ(geometry.locate(geometry.centre({3, 7, 1}), {9, 9, 9}), (Cell{3, 7, 1}));
  }
}

TEST(Geometry, ACellCoversItsLowFaceButNotItsHighOne) {
  const Geometry geometry({0.5, 0.5, 0.5}, {0, 0, 0});
  EXPECT_EQ(geometry.locate({0, 0.5, 0}, {20, 20, 1}), (Cell{0, 1, 0}));
  for (const double x : {10.0, -0.01, 1e300, kNan})
    EXPECT_FALSE(geometry.locate({x, 0, 0}, {20, 20, 1}));
}

TEST(Geometry, RefusesWhatIsNoSizeOrPlace) {
  for (const double side : {0.0, -1.0, kNan, std::numeric_limits<double>::infinity()}) {
    message_of(Failure::kInput, [&] { static_cast<void>(Geometry({1, side, 1}, {})); });
  }
  message_of(Failure::kInput, [] { static_cast<void>(Geometry({1, 1, 1}, {}, kNan)); });
}

TEST(Limits, BoundAnExtentBeforeAnythingIsAllocated) {
  EXPECT_EQ(limits::checked_extent(65'536, 65'536, 2).cells(), limits::kCells);
  message_of(Failure::kLimit, [] { limits::checked_extent(65'536, 65'536, 3); });
  message_of(Failure::kLimit, [] { limits::checked_extent(65'537, 1, 1); });
  message_of(Failure::kInput, [] { limits::checked_extent(5, 0, 1); });
}

TEST(BitGrid, AChangeReachesNoCopyOfAFrozenOrBlankGrid) {
  for (const Extent extent : {Extent{70, 3, 1}, Extent{2000, 2000, 1}}) {
    const BitGrid blank = BitGrid::blank(extent);
    BitGrid one = blank;
    one.set({69, 2});
    one.freeze();
    BitGrid two = one;
    two.set({1, 1});
    EXPECT_EQ(blank, BitGrid(extent));
    EXPECT_EQ(one.count(), 1);
    EXPECT_EQ(two.count(), 2);
    EXPECT_EQ(BitGrid(blank) |= two, two);
  }
}

TEST(Differences, ManyScatteredChangesStayInSmallBoxes) {
  const Map before = scenes::map_of(BitGrid({1000, 1000, 1}));
  Map after = before;
  std::vector<CellBox> touched;
  for (int i = 0; i < 17; ++i) {
    const Cell cell{50 + i % 5 * 200, 50 + i / 5 * 250};
    after.occupied.set(cell);
    touched.push_back({cell, cell});
  }
  const Differences differences(before, after, {}, touched);
  std::int64_t cells = 0;
  for (const CellBox& box : differences.all) cells += extent_of(box).cells();
  EXPECT_LT(cells, 2000);
  for (const CellBox& change : touched) {
    EXPECT_TRUE(std::ranges::any_of(differences.closing,
                                    [&](const CellBox& box) { return overlap(box, change); }));
  }
}

TEST(SourceLayout, IndexesTheUsersArray) {
  const SourceLayout layout{{1, 0, 2}, {false, true, false}};
  constexpr Extent kExtent{3, 2, 4};
  EXPECT_EQ(layout.index({2, 0, 1}, kExtent), 1 + 2 * 2 + 6);
  for (const Cell cell : scenes::all_cells(kExtent)) {
    EXPECT_EQ(layout.cell(layout.index(cell, kExtent), kExtent), cell);
  }
}

}  // namespace
}  // namespace prm
