#include <gtest/gtest.h>

#include <cmath>

#include "app/pipeline/build.hpp"
#include "config/settings/options.hpp"
#include "tests/search/world.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/scenes.hpp"

namespace prm {
namespace {

/// Fails the test on any warning.
RoadmapData build(const Map& map, const std::vector<OptionValue>& options, int threads = 1) {
  Context context({BackendChoice::kCpu, threads});
  const Monitor monitor{.on_warning = [](std::string_view text) { ADD_FAILURE() << text; }};
  return build_roadmap(context, {.map = map, .settings = make_settings(options).build}, monitor)
      .roadmap.data();
}

const OptionValue kShortest{"preset", "shortest"};

struct Ratios {
  double mean = 0;
  double worst = 0;
};

/// Of the routes from the first waypoint to the others, over the grid's optimum.
Ratios ratios_with(BitGrid blocked, const std::vector<OptionValue>& options) {
  Map map = scenes::map_of(std::move(blocked));
  const Cell start{40, 40, 0};
  map.occupied.reset(start);
  const std::vector<double> optima =
      reference::by_grid_steps(map.occupied, map.geometry.resolution(), start);
  map.waypoints.push_back({map.geometry.centre(start)});
  std::vector<double> expected;
  for (const Cell cell : scenes::random_cells(map.extent(), 24, 1)) {
    if (cell == start || std::isinf(optima[map.extent().index(cell)])) continue;
    map.waypoints.push_back({map.geometry.centre(cell)});
    expected.push_back(optima[map.extent().index(cell)]);
  }
  EXPECT_GT(expected.size(), 10);
  const std::vector<double> lengths = build(map, options).routes.lengths_m;
  Ratios ratios;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    ratios.mean += lengths[i + 1] / expected[i] / expected.size();
    ratios.worst = std::max(ratios.worst, lengths[i + 1] / expected[i]);
  }
  return ratios;
}

TEST(RouteLengths, WithTheShortestPresetNoneIsAboveTheGridOptimum) {
  for (const BitGrid& grid :
       {scenes::noise({80, 80, 1}, 0.1, 1), scenes::boxes({80, 80, 1}, 60, 8, 2)}) {
    const Ratios ratios = ratios_with(grid, {kShortest});
    EXPECT_LT(ratios.mean, 0.975);
    EXPECT_LT(ratios.worst, 1.00001);
  }
}

TEST(StoredRoutes, AreTheSameForAnyThreadsAndEitherStore) {
  Map map = scenes::map_of(scenes::boxes({70, 60, 5}, 60, 9, 4));
  for (const Cell cell : scenes::random_cells(map.extent(), 9, 2)) {
    if (!map.occupied.test(cell)) map.waypoints.push_back({map.geometry.centre(cell)});
  }
  const WaypointRoutes routes = build(map, {{"nodes", "200"}}).routes;
  EXPECT_GT(routes.tour.size(), 4);
  EXPECT_TRUE(routes == build(map, {{"nodes", "200"}, {"store", "graph"}}, 3).routes);
}

TEST(ShortestPreset, TakesEveryCornerWithoutAWarningAndStoresAGraph) {
  const Map map = drawn_map({".....", "..#..", "....."});
  const RoadmapData roadmap = build(map, {kShortest});
  EXPECT_EQ(roadmap.nodes, (std::vector<Cell>{{1, 0, 0}, {3, 0, 0}, {1, 2, 0}, {3, 2, 0}}));
  EXPECT_EQ(roadmap.contents, (Contents{.matrices = false, .graph = true}));
  EXPECT_EQ(roadmap.graph.edge_count(), 4);
  EXPECT_EQ(build(map, {kShortest, {"nodes", "3"}}).nodes.size(), 3);
  EXPECT_EQ(build(map, {{"nodes", "auto"}, {"connect", "auto"}}).contents, roadmap.contents);
  EXPECT_EQ(build(drawn_map({"..."}), {kShortest}).nodes.size(), 1);
}

TEST(ShortestPreset, ThinsTheCornersOfALargeSolidMap) {
  const Map map = scenes::map_of(scenes::noise({40, 40, 20}, 0.1, 1));
  EXPECT_EQ(build(map, {kShortest, {"connect", "knn:1"}}).nodes.size(), 8192);
}

TEST(ShortestPreset, TriesNoMorePairsThanFitInAGigabyte) {
  for (const std::int64_t nodes : {1, 10'000, 10'001, 70'000, 1 << 20}) {
    const Connect connect = Connect{Connect::Kind::kAuto}.for_nodes(nodes);
    const bool all = connect.kind == Connect::Kind::kAll;
    EXPECT_EQ(all, nodes <= 10'000);
    EXPECT_LT(8 * nodes * (all ? nodes : 2 * connect.neighbours), 1'000'000'000);
  }
}

}  // namespace
}  // namespace prm
