#include <gtest/gtest.h>

#include <cmath>
#include <map>

#include "kernels/corners/free_boxes.hpp"
#include "kernels/corners/shorten.hpp"
#include "tests/search/world.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/scenes.hpp"

namespace prm {
namespace {

/// A wall along x = 50 with doors at these y.
Map wall_with_doors(std::initializer_list<int> doors) {
  BitGrid wall({101, 101, 1});
  for (int y = 0; y < 101; ++y) wall.set({50, y, 0});
  for (const int y : doors) wall.reset({50, y, 0});
  return scenes::map_of(wall);
}

TEST(Completeness, AOneCellDoorIsFoundOnTheGraph) {
  const Map map = wall_with_doors({50});
  const Query query{{10, 10, 0}, {90, 10, 0}};
  const Route route = World(map).planner.plan(query);
  expect_valid(route, query, map, map.occupied);
  EXPECT_LT(route.length_m, 1.01 * 2 * std::sqrt(2 * 40 * 40));
}

TEST(Completeness, TheGridFindsWhatTheGraphMisses) {
  const World world(scenes::map_of(scenes::noise({30, 30, 20}, 0.62, 1)));
  const std::vector<int> regions = reference::regions(world.map.occupied);
  int missed = 0;
  for (const Query& query : world.random_queries(400)) {
    const Cell a = *world.map.locate(query.start);
    const Cell b = *world.map.locate(query.goal);
    const int region = regions[world.map.extent().index(a)];
    if (region < 0 || region != regions[world.map.extent().index(b)]) continue;
    const Route route = world.planner.plan(query);
    expect_valid(route, query, world.map, world.map.occupied);
    missed += int{route.grid_search};
  }
  EXPECT_GT(missed, 0);
}

TEST(Completeness, AWayTooLongForTheGraphsWeightsIsFound) {
  BitGrid walls({800, 801, 1});
  for (int y = 1; y < 801; y += 2) {
    for (int x = 0; x < 799; ++x) walls.set({y % 4 == 1 ? x : x + 1, y, 0});
  }
  const Route route = World(scenes::map_of(walls)).plan({0, 0, 0}, {0, 800, 0});
  EXPECT_EQ(route.length_m, 400 * 799 + 800);
}

struct Clutter {
  const char* name;
  Extent extent;
  double noise;  ///< Without any, the obstacles are boxes.
  Geometry geometry;
  RobotModel robot;
};

void PrintTo(const Clutter& scene, std::ostream* out) {
  *out << scene.name;
}

class FloodFill : public testing::TestWithParam<Clutter> {
 protected:
  static BitGrid obstacles_for(std::uint64_t seed) {
    const Clutter& scene = GetParam();
    return scene.noise > 0 ? scenes::noise(scene.extent, scene.noise, seed)
                           : scenes::boxes(scene.extent, 24, 6, seed);
  }
};

TEST_P(FloodFill, SaysExactlyWhenARouteExists) {
  const auto& [name, extent, noise, geometry, robot] = GetParam();
  std::map<RouteStatus, int> seen;
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    const World world(scenes::map_of(obstacles_for(seed), geometry), robot);
    const double radius_m = robot.robot_radius_m;
    const BitGrid blocked =
        robot.has_margin()
            ? reference::inflated(world.map.occupied, geometry.resolution(), radius_m,
                                  robot.vertical_radius_m.value_or(radius_m))
            : world.map.occupied;
    const std::vector<int> regions = reference::regions(blocked);
    const std::vector<Cell> cells = scenes::random_cells(extent, 300, ~seed);
    for (std::size_t i = 0; i < cells.size(); i += 2) {
      const Cell a = cells[i];
      const Cell b = cells[i + 1];
      const Query query{geometry.to_world({a.x + 0.1, a.y + 0.8, a.z + 0.5}), geometry.centre(b)};
      const int from = regions[extent.index(a)];
      const int to = regions[extent.index(b)];
      const RouteStatus expected = from < 0     ? RouteStatus::kStartBlocked
                                   : to < 0     ? RouteStatus::kGoalBlocked
                                   : from != to ? RouteStatus::kDisconnected
                                                : RouteStatus::kOk;
      const Route route = world.planner.plan(query);
      ASSERT_EQ(name_of(route.status), name_of(expected)) << seed << ": " << a << " to " << b;
      if (expected == RouteStatus::kOk) expect_valid(route, query, world.map, blocked);
      ++seen[expected];
    }
  }
  EXPECT_GT(seen[RouteStatus::kOk], 20);
  EXPECT_GT(seen[RouteStatus::kDisconnected], 20);
}

TEST_P(FloodFill, AgreesWithTheBoxesOnEveryCell) {
  const BitGrid blocked = obstacles_for(1);
  const FreeBoxes boxes(blocked.view());
  const std::vector<int> regions = reference::regions(blocked);
  std::map<int, Cell> first_of_region;
  for (const Cell cell : scenes::all_cells(blocked.extent())) {
    if (blocked.test(cell)) continue;
    ASSERT_EQ(boxes[boxes.box_of(cell)].nearest_to(cell), cell);
    const int region = regions[blocked.extent().index(cell)];
    first_of_region.emplace(region, cell);
    for (const auto& [other, first] : first_of_region) {
      ASSERT_EQ(boxes.connected(cell, first), other == region);
    }
  }
  std::int64_t volume = 0;
  for (std::int32_t box = 0; box < boxes.size(); ++box) {
    const Cell size = boxes[box].high - boxes[box].low + Cell{1, 1, 1};
    volume += size.x * size.y * size.z;
  }
  EXPECT_EQ(volume, blocked.extent().cells() - blocked.count());
}

const Geometry kUneven({0.2, 0.5, 0.1}, {-3, 7, 1}, 2.1);

INSTANTIATE_TEST_SUITE_P(
    Scenes, FloodFill,
    testing::Values(Clutter{"flat", {70, 24, 1}, 0.37}, Clutter{"whole_words", {128, 8, 1}, 0.27},
                    Clutter{"solid", {12, 11, 10}, 0.64}, Clutter{"upright", {1, 25, 25}, 0.37},
                    Clutter{"uneven_and_turned", {66, 7, 4}, 0.55, kUneven},
                    Clutter{"round_robot", {50, 24, 1}, 0, {}, {.robot_radius_m = 1.2}},
                    Clutter{"flat_drone", {80, 7, 4}, 0, kUneven, {false, 0.3, 0.15}}),
    testing::PrintToStringParamName());

TEST(Completeness, TheLongestRowIsOneRun) {
  BitGrid blocked({65'536, 2, 1});
  blocked.set({65'534, 0, 0});
  const FreeBoxes boxes(blocked.view());
  EXPECT_EQ(boxes.size(), 3);
  EXPECT_TRUE(boxes.connected({0, 0, 0}, {65'535, 0, 0}));
}

TEST(Shortening, KeepsTheRobotsRadius) {
  constexpr double kRadius = 2.3;
  const World world(scenes::map_of(scenes::boxes({60, 60, 1}, 9, 8, 5)),
                    {.robot_radius_m = kRadius});
  std::vector<Cell> obstacles = scenes::all_cells(world.map.extent());
  std::erase_if(obstacles, [&](Cell cell) { return !world.map.occupied.test(cell); });
  double least_gap = 1e9;
  for (const Query& query : world.random_queries(250)) {
    const std::vector<Point> points = world.planner.plan(query).points;
    for (std::size_t k = 1; k < points.size(); ++k) {
      for (int step = 0; step <= 100; ++step) {
        const double x = std::lerp(points[k - 1].x, points[k].x, step / 100.0);
        const double y = std::lerp(points[k - 1].y, points[k].y, step / 100.0);
        for (const Cell cell : obstacles) {
          least_gap = std::min(least_gap, std::hypot(std::max(std::abs(x - cell.x) - 0.5, 0.0),
                                                     std::max(std::abs(y - cell.y) - 0.5, 0.0)));
        }
      }
    }
  }
  EXPECT_GE(least_gap, kRadius);
  EXPECT_LT(least_gap, kRadius + 1) << "no route came near an obstacle";
}

TEST(Shortening, SlidesAndSplitsATurnUntilItWrapsTheObstacle) {
  // A wall 20 cells thick and 10 high across the whole map; the path clears it high and far aside.
  BitGrid wall({101, 60, 60});
  for (const Cell cell : scenes::all_cells({20, 60, 10})) wall.set(cell + Cell{41, 0, 0});
  ThreadPool threads(1);
  const CollisionChecker checker(wall, threads);
  const PathMetric metric{{1, 1, 1}};
  const Shortener shortener{checker.field(), wall.extent(),
                            WeightMetric::of(wall.extent(), {1, 1, 1}), 16};
  std::vector<Turn> turns{{{0, 10, 0}}, {{50, 59, 59}}, {{100, 10, 0}}};
  turns.resize(Shortener::room_for(3));
  Path path(shortener.shorten(turns.data(), 3, [] {}));
  for (std::size_t i = 0; i < path.size(); ++i) path[i] = turns[i].cell;
  for (std::size_t i = 1; i < path.size(); ++i) {
    EXPECT_FALSE(reference::collides(wall, path[i - 1], path[i]));
  }
  const Path over_the_edges{{0, 10, 0}, {40, 10, 10}, {61, 10, 10}, {100, 10, 0}};
  EXPECT_LT(metric(path), 1.005 * metric(over_the_edges));
}

}  // namespace
}  // namespace prm
