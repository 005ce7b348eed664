#include "kernels/tours/tour.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>

#include "kernels/sampling/random.hpp"
#include "kernels/tours/directed_tour.hpp"
#include "kernels/tours/tour_search.hpp"
#include "kernels/tours/waypoint_routes.hpp"
#include "tests/search/world.hpp"
#include "tests/support/scenes.hpp"

namespace prm {
namespace {

double tour_length(const LegLengths& legs, std::span<const std::int32_t> order, bool closed) {
  double length_m = 0;
  for (std::size_t i = 1; i < order.size(); ++i) length_m += legs(order[i - 1], order[i]);
  return closed && !order.empty() ? length_m + legs(order.back(), order.front()) : length_m;
}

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

TEST(Tour, TheSearchFindsTheShortestWhereThatIsKnown) {
  for (int trial = 0; trial < 12; ++trial) {
    const bool closed = trial % 2 == 1;
    const LegLengths legs = straight_legs(scenes::random_cells({99, 99, 1}, 8 + trial / 2, trial));
    EXPECT_NEAR(tour_length(legs, search_tour(legs, closed, {}), closed),
                tour_length(legs, checked_tour(legs, closed), closed), 1e-6);
  }
}

TEST(Tour, WithLegsThatDifferByDirectionTheSearchFindsTheShortestToo) {
  for (int trial = 0; trial < 12; ++trial) {
    const bool closed = trial % 2 == 1;
    LegLengths legs = straight_legs(scenes::random_cells({99, 99, 1}, 8 + trial / 2, trial));
    for (std::size_t i = 0; i < legs.lengths_m.size(); ++i)
      legs.lengths_m[i] *= 1 + Random(trial)(i) % 4;
    EXPECT_NEAR(tour_length(legs, search_directed_tour(legs, closed, {}), closed),
                tour_length(legs, checked_tour(legs, closed), closed), 1e-6);
  }
}

TEST(Tour, OfStopsOnOneWayStreetsIsWithinFivePerCentOfUnitSteps) {
  // Rows and columns of a torus run alternately one way and the other.
  constexpr int kSide = 14;
  constexpr int kStops = kSide * kSide;
  LegLengths legs{kStops, std::vector<double>(kStops * kStops, 1e3)};
  const auto at = [&](int from, int to) -> double& {
    return legs.lengths_m[from * 37 % kStops * kStops + to * 37 % kStops];
  };
  for (int stop = 0; stop < kStops; ++stop) {
    const int x = stop % kSide;
    const int y = stop / kSide;
    at(stop, stop) = 0;
    at(stop, y * kSide + (x + kSide + 1 - y % 2 * 2) % kSide) = 1;
    at(stop, (y + kSide + 1 - x % 2 * 2) % kSide * kSide + x) = 1;
  }
  for (int via = 0; via < kStops; ++via) {
    for (int pair = 0; pair < kStops * kStops; ++pair)
      legs.lengths_m[pair] =
          std::min(legs.lengths_m[pair], legs(pair / kStops, via) + legs(via, pair % kStops));
  }
  EXPECT_LT(tour_length(legs, checked_tour(legs, true), true), 1.05 * kStops);
}

TEST(Tour, OfAThousandStopsOnALatticeIsWithinOnePerCentOfUnitSteps) {
  std::vector<Cell> stops(1000);
  for (int i = 0; i < 1000; ++i) stops[i] = {i * 377 % 1000 % 40, i * 377 % 1000 / 40, 0};
  const LegLengths legs = straight_legs(stops);
  for (const bool closed : {false, true}) {
    EXPECT_LT(tour_length(legs, checked_tour(legs, closed), closed), 1.01 * (closed ? 1000 : 999));
  }
}

/// As in a maze. A tour takes each branch twice, but for those on the way to an open one's end.
TEST(Tour, OfATreeIsWithinOnePerCentOfTheShortest) {
  constexpr int kStops = 500;
  LegLengths legs{kStops, std::vector<double>(kStops * kStops)};
  const Random random(1);
  double branches_m = 0;
  for (int stop = 1; stop < kStops; ++stop) {
    const int parent = stop - 1 - static_cast<int>(random(stop) % std::min(stop, 9));
    const double branch_m = 1 + static_cast<int>(random(kStops + stop) % 20);
    branches_m += branch_m;
    for (int other = 0; other < stop; ++other) {
      legs.lengths_m[stop * kStops + other] = legs.lengths_m[other * kStops + stop] =
          legs(parent, other) + branch_m;
    }
  }
  const double deepest_m =
      *std::max_element(legs.lengths_m.begin(), legs.lengths_m.begin() + kStops);
  EXPECT_LT(tour_length(legs, checked_tour(legs, true), true), 1.01 * 2 * branches_m);
  EXPECT_LT(tour_length(legs, checked_tour(legs, false), false),
            1.01 * (2 * branches_m - deepest_m));
}

TEST(Tour, VisitsStopsInOnePlaceTogether) {
  for (const int places : {1, 2, 12}) {
    const std::vector<Cell> distinct = scenes::random_cells({99, 99, 1}, places, 3);
    std::vector<Cell> stops(300);
    for (int i = 0; i < 300; ++i) stops[i] = distinct[i % places];
    const LegLengths few = straight_legs(distinct);
    const LegLengths legs = straight_legs(stops);
    for (const bool closed : {false, true}) {
      EXPECT_NEAR(tour_length(legs, checked_tour(legs, closed), closed),
                  tour_length(few, checked_tour(few, closed), closed), 1e-6);
    }
  }
}

TEST(Tour, IsTheSameOnEveryMachine) {
  LegLengths legs{400};
  const Random random(2);
  const auto gap = [&](int a, int b) {
    return std::abs(random.normal(a, 999) - random.normal(b, 999));
  };
  for (int a = 0; a < 400; ++a) {
    for (int b = 0; b < 400; ++b)
      legs.lengths_m.push_back(0.1 * (gap(a, b) + gap(400 + a, 400 + b)));
  }
  const Order order = checked_tour(legs, false);
  EXPECT_EQ(std::inner_product(order.begin(), order.end(), in_sequence(400).begin(), 0), 16577908);
}

TEST(Tour, CanBeCancelled) {
  const std::atomic<bool> cancel = true;
  const LegLengths legs = straight_legs(scenes::random_cells({99, 99, 1}, 40, 1));
  EXPECT_THROW(shortest_tour(legs, true, {&cancel}), Error);
}

TEST(WaypointRoutes, JoinAllPairsAndReportTheUnreachable) {
  Map map = drawn_map({"......#.",  //
                       ".####.#.",  //
                       "......#?"});
  map.waypoints = {{{2, 1, 0}, "shelf"}, {{0, 0, 0}}, {{5, 2, 0}},    {{7, 0, 0}, "vault"},
                   {{5, 0, 0}},          {{9, 0, 0}}, {{0.25, 0, 0}}, {{7, 2, 0}}};
  std::vector<std::string> warnings;
  const Monitor monitor{.on_warning = [&](std::string_view text) { warnings.emplace_back(text); }};
  const World world(map);
  const WaypointRoutes routes =
      plan_waypoint_routes(world.planner, {-1, 0, 1, 2, 3, -1, 0, -1}, {}, monitor);

  EXPECT_EQ(routes.tour, (Order{1, 6, 4, 2}));
  EXPECT_EQ(routes.tour_length_m, 0.25 + 4.75 + 2);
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
  EXPECT_EQ(plan_waypoint_routes(world.planner, {0, 1, 2}, {}).tour_length_m, 5);
  const WaypointRoutes closed = plan_waypoint_routes(world.planner, {0, 1, 2}, {.closed = true});
  EXPECT_EQ(closed.tour_length_m, 8);
  EXPECT_EQ(closed.tour, (Order{0, 1, 2}));
}

TEST(WaypointRoutes, WithoutAUsableWaypointThereIsNoTour) {
  Map map = drawn_map({"#."});
  EXPECT_EQ(plan_waypoint_routes(World(map).planner, {}, {}), WaypointRoutes{});
  map.waypoints = {{{0, 0, 0}}};
  EXPECT_TRUE(plan_waypoint_routes(World(map).planner, {-1}, {.closed = true}).tour.empty());
}

}  // namespace
}  // namespace prm
