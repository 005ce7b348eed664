#include "kernels/planning/planner.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <thread>

#include "tests/search/world.hpp"
#include "tests/support/scenes.hpp"
#include "tests/support/scratch.hpp"

namespace prm {
namespace {

std::string_view status_of(const Route& route) {
  return name_of(route.status);
}

TEST(Ends, SealedRoomsAreDisconnected) {
  const World world(drawn_map({"...#...", "...#...", "...#..."}));
  const Route route = world.plan({0, 1, 0}, {6, 1, 0});
  EXPECT_EQ(status_of(route), "disconnected");
  EXPECT_TRUE(route.points.empty());
}

TEST(Ends, FreeWallFreeIsDisconnected) {
  EXPECT_EQ(status_of(World(drawn_map({".#."})).plan({0, 0, 0}, {2, 0, 0})), "disconnected");
}

TEST(Ends, NothingSlipsBetweenDiagonalCells) {
  EXPECT_EQ(status_of(World(drawn_map({".#", "#."})).plan({0, 0, 0}, {1, 1, 0})), "disconnected");
}

TEST(Ends, StartEqualToGoalHasLengthZero) {
  const Point point{0.25, 0.1, 0};
  const Route route = World(drawn_map({"..."})).planner.plan({point, point});
  EXPECT_EQ(status_of(route), "ok");
  EXPECT_EQ(route.length_m, 0);
  EXPECT_EQ(route.points, std::vector{point});
}

TEST(Ends, TwoInOneCellAreJoinedDirectly) {
  const Query query{{0.75, 0.25, 0}, {1.25, 0.25, 0}};
  const Route route = World(drawn_map({"..."})).planner.plan(query);
  EXPECT_EQ(route.points, (std::vector{query.start, query.goal}));
  EXPECT_EQ(route.length_m, 0.5);
}

TEST(Ends, OffCentreTheyGoByTheirOwnCentresOnlyWhereTheyMust) {
  const World world(drawn_map({".....", ".####"}));
  const Query in_sight{{0.25, 0, 0}, {4, 0.25, 0}};
  EXPECT_EQ(world.planner.plan(in_sight).points, (std::vector{in_sight.start, in_sight.goal}));
  const Query round_the_corner{{0.25, 1.25, 0}, {4, 0.25, 0}};
  EXPECT_EQ(world.planner.plan(round_the_corner).points,
            (std::vector<Point>{round_the_corner.start, {0, 0, 0}, round_the_corner.goal}));
  const Query on_the_wall{{0, 0, 0}, {3, 0.5 - 1e-8, 0}};
  EXPECT_EQ(world.planner.plan(on_the_wall).points,
            (std::vector<Point>{on_the_wall.start, {3, 0, 0}, on_the_wall.goal}));
}

TEST(Ends, ARobotThatReplansAfterEachStepArrives) {
  constexpr double kStepM = 0.3;
  int trips = 0;
  for (const BitGrid& grid :
       {BitGrid({20, 10, 1}), scenes::noise({30, 20, 1}, 0.2, 1),
        scenes::boxes({40, 30, 1}, 14, 8, 2), scenes::noise({14, 12, 6}, 0.25, 3)}) {
    for (const RobotModel& model :
         {RobotModel{}, RobotModel{.robot_radius_m = 0.3, .continuous = true}}) {
      const World world(scenes::map_of(grid), model);
      for (const auto& [start, goal] : world.random_queries(20)) {
        Route route = world.planner.plan({{start.x - 0.2, start.y + 0.3, start.z}, goal});
        if (route.status != RouteStatus::kOk) continue;
        for (int left = static_cast<int>((1.3 * route.length_m + 2) / kStepM);
             route.length_m > kStepM; --left) {
          ASSERT_GE(left, 0) << start << " to " << goal;
          std::size_t i = 1;
          double ahead_m = kStepM;
          for (; distance(route.points[i - 1], route.points[i]) < ahead_m; ++i)
            ahead_m -= distance(route.points[i - 1], route.points[i]);
          const Point a = route.points[i - 1];
          const Point b = route.points[i];
          const double t = ahead_m / distance(a, b);
          route = world.planner.plan(
              {{std::lerp(a.x, b.x, t), std::lerp(a.y, b.y, t), std::lerp(a.z, b.z, t)}, goal});
          ASSERT_EQ(status_of(route), "ok");
        }
        ++trips;
      }
    }
  }
  EXPECT_GT(trips, 80);
}

TEST(Ends, OnACentreButForRoundingTheyGainNoPoint) {
  const Geometry geometry({0.3, 0.3, 0.3}, {-0.15, -0.15, -0.15});
  const Query query{{0.9, 0.3, 0}, {2.1, 2.7, 0}};
  ASSERT_NE(query.start, geometry.centre({3, 1, 0}));
  const World world(scenes::map_of(BitGrid({10, 10, 1}), geometry));
  EXPECT_EQ(world.planner.plan(query).points, (std::vector{query.start, query.goal}));
}

TEST(Ends, TheMapHoldsItsLowBorderButNotItsHighOne) {
  const World world(scenes::map_of(BitGrid({10, 10, 1}), Geometry({1, 1, 1}, {0, 0, -0.5})));
  const Point inside{5, 5, 0};
  for (const double x : {10.0, -0.01, 1e300}) {
    EXPECT_EQ(status_of(world.planner.plan({{x, 5, 0}, inside}, 3)), "start_outside");
    EXPECT_EQ(status_of(world.planner.plan({inside, {x, 5, 0}}, 3)), "goal_outside");
  }
  EXPECT_EQ(status_of(world.planner.plan({{0, 5, 0}, {9.99, 5, 0}})), "ok");
}

TEST(Ends, WhatIsNoNumberIsAUsageError) {
  const World world(drawn_map({"..."}));
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const double infinity = std::numeric_limits<double>::infinity();
  message_of(Failure::kUsage, [&] { world.planner.plan({{nan, 0, 0}, {}}); });
  message_of(Failure::kUsage, [&] { world.planner.plan({{}, {0, 0, infinity}}); });
  message_of(Failure::kUsage, [&] { world.planner.plan({}, nan); });
  message_of(Failure::kUsage, [&] { world.planner.plan({}, -1); });
}

TEST(Ends, ABlockedOneNamesItsBlocker) {
  const Map map = drawn_map({"#......?"});
  const World world(map, {.robot_radius_m = 0.5});
  for (const auto& [x, blocker] :
       {std::pair(0, Blocker::kObstacle), {1, Blocker::kMargin}, {7, Blocker::kUnknown}}) {
    EXPECT_EQ(status_of(world.plan({x, 0, 0}, {3, 0, 0})), "start_blocked");
    EXPECT_EQ(world.plan({x, 0, 0}, {3, 0, 0}).blocker, blocker);
    EXPECT_EQ(status_of(world.plan({3, 0, 0}, {x, 0, 0})), "goal_blocked");
    EXPECT_EQ(world.plan({3, 0, 0}, {x, 0, 0}).blocker, blocker);
  }
  const World bold(drawn_map({"#?.?"}), {.unknown_is_free = true, .robot_radius_m = 0.5});
  EXPECT_EQ(bold.plan({1, 0, 0}, {2, 0, 0}).blocker, Blocker::kMargin);
  EXPECT_EQ(status_of(bold.plan({3, 0, 0}, {2, 0, 0})), "ok");
}

TEST(Snap, MovesBothEndsAndReportsHowFar) {
  const World world(drawn_map({"##....???"}));
  const Route route = world.planner.plan({{0.25, 0, 0}, {8, 0, 0}}, 3);
  EXPECT_EQ(route.points, (std::vector<Point>{{2, 0, 0}, {5, 0, 0}}));
  EXPECT_EQ(route.start_snap_m, 1.75);
  EXPECT_EQ(route.goal_snap_m, 3);
  EXPECT_EQ(route.length_m, 3);
  EXPECT_EQ(status_of(world.planner.plan({{0.25, 0, 0}, {8, 0, 0}}, 2.99)), "goal_blocked");
  EXPECT_EQ(world.plan({3, 0, 0}, {4, 0, 0}, 3).start_snap_m, 0);
}

TEST(Snap, NeverHopsOverAWall) {
  // The start lies in a passage too narrow for the robot, whose mouth is further than the far side.
  const World world(drawn_map({".............",  //
                               ".............",  //
                               "########.....",  //
                               ".............",  //
                               "########.....",  //
                               "########....."}),
                    {.robot_radius_m = 0.5});
  EXPECT_EQ(status_of(world.plan({1, 3, 0}, {12, 0, 0}, 5)), "start_blocked");
  const Route route = world.plan({1, 3, 0}, {12, 0, 0}, 1e300);
  EXPECT_EQ(route.points.at(0), (Point{9, 3, 0}));
  EXPECT_EQ(route.start_snap_m, 8);
}

TEST(Snap, LeavesAThickWallOnlyByItsNearSide) {
  const World world(drawn_map({".####...."}), {.robot_radius_m = 0.5});
  EXPECT_EQ(status_of(world.plan({1, 0, 0}, {8, 0, 0}, 9)), "start_blocked");
  EXPECT_EQ(world.plan({4, 0, 0}, {8, 0, 0}, 9).points.at(0), (Point{6, 0, 0}));
}

TEST(Snap, GivesUpInASealedPocket) {
  const World world(drawn_map({".#....."}), {.robot_radius_m = 0.5});
  EXPECT_EQ(status_of(world.plan({0, 0, 0}, {6, 0, 0}, std::numeric_limits<double>::infinity())),
            "start_blocked");
}

TEST(Snap, FindsTheNearestFreeCell) {
  Map map = scenes::map_of(BitGrid({140, 9, 4}), Geometry({0.2, 0.5, 0.3}, {3, -1, 2}, 0.7));
  map.unknown = scenes::noise(map.extent(), 0.99, 1);
  const World world(map);
  for (const Query& query : world.random_queries(30)) {
    const Point point{query.start.x + 0.03, query.start.y - 0.02, query.start.z + 0.1};
    if (!map.unknown.test(*map.locate(point))) continue;
    double nearest_m = 1e9;
    for (const Cell cell : scenes::all_cells(map.extent())) {
      if (map.unknown.test(cell)) continue;
      nearest_m = std::min(nearest_m, distance(point, map.geometry.centre(cell)));
    }
    EXPECT_EQ(world.planner.plan({point, point}, 100).start_snap_m, nearest_m);
  }
}

TEST(ManyQueries, KeepTheirOrderAndBitsOnAnyThreads) {
  const Map map = scenes::map_of(scenes::boxes({90, 70, 3}, 120, 9, 3));
  const World alone(map);
  const World together(map, {}, 4);
  const std::vector<Query> queries = alone.random_queries(150);
  const std::thread::id caller = std::this_thread::get_id();
  double share_done = 0;
  const Monitor monitor{.on_progress = [&](std::string_view /*stage*/, double share) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    share_done = share;
  }};
  const Routes routes = together.planner.plan_all(queries, 1, monitor);
  EXPECT_EQ(share_done, 1);
  ASSERT_EQ(routes.size(), queries.size());
  // Backwards, since an answer must not depend on what was asked before.
  for (std::int64_t i = routes.size(); i-- > 0;) {
    const Route expected = alone.planner.plan(queries[i], 1);
    EXPECT_EQ(routes[i].status, expected.status);
    EXPECT_EQ(routes[i].points, expected.points);
    EXPECT_EQ(routes.lengths_m()[i], expected.points.empty() ? INFINITY : expected.length_m);
  }
}

TEST(ManyQueries, CanBeCancelledAndAskedAgain) {
  const World world(scenes::map_of(scenes::noise({40, 40, 1}, 0.2, 1)));
  const std::vector<Query> queries = world.random_queries(20);
  std::atomic<bool> cancel = false;
  const Monitor monitor{&cancel, [&](std::string_view, double share) { cancel = share > 0.3; }};
  message_of(Failure::kCancelled, [&] { world.planner.plan_all(queries, 0, monitor); });
  EXPECT_EQ(world.planner.plan_all(queries).size(), queries.size());
}

}  // namespace
}  // namespace prm
