#include <numbers>

#include "kernels/planning/route_shaper.hpp"
#include "kernels/trajectory/polyline.hpp"
#include "kernels/trajectory/timing.hpp"
#include "tests/trajectory/site.hpp"

namespace prm {
namespace {

ThreadPool threads(2);

Vec step_between(Point a, Point b) {
  return {b.x - a.x, b.y - a.y, b.z - a.z};
}

/// Plans the shortest route on a site, and shapes it.
struct Shaping {
  explicit Shaping(const Site& site) : shaper(site.space, threads), planner(site, threads) {}

  Route operator()(Vec start, Vec goal, const RouteStyle& style) const {
    Route route;
    for (const Vec turn : planner.route(start, goal))
      route.points.push_back(shaper.space().to_world(turn));
    if (route.points.empty()) route.status = RouteStatus::kDisconnected;
    route.length_m = length_of(route.points);
    shaper.shape({&route, 1}, style);
    return route;
  }

  RouteShaper shaper;
  SiteRouter planner;
};

double y_where_x_is(double x, const Route& route) {
  const auto before = std::ranges::adjacent_find(
      route.points, [x](Point a, Point b) { return a.x <= x && b.x > x; });
  return std::lerp(before->y, before[1].y, (x - before->x) / (before[1].x - before->x));
}

/// The highest speed and acceleration that differences of the points show, from rest to rest.
std::pair<double, double> peaks(std::span<const Point> points, std::span<const double> times) {
  double speed = 0;
  double acceleration = 0;
  Vec velocity;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const std::size_t next = std::min(i + 1, points.size() - 1);
    const Vec onwards =
        next > i ? (1 / (times[next] - times[i])) * step_between(points[i], points[next]) : Vec{};
    speed = std::max(speed, norm(onwards));
    acceleration = std::max(
        acceleration, 2 * norm(onwards - velocity) / (times[next] - times[i > 0 ? i - 1 : 0]));
    velocity = onwards;
  }
  return {speed, acceleration};
}

TEST(Shaping, EveryStyleKeepsTheRadiusTheEndsAndItsLimits) {
  const RouteStyle styles[] = {
      {.clearance_m = 0.2},
      {.smooth = true},
      {.clearance_m = 0.1, .step_m = 0.2, .speed_m_s = 1.5, .acceleration_m_s2 = 0.8}};
  int routes = 0;
  int queries = 0;
  for (Site& site : varied_sites()) {
    const Shaping shaped(site);
    for (int i = 0; i < 18; ++i) {
      SCOPED_TRACE(testing::Message()
                   << site.map.geometry.resolution() << site.robot.robot_radius_m << ' ' << i);
      const RouteStyle& style = styles[i % 3];
      const Vec start = site.legal_place();
      const Vec goal = site.legal_place();
      const Route route = shaped(start, goal, style);
      ++queries;
      if (route.status != RouteStatus::kOk) continue;
      ++routes;
      const Polyline line = site.space.from_world(route.points);
      ASSERT_EQ(route.points.front(), site.space.to_world(start));
      ASSERT_EQ(route.points.back(), site.space.to_world(goal));
      ASSERT_TRUE(site.keeps_the_radius(line));
      ASSERT_EQ(site.space.check(route.points).fault, PathCheck::Fault::kNone);
      ASSERT_NEAR(route.length_m, length_of(line), 1e-9);
      if (!site.robot.vertical_radius_m) {
        ASSERT_NEAR(*route.clearance_m, site.distance(line), 1e-9);
      }
      if (!style.is_smooth()) continue;
      ASSERT_EQ(route.headings_rad.size(), line.size());
      for (std::size_t k = 1; k < line.size(); ++k) {
        ASSERT_LE(norm(line[k] - line[k - 1]), style.step_m.value_or(site.space.finest_m()));
        // A gap that the robot fits exactly may leave a corner.
        if (k > 1 && site.space.is_legal(line[k - 1], line[k - 1], 0.005)) {
          ASSERT_LT(norm(unit(line[k] - line[k - 1]) - unit(line[k - 1] - line[k - 2])), 0.25) << k;
        }
      }
      if (!style.is_timed()) continue;
      const auto [speed, acceleration] = peaks(route.points, route.times_s);
      ASSERT_LE(speed, *style.speed_m_s);
      ASSERT_LE(acceleration, *style.acceleration_m_s2);
    }
  }
  // Only the widest robots find the scattered obstacles in their way.
  EXPECT_GT(routes, 0.8 * queries);
}

TEST(Clearance, IsKeptWhereThereIsRoom) {
  for (const int layers : {1, 6}) {
    const Site site(wall({100, 100, layers}, 50, {{50, 100}}), {0.1, 0.1, 0.1}, 0.3);
    const Shaping shaped(site);
    const Route plain = shaped({1, 1, 0.05}, {9, 1, 0.05}, {.clearance_m = 0});
    EXPECT_LT(*plain.clearance_m, 0.4);
    for (const bool smooth : {false, true}) {
      const Route roomy =
          shaped({1, 1, 0.05}, {9, 1, 0.05}, {.clearance_m = 0.3, .smooth = smooth});
      EXPECT_GE(*roomy.clearance_m, 0.6);
      EXPECT_LT(roomy.length_m, 1.06 * plain.length_m);
    }
  }
}

TEST(Clearance, ANarrowDoorIsPassedInTheMiddle) {
  for (const int cells : {13, 16, 20}) {
    const Site site(wall({160, 160, 1}, 80, {{40, 40 + cells}}), {0.05, 0.05, 0.05}, 0.3);
    const Shaping shaped(site);
    for (const bool smooth : {false, true}) {
      for (const double goal_y : {0.7, 2.5, 7.0}) {
        const Route route =
            shaped({3, 7, 0.025}, {5, goal_y, 0.025}, {.clearance_m = 0.3, .smooth = smooth});
        EXPECT_NEAR(y_where_x_is(4.025, route), 2 + cells * 0.025, 0.025) << cells << ' ' << goal_y;
      }
    }
  }
}

TEST(Clearance, AWideDoorIsWorthAShortDetourButNotALongOne) {
  for (const auto& [wide, taken] : {std::pair{30, true}, {250, false}}) {
    const Site site(wall({80, 300, 1}, 40, {{10, 17}, {wide, wide + 20}}), {0.1, 0.1, 0.1}, 0.3);
    const Route route = Shaping(site)({1, 1.35, 0.05}, {7, 1.35, 0.05}, {.clearance_m = 0.3});
    EXPECT_EQ(y_where_x_is(4.05, route) > 2, taken);
  }
}

/// The sum of the changes of direction along a line, and the largest of them, in radians.
std::pair<double, double> turning_of(std::span<const Point> points) {
  double sum = 0;
  double sharpest = 0;
  for (std::size_t i = 2; i < points.size(); ++i) {
    const Vec in = step_between(points[i - 2], points[i - 1]);
    const Vec out = step_between(points[i - 1], points[i]);
    const double turn = std::atan2(norm(cross(in, out)), dot(in, out));
    sum += turn;
    sharpest = std::max(sharpest, turn);
  }
  return {sum, sharpest};
}

TEST(Clearance, DoesNotSwerveForEverySpeckOfClutter) {
  Site site(scenes::noise({120, 30, 30}, 0.002, 1), {0.1, 0.1, 0.1}, 0.2);
  const Shaping shaped(site);
  double close = 0;
  double roomy = 0;
  for (int i = 0; i < 20; ++i) {
    const Vec start = site.legal_place();
    const Vec goal = site.legal_place();
    close += turning_of(shaped(start, goal, {.smooth = true}).points).first;
    roomy += turning_of(shaped(start, goal, {.clearance_m = 0.3, .smooth = true}).points).first;
  }
  EXPECT_GT(close, 1);
  EXPECT_LT(roomy / 20, std::numbers::pi) << "radians for each route";
}

TEST(Clearance, IsKeptAlongAWallBetweenTwoEndsAtIt) {
  for (const int layers : {1, 20}) {
    const Site site(wall({40, 60, layers}, 0, {}), {0.1, 0.1, 0.1}, 0.3);
    const double z = 0.05 * layers;
    const Route route = Shaping(site)({0.4, 1, z}, {0.4, 5, z}, {.clearance_m = 0.3});
    EXPECT_GE(std::ranges::max(route.points, {}, &Point::x).x, 0.7) << layers;
  }
}

TEST(Shaping, ATourHasNoCornerAtItsStopsEvenWhereItDoublesBack) {
  const RouteStyle style{.clearance_m = 0.2, .speed_m_s = 1, .acceleration_m_s2 = 1};
  for (const int layers : {1, 9}) {
    const Site site(wall({100, 80, layers}, 50, {{30, 50}}), {0.1, 0.1, 0.1}, 0.3);
    const Shaping shaped(site);
    const double z = 0.05 * layers;
    const Polyline stops{{2, 2, z}, {2, 6, z}, {2, 3, z}, {8, 1, z}, {5.6, 7, z}, {2, 2, z}};
    std::vector<Route> legs;
    for (std::size_t i = 1; i < stops.size(); ++i)
      legs.push_back(shaped(stops[i - 1], stops[i], style));
    shaped.shaper.round_joints(legs, style);
    Route tour = legs[0];
    for (std::size_t i = 1; i <= legs.size(); ++i) {
      EXPECT_EQ(tour.points.back(), site.space.to_world(stops[i]));
      tour.append(legs[i % legs.size()]);
    }
    EXPECT_LT(turning_of(tour.points).second, 0.2) << layers;
    EXPECT_GT(site.distance(site.space.from_world(tour.points)), 0.49);
    const auto [speed, acceleration] = peaks(tour.points, tour.times_s);
    EXPECT_LE(speed, 1);
    EXPECT_LE(acceleration, 1);
  }
}

TEST(OnTheRoadmap, OnlyTheCornersAreRoundedAndTheSpeedLimitsHold) {
  const Site site(BitGrid({100, 100, 1}), {0.1, 0.1, 0.1}, 0.3);
  const Polyline edges{{1, 1, 0.05}, {9, 1, 0.05}, {9, 1, 0.05}, {9, 9, 0.05}, {1, 9, 0.05}};
  Route route{.cost = 48, .speed_limits = {0, 0, 25, 0}};
  for (const Vec node : edges) route.points.push_back(site.space.to_world(node));
  RouteShaper(site.space, threads).shape({&route, 1}, {.speed_m_s = 2, .acceleration_m_s2 = 5});

  EXPECT_EQ(route.cost, 48);
  EXPECT_NEAR(route.length_m, 23.7, 0.1);
  EXPECT_LT(turning_of(route.points).second, 0.11);
  ASSERT_EQ(route.speed_limits.size() + 1, route.points.size());
  double fastest = 0;
  for (std::size_t i = 1; i < route.points.size(); ++i) {
    const Vec step = step_between(route.points[i - 1], route.points[i]);
    const Vec middle = site.space.from_world(route.points[i]) - 0.5 * step;
    const double from_slow_edge = 9 - middle.x;
    const double from_others = std::min(middle.y - 1, 9 - middle.y);
    EXPECT_LT(std::min(from_slow_edge, from_others), 0.15);
    EXPECT_EQ(route.speed_limits[i - 1], from_slow_edge < from_others ? 25 : 0);
    const double speed = norm(step) / (route.times_s[i] - route.times_s[i - 1]);
    EXPECT_LE(speed, from_slow_edge < from_others ? 0.5 : 2);
    fastest = std::max(fastest, speed);
  }
  EXPECT_GT(fastest, 1.99);
}

TEST(OnTheRoadmap, ATourKeepsALimitForEachSegment) {
  Route tour{.points = {{0, 0, 0}, {1, 0, 0}}};
  tour.append({.points = {{1, 0, 0}, {2, 0, 0}, {3, 0, 0}}, .speed_limits = {30, 40}});
  tour.append({.points = {{3, 0, 0}, {4, 0, 0}}});
  EXPECT_EQ(tour.speed_limits, (std::vector<float>{0, 30, 40, 0}));
}

TEST(Shaping, CopesWithNoWayToGoNoObstacleAndAbsurdWishes) {
  const Site empty(BitGrid({30, 30, 1}), {1, 1, 1}, 0.5);
  const Shaping in_the_open(empty);
  const RouteStyle timed{.clearance_m = 1e300, .speed_m_s = 1, .acceleration_m_s2 = 1};
  const Route still = in_the_open({3, 3, 0.5}, {3, 3, 0.5}, timed);
  EXPECT_EQ(still.times_s.back(), 0);
  const Route straight = in_the_open({3, 3, 0.5}, {23, 3, 0.5}, timed);
  EXPECT_NEAR(straight.length_m, 20, 1e-9);
  EXPECT_TRUE(std::isinf(*straight.clearance_m));
  EXPECT_THROW(in_the_open({3, 3, 0.5}, {23, 3, 0.5}, {.step_m = 1e-9}), Error);
  const Site door(wall({30, 30, 1}, 15, {{10, 14}}), {1, 1, 1}, 0.5);
  EXPECT_GT(*Shaping(door)({3, 3, 0.5}, {23, 3, 0.5}, timed).clearance_m, 1.8);
}

TEST(Timing, AStraightLineTakesWhatItsLimitsAllowAtAnyStep) {
  for (const int steps : {1, 2, 10, 1000}) {
    std::vector<Point> line;
    for (int i = 0; i <= steps; ++i) line.push_back({6.0 * i / steps, 8.0 * i / steps, 0});
    // 10 m at 2 m/s, and 4 s lost to speeding up and slowing down; or never at full speed.
    EXPECT_NEAR(times_along(line, 2, 0.5).back(), 9, 0.1) << steps;
    EXPECT_NEAR(times_along(line, 100, 0.4).back(), 10, 0.1) << steps;
  }
}

TEST(Timing, ACircleIsDrivenAtTheSpeedThatTurningAllows) {
  std::vector<Point> laps;
  for (int i = 0; i <= 1000; ++i)
    laps.push_back({2 * std::cos(i / 20.0), 2 * std::sin(i / 20.0), 0});
  const std::vector<double> times = times_along(laps, 10, 0.5);
  EXPECT_NEAR(times[600] - times[400], 20 / std::sqrt(0.5 * 2), 0.1);
  EXPECT_LE(peaks(laps, times).second, 0.5);
  const std::vector<double> headings = headings_along(laps);
  for (int i = 1; i < 1000; ++i) {
    ASSERT_NEAR(headings[i], std::atan2(laps[i].x, -laps[i].y), 1e-9);
  }
}

TEST(Timing, AClimbKeepsItsHeading) {
  const std::vector<Point> line{{0, 0, 0}, {0, 0, 1}, {0, 1, 1}, {0, 1, 2}, {0, 1, 3}};
  EXPECT_EQ(headings_along(line), std::vector(5, std::numbers::pi / 2));
}

}  // namespace
}  // namespace prm
