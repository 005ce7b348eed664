#include <cmath>

#include "kernels/collision/tiles.hpp"
#include "tests/kernels/backends.hpp"
#include "tests/support/scenes.hpp"

namespace prm {
namespace {

using MatrixRows = OnBackend;
PRM_TEST_ON(MatrixRows, "cpu", "cuda", "mapped");

TEST_P(MatrixRows, ThreePointsGiveTheKnownDistancesAndSteps) {
  const Matrices found = gather(*load(BitGrid({5, 6, 2}), {0.3, 0.3, 0.3}),
                                std::vector<Cell>{{0, 0, 0}, {3, 0, 0}, {3, 4, 0}});
  const std::vector<float> expected{0, 0.9F, 1.5F, 0.9F, 0, 1.2F, 1.5F, 1.2F, 0};
  for (int i = 0; i < 9; ++i) EXPECT_FLOAT_EQ(found.distances[i], expected[i]);
  EXPECT_EQ(found.steps, (std::vector<std::uint32_t>{1, 4, 5, 4, 1, 5, 5, 5, 1}));
  EXPECT_EQ(found.collisions, std::vector<std::uint8_t>(9));
}

TEST_P(MatrixRows, DistancesAreRoundedAfterEveryOperation) {
  constexpr Extent kExtent{900, 700, 11};
  const std::vector<Cell> cells = scenes::random_cells(kExtent, 70, 1);
  const Matrices found = gather(*load(BitGrid(kExtent), {0.3, 0.05, 0.77}), cells);
  // A double holds any such product or sum closely enough that rounding it again is exact.
  const auto rounded = [](double value) -> double { return static_cast<float>(value); };
  for (std::size_t entry = 0; entry < found.distances.size(); ++entry) {
    const Cell d = cells[entry / 70] - cells[entry % 70];
    const double x = rounded(d.x * rounded(0.3));
    const double y = rounded(d.y * rounded(0.05));
    const double z = rounded(d.z * rounded(0.77));
    const double sum = rounded(rounded(rounded(x * x) + rounded(y * y)) + rounded(z * z));
    ASSERT_EQ(found.distances[entry], static_cast<float>(std::sqrt(sum)));
  }
}

TEST_P(MatrixRows, HowTheyAreCutChangesNothing) {
  const BitGrid blocked = scenes::boxes({120, 90, 6}, 30, 8, 1);
  for (const int nodes : {1, 32, 33, 301}) {
    const std::vector<Cell> cells = scenes::random_cells(blocked.extent(), nodes, 2);
    const Matrices whole = gather(*load_on_cpu(blocked), cells, {nodes, true, true, 320});
    const auto scene = load(blocked);
    for (const int block_rows : {32, 96, 320}) {
      for (const bool keep_bits : {true, false}) {
        for (const int per_launch : {1, 2, 8}) {
          const BlockLayout layout{nodes, true, true, block_rows, keep_bits, per_launch};
          EXPECT_TRUE(gather(*scene, cells, layout) == whole)
              << nodes << " nodes, " << per_launch << " x " << block_rows << " rows, bits "
              << keep_bits;
        }
      }
    }
    EXPECT_TRUE(gather(*scene, cells, {nodes, false, false, 64}) == Matrices{whole.collisions});
  }
}

TEST_P(MatrixRows, ASourceMayBeDroppedHalfWay) {
  const BitGrid blocked = scenes::boxes({120, 90, 6}, 30, 8, 1);
  const std::vector<Cell> cells = scenes::random_cells(blocked.extent(), 300, 2);
  const auto scene = load(blocked);
  EXPECT_TRUE(scene->all_pairs(cells, {300, true, false, 32})->next().has_value());
  EXPECT_TRUE(gather(*scene, cells) == gather(*load_on_cpu(blocked), cells));
}

TEST(TileJob, TestsEachPairOnceWhereTheBitsAreKept) {
  const BlockLayout layout{150, false, false, 64};
  std::vector<TileRow> saved(layout.saved_words());
  std::vector<std::byte> memory(layout.block_bytes());
  int tested = 0;
  double reported = 0;
  for (int number = 0; number < layout.block_count(); ++number) {
    const TileJob job{nullptr, {}, layout.block(number, memory.data()), saved.data()};
    reported += job.tested_pairs();
    for (int row = job.block.first_row; row < job.block.first_row + job.block.rows; ++row) {
      for (int column = 0; column < layout.nodes; ++column) {
        tested += job.work(row / kTile, column / kTile) == TileJob::Work::kTest &&
                  (row < column || row / kTile != column / kTile);
      }
    }
  }
  EXPECT_EQ(tested, 150 * 149 / 2);
  EXPECT_EQ(reported, tested);
}

TEST(MatrixPlan, StaysWithinItsMemoryAndGivesUpTheBitsLast) {
  for (const double spare : {3e7, 2e8, 1e10}) {
    const BlockLayout layout = BlockLayout::fitting(50'000, true, false, spare);
    EXPECT_LE(layout.ring_bytes() + 4 * layout.saved_words(), spare);
    EXPECT_EQ(layout.keep_bits, spare > 1e8);
    EXPECT_EQ(layout.block_rows % kTile, 0);
  }
  EXPECT_EQ(BlockLayout::fitting(50'000, true, false, -1).block_rows, kTile);
}

}  // namespace
}  // namespace prm
