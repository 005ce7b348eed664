#include <hwy/targets.h>

#include <algorithm>

#include "kernels/collision/curtain.hpp"
#include "kernels/collision/plain_walk.hpp"
#include "kernels/collision/tiles.hpp"
#include "kernels/model/limits.hpp"
#include "tests/kernels/backends.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/scenes.hpp"

namespace prm {
namespace {

class Collision : public OnBackend {
 protected:
  bool collides(const BitGrid& blocked, Cell a, Cell b) {
    return gather(*load(blocked), std::vector{a, b}).collisions[1] != 0;
  }

  template <class Expected>
  void expect_all_pairs(const BitGrid& blocked, std::vector<Cell> cells, Expected expected) {
    const std::size_t count = cells.size();
    expect_pairs_of_first(count, blocked, cells, expected);
    if (GetParam() != "cuda") return;
    cells.resize(kFewestNodesToShade, cells.back());
    expect_pairs_of_first(count, blocked, cells, expected);
  }

  template <class Expected>
  void expect_pairs_of_first(std::size_t count, const BitGrid& blocked,
                             const std::vector<Cell>& cells, Expected expected) {
    const std::vector<std::uint8_t> found = gather(*load(blocked), cells).collisions;
    const std::size_t n = cells.size();
    for (std::size_t i = 0; i < count; ++i) {
      ASSERT_EQ(found[i * n + i], 0);
      for (std::size_t j = 0; j < i; ++j) {
        const std::uint8_t hit = expected(blocked, cells[i], cells[j]) ? 1 : 0;
        if (found[i * n + j] != hit || found[j * n + i] != hit) FAIL() << cells[i] << cells[j];
      }
    }
  }
};
PRM_TEST_ON(Collision, "cpu", "plain", "cuda");

bool plain_walk(const BitGrid& blocked, Cell a, Cell b) {
  return plain_walk_collides(a, b, [grid = blocked.view()](Cell cell) { return grid.test(cell); });
}

TEST_P(Collision, CuttingACellIsAHit) {
  EXPECT_TRUE(collides(scenes::with_blocked({4, 3, 1}, {{1, 0, 0}}), {0, 0, 0}, {3, 2, 0}));
  EXPECT_FALSE(collides(scenes::with_blocked({4, 3, 1}, {{2, 0, 0}}), {0, 0, 0}, {3, 2, 0}));
}

TEST_P(Collision, ACheckerboardHasNoDiagonal) {
  EXPECT_TRUE(
      collides(scenes::with_blocked({2, 2, 1}, {{1, 0, 0}, {0, 1, 0}}), {0, 0, 0}, {1, 1, 0}));
  EXPECT_TRUE(
      collides(scenes::with_blocked({2, 2, 1}, {{0, 0, 0}, {1, 1, 0}}), {1, 0, 0}, {0, 1, 0}));
}

TEST_P(Collision, EachOtherCellOfACubeBlocksItsDiagonal) {
  constexpr Extent kCube{2, 2, 2};
  EXPECT_FALSE(collides(BitGrid(kCube), {0, 0, 0}, {1, 1, 1}));
  for (int i = 1; i < 7; ++i) {
    EXPECT_TRUE(collides(scenes::with_blocked(kCube, {kCube.cell(i)}), {0, 0, 0}, {1, 1, 1})) << i;
  }
}

TEST_P(Collision, OneCellInALongStripIsFound) {
  EXPECT_FALSE(collides(BitGrid({1001, 1, 1}), {0, 0, 0}, {1000, 0, 0}));
  for (const int x : {1, 6, 7, 8, 63, 64, 500, 993, 999}) {
    EXPECT_TRUE(collides(scenes::with_blocked({1001, 1, 1}, {{x, 0, 0}}), {0, 0, 0}, {1000, 0, 0}))
        << x;
  }
}

TEST_P(Collision, AllPairsOfSmallGridsEqualTheReference) {
  std::uint64_t seed = 0;
  for (const Extent extent : {Extent{22, 15, 1}, Extent{7, 8, 6}, Extent{15, 8, 3},
                              Extent{1, 16, 16}, Extent{70, 2, 2}, Extent{1, 1, 1}}) {
    for (const double share : {0.005, 0.04, 0.25}) {
      expect_all_pairs(scenes::noise(extent, share, ++seed), scenes::all_cells(extent),
                       reference::collides);
    }
  }
}

TEST_P(Collision, LongLeapsEqualThePlainWalk) {
  std::uint64_t seed = 0;
  for (const Extent extent : {Extent{2100, 300, 1}, Extent{300, 400, 11}, Extent{60, 70, 300}}) {
    ++seed;
    const std::vector<Cell> cells = scenes::random_cells(extent, 150, seed);
    expect_all_pairs(scenes::boxes(extent, 60, 12, seed), cells, plain_walk);
    expect_all_pairs(scenes::noise(extent, 0.001, seed), cells, plain_walk);
  }
}

// A GPU settles such pairs by curtains.
TEST_P(Collision, PairsSideBySideBehindLargeObstaclesEqualThePlainWalk) {
  std::uint64_t seed = 0;
  for (const Extent extent : {Extent{700, 701, 1}, Extent{301, 300, 11}, Extent{63, 70, 150}}) {
    const Extent cluster{extent.nx / 5, extent.ny / 5, extent.nz};
    std::vector<Cell> cells;
    for (const Cell corner : scenes::all_cells({2, 2, 1})) {
      const Cell low{corner.x * (extent.nx - cluster.nx), corner.y * (extent.ny - cluster.ny)};
      for (const Cell cell : scenes::random_cells(cluster, 40, ++seed)) cells.push_back(low + cell);
    }
    expect_all_pairs(scenes::boxes(extent, 25, extent.nx / 5, seed), cells, plain_walk);
  }
}

bool crosses(const Curtain& curtain, Cell a, Cell b) {
  return Curtain::is_crossed(curtain.slopes_from(a, -1), curtain.slopes_from(b, 1));
}

bool touches(const Curtain& curtain, Cell a, Cell b) {
  const Cell size = curtain.high - curtain.low + Cell{1, 1, 1};
  return plain_walk_collides(
      a, b, [&](Cell cell) { return Extent{size.x, size.y, size.z}.contains(cell - curtain.low); });
}

TEST(Curtain, IsCrossedOnlyBySegmentsThatTouchItAndByMostOfThem) {
  const std::vector<Cell> cells = scenes::all_cells({11, 11, 5});
  for (const Curtain curtain :
       {Curtain{{2, 5, 1}, {7, 5, 3}, true}, Curtain{{5, 3, 0}, {5, 8, 2}, false}}) {
    int crossing = 0;
    int touching = 0;
    for (const Cell a : cells) {
      for (const Cell b : cells) {
        ASSERT_LE(crosses(curtain, a, b), touches(curtain, a, b)) << a << b;
        crossing += crosses(curtain, a, b);
        touching +=
            (curtain.along_x ? a.y < 5 && b.y > 5 : a.x < 5 && b.x > 5) && touches(curtain, a, b);
      }
    }
    EXPECT_GT(crossing, 0.7 * touching);
  }
}

TEST(Curtain, HoldsAcrossTheLargestMap) {
  constexpr auto kLast = static_cast<std::int32_t>(limits::kCellsPerAxis - 1);
  const Curtain curtain{{1, kLast / 2 - 1, 0}, {1, kLast / 2 + 2, 0}, false};
  EXPECT_TRUE(crosses(curtain, {0, 0, 0}, {2, kLast, 0}));
  EXPECT_FALSE(crosses(curtain, {0, 0, 0}, {2, kLast - 5, 0}));
  EXPECT_FALSE(crosses(curtain, {0, 0, 0}, {kLast, kLast, 0}));
  EXPECT_FALSE(crosses({{1, 0, 0}, {1, kLast, kLast}, false}, {0, kLast, kLast}, {0, 0, 0}));
}

class Vectors : public Collision {
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};
PRM_TEST_ON(Vectors, "cpu");

TEST_P(Vectors, OfEveryKindThatThisProcessorHasEqualThePlainWalk) {
  // Highway takes the lowest bit that is allowed.
  for (auto kinds = hwy::SupportedTargets(); kinds != 0; kinds &= kinds - 1) {
    hwy::SetSupportedTargetsForTest(kinds);
    for (const Extent extent : {Extent{65'536, 20, 1}, Extent{300, 400, 11}, Extent{60, 70, 300}}) {
      expect_all_pairs(scenes::boxes(extent, 60, 12, 1), scenes::random_cells(extent, 45, 2),
                       plain_walk);
    }
  }
}

// Rounding is worst on the longest segments, and matters most where they only graze a cell.
TEST_P(Collision, GrazingHitsAreFoundOnTheLongestSegments) {
  constexpr auto kLong = static_cast<std::int32_t>(limits::kCellsPerAxis);
  for (const Extent extent :
       {Extent{kLong, 16, 2}, Extent{16, kLong, 2}, Extent{2, 2, kLong / 8}}) {
    const Cell far{extent.nx - 1, extent.ny - 1, extent.nz - 1};
    for (const auto& [a, b] :
         {std::pair{Cell{}, far}, std::pair{Cell{0, far.y, far.z}, Cell{far.x, 0, 0}}}) {
      std::vector<Cell> touched;
      plain_walk_collides(a, b, [&](Cell cell) { return touched.push_back(cell), false; });
      // Half-way, this segment passes exactly through a corner of eight cells.
      for (std::size_t i = touched.size() / 2 - 4; i < touched.size() / 2 + 4; ++i) {
        EXPECT_TRUE(collides(scenes::with_blocked(extent, {touched[i]}), a, b)) << touched[i];
      }
    }
    expect_all_pairs(scenes::boxes(extent, 40, 1, 5), scenes::random_cells(extent, 30, 6),
                     plain_walk);
  }
}

TEST_P(Collision, MirroringOrSwappingAxesChangesNothing) {
  constexpr Extent kExtent{40, 31, 9};
  const BitGrid blocked = scenes::noise(kExtent, 0.02, 1);
  const std::vector<Cell> cells = scenes::random_cells(kExtent, 100, 2);
  const auto collisions = [&](Extent extent, Cell (*move)(Cell)) {
    BitGrid grid(extent);
    for (const Cell cell : scenes::all_cells(kExtent)) {
      if (blocked.test(cell)) grid.set(move(cell));
    }
    std::vector<Cell> moved(cells.size());
    std::ranges::transform(cells, moved.begin(), move);
    return gather(*load(grid), moved).collisions;
  };
  const auto original = collisions(kExtent, [](Cell c) { return c; });
  EXPECT_EQ(collisions(kExtent, [](Cell c) { return Cell{39 - c.x, c.y, c.z}; }), original);
  EXPECT_EQ(collisions(kExtent, [](Cell c) { return Cell{c.x, 30 - c.y, 8 - c.z}; }), original);
  EXPECT_EQ(collisions({31, 40, 9}, [](Cell c) { return Cell{c.y, c.x, c.z}; }), original);
  EXPECT_EQ(collisions({9, 31, 40}, [](Cell c) { return Cell{c.z, c.y, c.x}; }), original);
}

TEST_P(Collision, AddingAnObstacleFreesNoEdge) {
  constexpr Extent kExtent{60, 50, 5};
  const std::vector<Cell> cells = scenes::random_cells(kExtent, 80, 1);
  BitGrid blocked(kExtent);
  std::vector<std::uint8_t> before(cells.size() * cells.size());
  for (std::uint64_t seed = 10; seed < 20; ++seed) {
    blocked |= scenes::boxes(kExtent, 1, 6, seed);
    const std::vector<std::uint8_t> after = gather(*load(blocked), cells).collisions;
    EXPECT_TRUE(std::ranges::equal(before, after, std::less_equal{}));
    before = after;
  }
  EXPECT_GT(std::ranges::count(before, 1), 0);
}

TEST_P(Collision, AListOfPairsEqualsTheReference) {
  const BitGrid blocked = scenes::noise({50, 40, 4}, 0.02, 1);
  const std::vector<Cell> cells = scenes::random_cells(blocked.extent(), 300, 2);
  std::vector<NodePair> pairs;
  std::vector<std::uint8_t> expected;
  for (int i = 0; i < 300; ++i) {
    pairs.push_back({i, i * 7 % 300});
    expected.push_back(reference::collides(blocked, cells[i], cells[i * 7 % 300]) ? 1 : 0);
  }
  EXPECT_EQ(load(blocked)->listed_pairs(cells, pairs), expected);
  EXPECT_TRUE(load(blocked)->listed_pairs({}, {}).empty());
}

}  // namespace
}  // namespace prm
