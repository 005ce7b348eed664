#include "kernels/search/search_graph.hpp"

#include <gtest/gtest.h>

#include "kernels/search/roadmap_search.hpp"
#include "tests/search/world.hpp"
#include "tests/support/scenes.hpp"

namespace prm {
namespace {

constexpr Point kResolution{0.3, 0.3, 0.5};

SearchGraph from_rows(const Graph& graph, std::span<const Cell> nodes, int rows_per_block) {
  const std::int32_t n = graph.node_count();
  std::vector<std::uint8_t> collisions(n * n, 1);
  for (std::int32_t i = 0; i < n; ++i) {
    collisions[i * n + i] = 0;
    for (const std::int32_t j : graph.neighbours(i)) collisions[i * n + j] = 0;
  }
  ThreadPool threads(3);
  SearchGraphBuilder builder(nodes, kResolution, threads);
  for (std::int32_t row = 0; row < n; row += rows_per_block) {
    builder.add(RowBlock{row, std::min(rows_per_block, n - row), n, &collisions[row * n]});
  }
  return builder.finish();
}

SearchGraph unpruned(const Graph& graph) {
  SearchGraph all{graph.indptr};
  for (std::size_t i = 0; i < graph.indices.size(); ++i) {
    all.edges.push_back({graph.indices[i], graph.lengths_m[i]});
  }
  return all;
}

class Pruning : public testing::TestWithParam<int> {
 protected:
  World world_{scenes::map_of(scenes::boxes({120, 120, GetParam()}, 16, 20, 2)), 403};
  Graph graph_ = all_free_edges(*world_.checker, world_.nodes, kResolution);
};

TEST_P(Pruning, IsTheSameFromRowsOfAnySizeAsFromAGraph) {
  SearchGraphBuilder builder(world_.nodes, kResolution, world_.threads);
  builder.add(graph_);
  const SearchGraph expected = builder.finish();
  EXPECT_TRUE(from_rows(graph_, world_.nodes, 1000) == expected);
  EXPECT_TRUE(from_rows(graph_, world_.nodes, 37) == expected);
}

TEST_P(Pruning, DropsManyEdgesButLittleLength) {
  const SearchGraph pruned = from_rows(graph_, world_.nodes, 1000);
  EXPECT_LT(pruned.edges.size(), graph_.indices.size() * 0.6);
  const RoadmapSearch few(*world_.checker, kResolution, world_.nodes, pruned);
  const RoadmapSearch all(*world_.checker, kResolution, world_.nodes, unpruned(graph_));
  RoadmapSearch::Scratch scratch;
  const PathMetric metric{kResolution};
  for (std::size_t i = 0; i < 200; ++i) {
    const Cell start = world_.nodes[i];
    const Cell goal = world_.nodes[200 + i];
    const double best_m = metric(all.find(start, goal, scratch, {}));
    EXPECT_NEAR(metric(few.find(start, goal, scratch, {})), best_m, 0.05 * best_m);
  }
}

INSTANTIATE_TEST_SUITE_P(Layers, Pruning, testing::Values(1, 4));

TEST(SearchGraphSize, StaysSmallForManyNodes) {
  EXPECT_LT(search_graph_bytes(50'000), 300e6);
}

}  // namespace
}  // namespace prm
