#include <algorithm>
#include <map>

#include "kernels/model/morton.hpp"
#include "kernels/sampling/names.hpp"
#include "tests/kernels/backends.hpp"
#include "tests/support/scenes.hpp"

namespace prm {
namespace {

using Samplers = OnBackend;
PRM_TEST_ON(Samplers, "cpu", "cuda");

TEST_P(Samplers, GiveDistinctFreeCellsInMortonOrderTheSameEverywhere) {
  for (const Extent extent : {Extent{150, 130, 1}, Extent{70, 66, 9}}) {
    const BitGrid blocked = scenes::boxes(extent, 150, 8, 1);
    for (const std::string& sampler : sampler_names()) {
      SCOPED_TRACE(sampler);
      const std::vector<Cell> nodes = load(blocked)->sample({sampler, 100, 7});
      ASSERT_EQ(nodes.size(), 100);
      EXPECT_TRUE(std::ranges::none_of(nodes, [&](Cell c) { return blocked.test(c); }));
      EXPECT_EQ(std::ranges::adjacent_find(nodes, std::ranges::greater_equal{}, morton_key),
                nodes.end());
      EXPECT_EQ(nodes, load_on_cpu(blocked)->sample({sampler, 100, 7}));
      EXPECT_NE(nodes, load(blocked)->sample({sampler, 100, 8}));
    }
  }
}

TEST_P(Samplers, UniformAndTheDefaultGiveEveryFreeCellIfThereAreTooFew) {
  const BitGrid blocked = scenes::noise({67, 5, 3}, 0.9, 1);
  for (const std::string& sampler : {std::string("uniform"), Sampling{}.sampler}) {
    EXPECT_EQ(std::ssize(load(blocked)->sample({sampler, 1900})),
              blocked.extent().cells() - blocked.count());
  }
}

TEST_P(Samplers, UniformFavoursNoCell) {
  const BitGrid blocked = scenes::noise({70, 3, 2}, 0.5, 1);
  const auto scene = load(blocked);
  std::map<std::int64_t, int> counts;
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    for (const Cell cell : scene->sample({"uniform", 20, seed}))
      ++counts[blocked.extent().index(cell)];
  }
  const auto free_cells = static_cast<double>(blocked.extent().cells() - blocked.count());
  ASSERT_EQ(counts.size(), free_cells);
  const double mean = 500 * 20 / free_cells;
  double chi_squared = 0;
  for (const auto& [cell, count] : counts) chi_squared += (count - mean) * (count - mean) / mean;
  EXPECT_LT(chi_squared, 1.3 * free_cells);
}

TEST_P(Samplers, CornersLieDiagonalToConvexCorners) {
  const BitGrid blocked = scenes::with_blocked({70, 5, 1}, {{63, 2, 0}, {64, 2, 0}});
  EXPECT_EQ(load(blocked)->sample({"corner", 100}),
            (std::vector<Cell>{{62, 1, 0}, {62, 3, 0}, {65, 1, 0}, {65, 3, 0}}));
  EXPECT_TRUE(load(BitGrid({9, 9, 1}))->sample({"corner", 100}).empty());
}

TEST_P(Samplers, BridgesLieInPassagesAndGaussiansNearObstacles) {
  BitGrid blocked({120, 40, 1});
  for (const Cell cell : scenes::all_cells({10, 40, 1})) {
    if (cell.y != 20) blocked.set(cell);
  }
  const std::vector<Cell> bridges = load(blocked)->sample({"bridge", 5});
  EXPECT_EQ(std::ranges::count(bridges, 20, &Cell::y), 5);
  EXPECT_LT(std::ranges::max(load(blocked)->sample({"gaussian", 50}), {}, &Cell::x).x, 20);
}

TEST_P(Samplers, NodesKeepTheirSpacing) {
  const BitGrid blocked = scenes::boxes({140, 60, 5}, 60, 8, 1);
  const Geometry geometry({0.1, 0.2, 0.5}, {});
  for (const std::string& sampler : sampler_names()) {
    const std::vector<Cell> nodes =
        load(blocked, geometry.resolution())->sample({sampler, 30, 1, 1.5});
    EXPECT_GT(nodes.size(), 20) << sampler;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        ASSERT_GE(distance(geometry.centre(nodes[i]), geometry.centre(nodes[j])), 1.5 - 1e-8);
      }
    }
  }
  EXPECT_EQ(load(BitGrid({2, 1, 1}), {0.3, 1, 1})->sample({"uniform", 9, 0, 0.3}).size(), 2);
}

}  // namespace
}  // namespace prm
