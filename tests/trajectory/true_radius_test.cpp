#include <numbers>

#include "kernels/backend/collision_world.hpp"
#include "kernels/trajectory/polyline.hpp"
#include "kernels/trajectory/taut.hpp"
#include "tests/trajectory/site.hpp"

namespace prm {
namespace {

ThreadPool one_thread(1);

SiteRouter planner_for(const Site& site) {
  return {site, one_thread};
}

TEST(TrueRadius, RoutesKeepTheRadiusAndTheirEndsAndStayInTheMap) {
  for (Site& site : varied_sites()) {
    const SiteRouter planner = planner_for(site);
    int bent = 0;
    for (int i = 0; i < 60; ++i) {
      const Vec start = site.legal_place();
      const Vec goal = site.legal_place();
      const Polyline line = planner.route(start, goal);
      if (line.empty()) continue;
      bent += int{line.size() > 2};
      ASSERT_LT(norm(line.front() - start) + norm(line.back() - goal), 1e-12);
      ASSERT_TRUE(site.keeps_the_radius(line)) << site.robot.robot_radius_m << ' ' << i;
      for (const Vec turn : line) ASSERT_TRUE(site.map.locate(site.space.to_world(turn)));
    }
    EXPECT_GT(bent, 10);
  }
}

TEST(TrueRadius, MissesNoWayThatASomewhatLargerBallCouldTravel) {
  int ways = 0;
  for (Site& site : varied_sites()) {
    const SiteRouter planner = planner_for(site);
    const Vec cell = site.space.cell_m();
    const bool flat = site.space.is_flat();
    if (site.robot.vertical_radius_m) continue;
    const FreeSpace larger = site.space.widened((flat ? 0.4 : 0.9) * std::max(cell.x, cell.y));
    for (int walk = 0; walk < 40; ++walk) {
      const Vec start = site.legal_place();
      Vec at = start;
      for (int step = 0; step < 300; ++step) {
        if (const Vec next = between(at, site.any_place(), 0.1); larger.is_legal(at, next))
          at = next;
      }
      ways += int{!site.space.is_legal(start, at)};
      ASSERT_FALSE(planner.route(start, at).empty());
    }
  }
  EXPECT_GT(ways, 30);
}

TEST(TrueRadius, WhatReachesOnePlaceReachesAllThatThisReaches) {
  // The robot passes each gap only on a line that holds no place of the lattice.
  BitGrid slanting = wall({40, 40, 1}, 19, {{18, 40}});
  slanting |= wall({40, 40, 1}, 23, {{0, 22}});
  const BitGrid gate = wall({20, 14, 3}, 10, {{5, 9}});
  for (Site site : {Site(slanting, {1, 1, 1}, 2.49), Site(gate, {1, 1, 1}, 1.7)}) {
    const bool flat = site.space.is_flat();
    std::vector<Vec> places =
        flat ? Polyline{{13.5, 26, 0.5}, {29.5, 14, 0.5}} : Polyline{{3, 7, 1}, {17, 7, 1}};
    ASSERT_TRUE(site.space.is_legal(places));
    while (places.size() < 14) places.push_back(site.legal_place());
    const SiteRouter router = planner_for(site);
    const auto reaches = [&](Vec a, Vec b) { return !router.route(a, b).empty(); };
    for (const Vec a : places) {
      for (const Vec b : places) {
        EXPECT_EQ(reaches(a, b), reaches(b, a));
        for (const Vec c : std::span(places).first(2))
          EXPECT_TRUE(reaches(a, b) || !reaches(c, a) || !reaches(c, b));
      }
    }
  }
}

TEST(PointWalk, DecidesAsTrueDistancesDo) {
  for (Site& site : varied_sites()) {
    RobotModel model = site.robot;
    model.continuous = true;
    CollisionWorld world(site.map, model, make_cpu_backend(one_thread), one_thread, {});
    const AnyWalk walk = world.walk(one_thread, {});
    const auto on_grid = [&](Vec place) {
      const Point point = site.space.to_world(place);
      return GridPoint::of(point, *site.map.locate(point), site.map.geometry);
    };
    int free = 0;
    for (int i = 0; i < 1500; ++i) {
      const Vec a = site.legal_place();
      const Vec far = site.legal_place();
      const Vec near = between(a, far, 0.25);
      const Vec b = i % 2 == 0 && site.space.is_legal(near) ? near : far;
      const bool hits =
          std::visit([&](const auto& its) { return collides(its, on_grid(a), on_grid(b)); }, walk);
      ASSERT_EQ(hits, !site.space.is_legal(a, b)) << model.robot_radius_m << ' ' << i;
      free += int{!hits};
    }
    EXPECT_GT(free, 100);
    EXPECT_LT(free, 1400);
  }
}

TEST(TrueRadius, ARobotOf42CentimetresPassesADoorOf45OrEven42) {
  for (const int cells : {8, 9, 10}) {
    const Site site(wall({60, 60, 1}, 30, {{20, 20 + cells}}), {0.05, 0.05, 0.05}, 0.21);
    const Polyline line = planner_for(site).route({0.5, 2.5, 0.025}, {2.5, 2.7, 0.025});
    EXPECT_EQ(line.empty(), cells == 8);
    EXPECT_TRUE(site.keeps_the_radius(line));
  }
  const Site tight(wall({60, 60, 1}, 30, {{20, 26}}), {0.07, 0.07, 0.07}, 0.21);
  const Polyline line = planner_for(tight).route({0.5, 3.5, 0.035}, {3.5, 3.7, 0.035});
  EXPECT_FALSE(line.empty());
  EXPECT_TRUE(tight.keeps_the_radius(line));
}

TEST(TrueRadius, GoesRoundAWallByTangentsAndArcs) {
  for (const double radius : {0.0, 0.3, 1.0}) {
    // Both ends lie one radius from the wall, 4 m below its top.
    const Site site(wall({60, 80, 1}, 30, {{50, 80}}), {0.1, 0.1, 0.1}, radius);
    const double gap = std::max(radius, 1e-6);
    const Polyline line = planner_for(site).route({3 - gap, 1, 0.05}, {3.1 + gap, 1, 0.05});
    const double shortest = 2 * 4 + std::numbers::pi * radius + 0.1;
    EXPECT_GT(length_of(line), shortest);
    EXPECT_LT(length_of(line), shortest + 0.2 * radius + 1e-3);
    EXPECT_TRUE(site.keeps_the_radius(line));
  }
}

/// A line is the shortest of its kind if an obstacle holds each turn from the inside.
TEST(Taut, AnyWanderingLineEndsUpHeldAtEveryTurn) {
  for (const Point cell : {Point{1, 1, 1}, Point{0.5, 0.1, 1}}) {
    Site site(scenes::noise({70, 20, 1}, 0.08, 5), cell, 0);
    const Corners corners(site.map.occupied.view());
    for (int i = 0; i < 200; ++i) {
      Polyline line{site.legal_place()};
      while (line.size() < 12) {
        if (const Vec next = site.any_place(); site.space.is_legal(line.back(), next))
          line.push_back(next);
      }
      const Polyline taut = pulled_taut(line, site.space, corners).value();
      ASSERT_TRUE(site.keeps_the_radius(taut)) << i;
      ASSERT_LT(length_of(taut), length_of(line));
      for (std::size_t k = 1; k + 1 < taut.size(); ++k) {
        const Vec inwards = unit(unit(taut[k - 1] - taut[k]) + unit(taut[k + 1] - taut[k]));
        ASSERT_LT(site.distance(taut[k], taut[k] + 0.01 * inwards), 2e-4) << i << ' ' << k;
      }
    }
  }
}

}  // namespace
}  // namespace prm
