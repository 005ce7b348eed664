#include <gtest/gtest.h>

#include <cmath>

#include "kernels/tours/waypoint_routes.hpp"
#include "tests/search/world.hpp"
#include "tests/support/scenes.hpp"

namespace prm {
namespace {

/// Off their cells' centres; one lies outside, and two share a cell.
std::vector<Point> scattered_points(const World& world, int count) {
  std::vector<Point> points{{-5, 0, 0}};
  for (const auto& [start, goal] : world.random_queries(count))
    points.push_back({start.x + 0.2, start.y - 0.1, start.z});
  points.push_back({points.back().x - 0.3, points.back().y, points.back().z});
  return points;
}

/// Holds a matrix against `plan`, and returns the mean of their ratios.
double mean_over_plan(const World& world, std::span<const Point> points) {
  const std::vector<float> lengths = world.lengths(points, points);
  const std::size_t count = points.size();
  double sum = 0;
  int routes = 0;
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      const float length = lengths[i * count + j];
      const Route route = world.planner.plan({points[i], points[j]});
      EXPECT_EQ(length, lengths[j * count + i]);
      EXPECT_EQ(std::isfinite(length), route.status == RouteStatus::kOk);
      if (route.status != RouteStatus::kOk) continue;
      EXPECT_GE(length, distance(points[i], points[j]) * (1 - 1e-6));
      EXPECT_EQ(length == 0, points[i] == points[j]);
      EXPECT_LE(length, 1.2 * route.length_m) << points[i] << points[j];
      sum += length == 0 ? 1 : length / route.length_m;
      ++routes;
    }
  }
  EXPECT_GT(routes, 50);
  return sum / routes;
}

TEST(Lengths, In2dAreCloseToThoseOfThePlannedRoutes) {
  const World world(scenes::map_of(scenes::noise({60, 50, 1}, 0.36, 1)), {}, 2);
  EXPECT_NEAR(mean_over_plan(world, scattered_points(world, 70)), 1, 0.02);
}

TEST(Lengths, In3dAreCloseToThem) {
  const World world(scenes::map_of(scenes::boxes({70, 60, 12}, 50, 14, 1)));
  EXPECT_NEAR(mean_over_plan(world, scattered_points(world, 40)), 1, 0.015);
}

TEST(Lengths, StayCloseAmongThousandsOfDoors) {
  BitGrid rooms({240, 240, 3});
  for (const Cell cell : scenes::all_cells(rooms.extent())) {
    const bool wall = cell.x % 6 == 0 || cell.y % 6 == 0;
    if (wall && cell.x % 6 != 1 + cell.y / 6 % 5 && cell.y % 6 != 1 + cell.x / 6 % 5)
      rooms.set(cell);
  }
  const World world(scenes::map_of(rooms), {}, 2);
  EXPECT_LT(mean_over_plan(world, scattered_points(world, 20)), 1.02);
}

TEST(Lengths, StayCloseAmongTrunksThatTheGraphLeavesOut) {
  BitGrid forest({900, 900, 2});
  std::vector<Point> points;
  for (const Cell trunk : scenes::random_cells({880, 880, 1}, 5000, 1)) {
    for (const int z : {0, 1}) forest.set(trunk + Cell{10, 10, z});
    // Two points face each other past the trunk, too far apart to be planned for their nearness.
    for (const double dx : {-9.0, 29.0}) {
      if (points.size() < 40 && trunk.x > 9 && trunk.x < 860)
        points.push_back({trunk.x + dx, trunk.y + 10.0, 0});
    }
  }
  const World world(scenes::map_of(forest), {}, 2);
  ASSERT_TRUE(world.router.finder().is_thinned());
  EXPECT_LT(mean_over_plan(world, points), 1.02);
}

TEST(Lengths, ReachPointsThatSeeNoVertex) {
  const World world(scenes::map_of(scenes::noise({24, 24, 20}, 0.55, 1)));
  EXPECT_NEAR(mean_over_plan(world, scattered_points(world, 36)), 1, 0.02);
}

TEST(Lengths, StayCloseForTheTrueRadius) {
  for (const Extent extent : {Extent{120, 90, 1}, Extent{60, 50, 10}}) {
    const World world(scenes::map_of(scenes::boxes(extent, 30, 12, 1)),
                      {.robot_radius_m = 1.3, .continuous = true});
    EXPECT_NEAR(mean_over_plan(world, scattered_points(world, 40)), 1, 0.02);
  }
}

TEST(Lengths, DoNotDependOnTheBlocksOfRows) {
  const Map map = scenes::map_of(scenes::boxes({50, 50, 1}, 20, 8, 1));
  const World roomy(map);
  const std::vector<Point> points = scattered_points(roomy, 300);
  EXPECT_EQ(World(map, {}, 3, with_memory(500'000)).lengths(points, points),
            roomy.lengths(points, points));
}

TEST(TourOfPoints, LeavesOutWhatItCannotReachAndJoinsTheRest) {
  const World world(drawn_map({"#....#.", ".....#."}));
  const std::vector<Point> points{{0, 0, 0}, {1, 1, 0}, {4, 1, 0}, {6, 0, 0}, {2, 1, 0}};
  int warnings = 0;
  const Tour open =
      plan_tour(world.planner, points, {}, 0, {.on_warning = [&](auto) { ++warnings; }});
  EXPECT_EQ(warnings, 2);
  EXPECT_EQ(open.order, (std::vector{1, 4, 2}));
  EXPECT_EQ(open.route.points, (std::vector{points[1], points[4], points[2]}));
  EXPECT_EQ(plan_tour(world.planner, points, {.closed = true}, 0).route.length_m, 6);
  const Tour none = plan_tour(world.planner, std::span(points).first(1), {.closed = true}, 0);
  EXPECT_TRUE(none.order.empty());
  EXPECT_EQ(none.route.status, RouteStatus::kStartBlocked);
}

}  // namespace
}  // namespace prm
