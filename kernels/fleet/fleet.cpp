#include "kernels/fleet/fleet.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "kernels/fleet/precedence.hpp"
#include "kernels/fleet/scheduler.hpp"
#include "kernels/fleet/traffic.hpp"
#include "kernels/model/limits.hpp"

namespace prm {
namespace {

/// The least vertical radius, as a share of the radius. A flatter robot counts as that high, so
/// that heights can be scaled.
constexpr double kFlattestRobot = 1e-2;

fleet::Chassis chassis_of(const RoadmapData& roadmap, double speed_m_s) {
  const double radius_m = roadmap.robot.robot_radius_m;
  if (radius_m <= 0) {
    throw Error(Failure::kInput,
                "a fleet's robots need a size, and the roadmap has none; build it with "
                "--robot-radius");
  }
  const double vertical_m =
      std::max(roadmap.robot.vertical_radius_m.value_or(radius_m), kFlattestRobot * radius_m);
  return {radius_m, roadmap.map.extent().nz > 1 ? radius_m / vertical_m : 0, speed_m_s};
}

void require_separate_starts(std::span<const fleet::Errand> errands, const fleet::Chassis& chassis,
                             const fleet::Network& network) {
  fleet::Traffic earlier(chassis, network.places, static_cast<std::int32_t>(errands.size()));
  for (std::int32_t robot = 0; robot < std::ssize(errands); ++robot) {
    const Vec start = errands[robot].start;
    const fleet::Move stay = chassis.move({start, 0}, {start, fleet::kForever});
    const auto refuse_overlap = [&](const fleet::Move& other, std::int32_t first) {
      if (when_near(other, stay.from, chassis.reach_m()).is_empty()) return;
      throw Error(
          Failure::kInput,
          fmt::format("robots {} and {} (counted from 0) overlap at their starts, which are "
                      "{:.3g} m apart; each has a radius of {:g} m, so move one",
                      first, robot, norm(start - errands[first].start), chassis.radius_m));
    };
    earlier.for_each_near(stay.from, stay.from, {0, 0}, refuse_overlap);
    earlier.set(robot, {&stay, 1});
  }
}

}  // namespace

std::vector<Route> plan_fleet(const FleetSite& site, std::span<const Query> tasks, double speed_m_s,
                              double snap_m, const Monitor& monitor) {
  const RoadmapData& roadmap = *site.roadmap.data;
  const fleet::Chassis chassis = chassis_of(roadmap, speed_m_s);
  if (std::ssize(tasks) > limits::kRobots) {
    throw Error(Failure::kLimit, fmt::format("{} robots are past the limit of {}; give fewer tasks",
                                             tasks.size(), limits::kRobots));
  }
  GraphBudget room = site.room;
  room.spend(fleet::Network::kBytesPerNode * roadmap.nodes.size());
  room.require(2.0 * roadmap.edge_count, fleet::Network::kBytesPerArc);
  const fleet::Network network(site.roadmap, speed_m_s, monitor);

  const CpuExecutor executor(site.planner.threads(), monitor);
  std::vector<PlacedQuery> placed(tasks.size());
  std::vector<fleet::Errand> errands(tasks.size());
  const auto place = [&](std::int64_t k) {
    placed[k] = site.planner.place(tasks[k], snap_m, {monitor.cancel});
    const bool is_usable = placed[k].status == RouteStatus::kOk;
    errands[k].start = as_vec(is_usable ? placed[k].start.point : tasks[k].start);
    if (is_usable)
      errands[k].trip.emplace(network, roadmap, site.joiner, placed[k].ends(), speed_m_s);
  };
  executor.for_each(std::ssize(tasks), place, 64);
  require_separate_starts(errands, chassis, network);

  const fleet::Schedule schedule = find_schedule(network, errands, chassis, monitor);
  std::vector<Route> routes = ordered_routes(schedule.timelines, chassis, monitor);
  for (std::size_t k = 0; k < routes.size(); ++k) {
    if (errands[k].trip && routes[k].points.empty()) {
      placed[k].status = schedule.has_way[k]
                             ? RouteStatus::kNoSchedule
                             : site.planner.router().why_no_route(placed[k].ends(), monitor);
    }
    routes[k] = placed[k].answer(std::move(routes[k]));
  }
  return routes;
}

void require_round_robots(const RobotModel& robot) {
  if (!robot.vehicle) return;
  throw Error(Failure::kInput,
              "a fleet's robots are round, and this roadmap is a vehicle's; build one with a "
              "--robot-radius that covers the footprint");
}

}  // namespace prm
