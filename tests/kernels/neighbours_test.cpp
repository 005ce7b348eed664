#include <algorithm>
#include <array>
#include <set>

#include "kernels/roadmap/connectivity.hpp"
#include "tests/kernels/backends.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/scenes.hpp"
#include "tests/support/scratch.hpp"

namespace prm {
namespace {

using Pairs = std::set<std::pair<int, int>>;

class NearPairs : public OnBackend {
 protected:
  Pairs edges(const BitGrid& blocked, const std::vector<Cell>& cells, Connect connect,
              Point resolution) {
    const Graph graph = load(blocked, resolution)->near_pairs(cells, connect, {});
    Pairs pairs;
    for (int node = 0; node < graph.node_count(); ++node) {
      EXPECT_TRUE(std::ranges::is_sorted(graph.neighbours(node)));
      for (const int other : graph.neighbours(node)) pairs.emplace(node, other);
    }
    EXPECT_EQ(pairs.size(), graph.indices.size());
    return pairs;
  }
};
PRM_TEST_ON(NearPairs, "cpu", "cuda");

/// Cells are `tall` times as high as wide.
int squared_distance(Cell a, Cell b, int tall) {
  const Cell d = a - b;
  return d.x * d.x + d.y * d.y + tall * tall * d.z * d.z;
}

std::vector<Cell> distinct_cells(Extent extent, int count) {
  std::vector<Cell> cells;
  for (const Cell cell : scenes::random_cells(extent, count, 3)) {
    if (std::ranges::find(cells, cell) == cells.end()) cells.push_back(cell);
  }
  return cells;
}

TEST_P(NearPairs, NearestEqualBruteForceWithTiesByIndex) {
  const BitGrid blocked = scenes::noise({20, 18, 4}, 0.03, 1);
  for (const auto& [count, k, tall] :
       {std::array{250, 1, 1}, {250, 7, 1}, {250, 16, 4}, {9, 8, 1}, {9, 50, 1}, {1, 3, 1}}) {
    const std::vector<Cell> cells = distinct_cells(blocked.extent(), count);
    Pairs expected;
    for (int i = 0; i < std::ssize(cells); ++i) {
      std::vector<std::pair<int, int>> others;
      for (int j = 0; j < std::ssize(cells); ++j) {
        if (j != i) others.emplace_back(squared_distance(cells[i], cells[j], tall), j);
      }
      std::ranges::sort(others);
      others.resize(std::min<std::size_t>(k, others.size()));
      for (const auto& [distance, j] : others) {
        if (!reference::collides(blocked, cells[i], cells[j])) expected.insert({{i, j}, {j, i}});
      }
    }
    EXPECT_EQ(edges(blocked, cells, {Connect::Kind::kNearest, k}, {0.3, 0.3, 0.3 * tall}), expected)
        << k;
  }
}

TEST_P(NearPairs, TheRadiusIsInclusiveAndInMetres) {
  const BitGrid blocked = scenes::noise({30, 25, 4}, 0.03, 1);
  const std::vector<Cell> cells = distinct_cells(blocked.extent(), 300);
  for (const auto& [radius_m, radius_cells] : {std::pair{0.0, 0}, {0.3, 3}, {0.7, 7}}) {
    Pairs expected;
    for (int i = 0; i < std::ssize(cells); ++i) {
      for (int j = 0; j < std::ssize(cells); ++j) {
        if (i != j && squared_distance(cells[i], cells[j], 2) <= radius_cells * radius_cells &&
            !reference::collides(blocked, cells[i], cells[j])) {
          expected.emplace(i, j);
        }
      }
    }
    EXPECT_EQ(edges(blocked, cells, {Connect::Kind::kRadius, 0, radius_m}, {0.1, 0.1, 0.2}),
              expected);
  }
}

TEST_P(NearPairs, ALongRadiusAdmitsNothingBeyondIt) {
  EXPECT_EQ(edges(BitGrid({2001, 2, 1}), {{0, 0, 0}, {2000, 0, 0}, {2000, 1, 0}},
                  {Connect::Kind::kRadius, 0, 600}, {0.3, 0.3, 0.3}),
            (Pairs{{0, 1}, {1, 0}, {1, 2}, {2, 1}}));
}

TEST_P(NearPairs, AGraphThatCannotFitIsRefused) {
  const BitGrid blocked({40, 40, 1});
  const std::string message = message_of(Failure::kLimit, [&] {
    load(blocked)->near_pairs(scenes::all_cells(blocked.extent()), {Connect::Kind::kRadius, 0, 100},
                              {0x1p20});
  });
  EXPECT_NE(message.find("1279200 edges"), std::string::npos) << message;
}

TEST(Connectivity, CountsChainsThatRunThroughALargeGraph) {
  constexpr std::int32_t kNodes = 50'000;
  ThreadPool threads(3);
  for (const std::int32_t step : {1, 7, 20'000, kNodes}) {
    Graph graph;
    for (std::int32_t node = 0; node < kNodes; ++node) {
      if (node >= step) graph.indices.push_back(node - step);
      if (node + step < kNodes) graph.indices.push_back(node + step);
      graph.indptr.push_back(std::ssize(graph.indices));
    }
    EXPECT_EQ(connectivity_of(graph, threads).components, step);
  }
}

}  // namespace
}  // namespace prm
