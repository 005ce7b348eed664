#include <iostream>

#include "kernels/collision/build_leap_field.hpp"
#include "kernels/collision/plain_walk.hpp"
#include "kernels/cuda/executor.cuh"
#include "kernels/cuda/matrices.cuh"
#include "kernels/model/morton.hpp"
#include "tests/support/gpu.hpp"
#include "tests/support/scenes.hpp"

namespace prm::cuda {
namespace {

constexpr int kNodes = 16'384;
constexpr Extent kExtents[] = {{128, 128, 1}, {701, 512, 1},  {2048, 1500, 1}, {30, 30, 30},
                               {300, 200, 4}, {900, 901, 11}, {200, 150, 210}, {9, 700, 500},
                               {3000, 15, 8}, {40, 40, 900}};

struct Tally {
  std::int64_t free_pairs;
  std::int64_t differences;
};

/// Holds both halves of N against the plain walk, which runs on the GPU as well.
Tally compare_with_plain_walk(const CudaExecutor& executor, const BitGrid& blocked,
                              const std::vector<Cell>& cells) {
  const auto words = executor.upload(blocked.words());
  const auto node_buffer = executor.upload(std::span(cells));
  const auto matrix = executor.allocate<std::uint8_t>(std::int64_t{kNodes} * kNodes);
  const BitGridView grid{words.data(), blocked.extent()};
  const Cell* nodes = node_buffer.data();
  std::uint8_t* hits = matrix.data();
  const auto field = build_leap_field(executor, grid);
  PRM_CUDA(cudaMemsetAsync(hits, 7, matrix.size(), executor.stream()));
  launch_matrices({nodes, {}, {0, kNodes, kNodes, hits}}, LeapingWalk{field.view()}, executor);

  const auto count_buffer = executor.upload<unsigned>(std::vector<unsigned>(2));
  unsigned* counts = count_buffer.data();
  executor.for_each(matrix.size(), [=] __device__(std::int64_t entry) {
    const std::int64_t i = entry / kNodes;
    const std::int64_t j = entry % kNodes;
    if (i >= j) return;
    const int hit =
        plain_walk_collides(nodes[i], nodes[j], [&](Cell cell) { return grid.test(cell); });
    if (hit == 0) atomicAdd(counts, 1);
    if (hits[entry] != hit || hits[j * kNodes + i] != hit) atomicAdd(counts + 1, 1);
  });
  std::vector<unsigned> result(2);
  executor.download(counts, std::span(result));
  return {result[0], result[1]};
}

// Takes long even on a large GPU, so it runs only with --gtest_also_run_disabled_tests.
TEST(Soak, DISABLED_TenBillionPairsEqualThePlainWalk) {
  PRM_NEED_GPU()
  const Stream stream = make_stream();
  const CudaExecutor executor(stream.get(), nullptr);
  std::int64_t pairs = 0;
  std::int64_t free_pairs = 0;
  std::uint64_t seed = 0;
  for (const Extent extent : kExtents) {
    const double length = (extent.nx + extent.ny + extent.nz) / 3.0;
    for (const double hits_per_segment : {0.2, 0.7, 2.0, 6.0}) {
      for (const bool solid : {false, true}) {
        const double specks = hits_per_segment / length;
        const double per_box = extent.nz == 1 ? 6 : 6 * std::min({6, extent.nx, extent.nz});
        const BitGrid blocked =
            solid ? scenes::boxes(extent, static_cast<int>(1 + specks * extent.cells() / per_box),
                                  11, ++seed)
                  : scenes::noise(extent, specks, ++seed);
        // In a roadmap's order, in which the pairs of a tile share their obstacles.
        std::vector<Cell> cells = scenes::random_cells(extent, kNodes, ~seed);
        std::ranges::sort(cells, {}, morton_key);
        const Tally tally = compare_with_plain_walk(executor, blocked, cells);
        EXPECT_EQ(tally.differences, 0) << "seed " << seed;
        pairs += std::int64_t{kNodes} * (kNodes - 1) / 2;
        free_pairs += tally.free_pairs;
      }
    }
  }
  std::cout << pairs << " pairs on " << seed << " maps, " << free_pairs << " of them free\n";
  EXPECT_GT(free_pairs, pairs / 10);
  EXPECT_LT(free_pairs, pairs - pairs / 10);
}

}  // namespace
}  // namespace prm::cuda
