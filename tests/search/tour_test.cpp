#include "kernels/search/tour.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>

#include "kernels/search/waypoint_routes.hpp"
#include "tests/search/world.hpp"
#include "tests/support/scenes.hpp"

namespace prm {
namespace {

using Order = std::vector<std::int32_t>;

LegLengths straight_legs(const std::vector<Cell>& stops) {
  LegLengths legs{static_cast<int>(stops.size())};
  for (const Cell a : stops) {
    for (const Cell b : stops) legs.lengths_m.push_back(std::hypot(a.x - b.x, a.y - b.y));
  }
  return legs;
}

Order in_sequence(int stops) {
  Order order(stops);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

Order checked_tour(const LegLengths& legs, bool closed) {
  Order order = shortest_tour(legs, closed);
  EXPECT_EQ(order.at(0), 0);
  EXPECT_TRUE(std::ranges::is_permutation(order, in_sequence(legs.stops)));
  return order;
}

TEST(Tour, EqualsBruteForceForUpToEightStops) {
  for (int trial = 0; trial < 48; ++trial) {
    const bool closed = trial / 8 % 2 == 1;
    const LegLengths legs = straight_legs(scenes::random_cells({99, 99, 1}, 1 + trial % 8, trial));
    Order order = in_sequence(legs.stops);
    double best_m = 1e9;
    do {
      best_m = std::min(best_m, tour_length(legs, order, closed));
    } while (std::next_permutation(order.begin() + 1, order.end()));
    EXPECT_NEAR(tour_length(legs, checked_tour(legs, closed), closed), best_m, 1e-9);
  }
}

TEST(Tour, OfSixteenStopsOnALatticeTakesUnitSteps) {
  std::vector<Cell> stops(16);
  for (int i = 0; i < 16; ++i) stops[i] = {i * 7 % 4, i * 7 % 16 / 4, 0};
  const LegLengths legs = straight_legs(stops);
  EXPECT_EQ(tour_length(legs, checked_tour(legs, false), false), 15);
  EXPECT_EQ(tour_length(legs, checked_tour(legs, true), true), 16);
}

TEST(Tour, OfManyStopsGainsFromNoReversal) {
  const LegLengths legs = straight_legs(scenes::random_cells({999, 999, 1}, 40, 1));
  for (const bool closed : {false, true}) {
    const Order order = checked_tour(legs, closed);
    for (int first = 1; first < legs.stops; ++first) {
      for (int end = first + 2; end <= legs.stops; ++end) {
        Order other = order;
        std::reverse(other.begin() + first, other.begin() + end);
        ASSERT_GE(tour_length(legs, other, closed), tour_length(legs, order, closed) - 1e-6);
      }
    }
  }
}

TEST(WaypointRoutes, JoinAllPairsAndReportTheUnreachable) {
  Map map = drawn_map({"......#.",  //
                       ".####.#.",  //
                       "......#?"});
  map.waypoints = {{{2, 1, 0}, "shelf"}, {{0, 0, 0}}, {{5, 2, 0}},    {{7, 0, 0}, "vault"},
                   {{5, 0, 0}},          {{9, 0, 0}}, {{0.25, 0, 0}}, {{7, 2, 0}}};
  std::vector<std::string> warnings;
  const Monitor monitor{.on_warning = [&](std::string_view text) { warnings.emplace_back(text); }};
  const World world(map, 5);
  const WaypointRoutes routes =
      plan_waypoint_routes(world.planner, {-1, 0, 1, 2, 3, -1, 0, -1}, false, monitor);

  EXPECT_EQ(routes.tour, (Order{1, 6, 4, 2}));
  EXPECT_EQ(routes.tour_length_m, 0.25 + 5.25 + 2);
  EXPECT_EQ(warnings,
            (std::vector<std::string>{
                "waypoint 1 \"shelf\" at (2, 1, 0) lies in an obstacle; the tour leaves it out",
                "waypoint 4 \"vault\" at (7, 0, 0) has no route from waypoint 2; the tour leaves "
                "it out",
                "waypoint 6 at (9, 0, 0) lies outside the map; the tour leaves it out",
                "waypoint 8 at (7, 2, 0) lies in unknown space; the tour leaves it out"}));
  ASSERT_EQ(routes.offsets.size(), 8 * 7 / 2 + 1);
  const auto toured = [&](int i) { return std::ranges::count(routes.tour, i) == 1; };
  for (int i = 0; i < 8; ++i) {
    for (int j = 0; j < 8; ++j) {
      const Route route{.points = routes.route(i, j), .length_m = routes.lengths_m[i * 8 + j]};
      if (i == j) {
        EXPECT_EQ(route.length_m == 0, routes.nodes[i] >= 0);
      } else if (toured(i) && toured(j)) {
        expect_valid(route, {map.waypoints[i].position, map.waypoints[j].position}, map,
                     world.checker->blocked());
      } else {
        EXPECT_TRUE(std::isinf(route.length_m) && route.points.empty());
      }
    }
  }
}

TEST(WaypointRoutes, AClosedTourCountsTheWayBack) {
  Map map = drawn_map({"....."});
  map.waypoints = {{{1, 0, 0}}, {{4, 0, 0}}, {{0, 0, 0}}};
  const World world(map);
  EXPECT_EQ(plan_waypoint_routes(world.planner, {0, 1, 2}, false).tour_length_m, 5);
  const WaypointRoutes closed = plan_waypoint_routes(world.planner, {0, 1, 2}, true);
  EXPECT_EQ(closed.tour_length_m, 8);
  EXPECT_EQ(closed.tour, (Order{0, 1, 2}));
}

TEST(WaypointRoutes, WithoutAUsableWaypointThereIsNoTour) {
  Map map = drawn_map({"#."});
  EXPECT_EQ(plan_waypoint_routes(World(map).planner, {}, false), WaypointRoutes{});
  map.waypoints = {{{0, 0, 0}}};
  EXPECT_TRUE(plan_waypoint_routes(World(map).planner, {-1}, true).tour.empty());
}

}  // namespace
}  // namespace prm
