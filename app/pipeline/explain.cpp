#include "app/pipeline/explain.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/pipeline/update.hpp"
#include "kernels/update/map_change.hpp"

namespace prm {
namespace {

constexpr std::string_view kFreeTheUnknown = "if it is safe to enter, build with --unknown free";

std::string blocked_end(std::string_view end, Blocker blocker) {
  const std::string_view why =
      blocker == Blocker::kZone ? "in a keep-out zone; choose another point"
      : blocker == Blocker::kAltitude
          ? "outside --altitude, or in a cell whose centre does; choose another height"
      : blocker == Blocker::kAboveGround
          ? "outside --above-ground, or in a cell that reaches outside it; choose another height"
      : blocker == Blocker::kUnknown ? "in unknown space; build with --unknown free"
      : blocker == Blocker::kMargin
          ? "in the robot's margin around an obstacle or at the map's side; build with a smaller "
            "--robot-radius (at a side, with --border open)"
          : "in an obstacle; choose another point";
  if (blocker == Blocker::kFootprint) {
    return fmt::format(
        "at the {}, the footprint with its padding touches an obstacle, unknown space, a zone or "
        "the map's side; "
        "move or turn it",
        end);
  }
  return fmt::format("the {} lies {}, or move it to a free cell with --snap METRES", end, why);
}

std::string cause_of(const Route& route) {
  switch (route.status) {
    case RouteStatus::kStartBlocked:
      return blocked_end("start", route.blocker);
    case RouteStatus::kGoalBlocked:
      return blocked_end("goal", route.blocker);
    case RouteStatus::kStartOutside:
      return "the start lies outside the map; `prm info` shows its origin and size";
    case RouteStatus::kGoalOutside:
      return "the goal lies outside the map; `prm info` shows its origin and size";
    case RouteStatus::kNoRoadmapRoute:
      return "the map has a route, but the roadmap's edges do not lead from the start to the goal; "
             "give it more nodes or edges, or check those that are closed or run one way";
    case RouteStatus::kNotFound:
      return "the search gave up, and could not prove that no route exists; give the start and the "
             "goal more room, or build with more --nodes and without --forward-only";
    case RouteStatus::kNoSchedule:
      return "the robot has a route, but none was found among the others, so it stays at its "
             "start; see whether a robot without a route stands on its way, keep goals two radii "
             "apart, and starts and goals out of narrow ways";
    default:
      return "no route exists: the start and the goal lie in separate regions of free space";
  }
}

}  // namespace

std::string explain(const Route& route, bool may_leave_roadmap) {
  if (route.status == RouteStatus::kDisconnected && route.blocker == Blocker::kUnknown) {
    return fmt::format("no route exists: only unknown space separates the start and the goal; {}",
                       kFreeTheUnknown);
  }
  if (route.status == RouteStatus::kNoRoadmapRoute && may_leave_roadmap)
    return cause_of(route) + ", or plan with --on map";
  return cause_of(route) + (route.blames_rounding ? fmt::format("; {}", kRoundingAdvice) : "");
}

const Roadmap* UnknownSpace::freed(const Monitor& monitor) {
  const std::scoped_lock lock(mutex_);
  if (!has_looked_ && !roadmap_->robot.unknown_is_free && roadmap_->map.unknown.count() > 0) {
    const auto map = std::make_shared<Map>(roadmap_->map);
    map->unknown = BitGrid(map->extent());
    try {
      freed_ = roadmap_.update({.map = map}, monitor, Roadmap::KeepNodes::kNo).roadmap;
    } catch (const MemoryShortage&) {
      freed_.reset();
    }
  }
  has_looked_ = true;
  return freed_ ? &*freed_ : nullptr;
}

void UnknownSpace::blame(std::span<Route> routes, std::span<const Query> queries, double snap_m,
                         const Monitor& monitor) {
  std::vector<std::size_t> cut_off;
  for (std::size_t i = 0; i < routes.size(); ++i) {
    if (routes[i].status == RouteStatus::kDisconnected) cut_off.push_back(i);
  }
  if (cut_off.empty()) return;
  const Monitor silent{monitor.cancel};
  const Roadmap* other = freed(silent);
  if (other == nullptr) return;
  const auto blame_one = [&](std::int64_t k, int /*worker*/) {
    const std::size_t i = cut_off[k];
    if (other->plan(queries[i], snap_m, silent).status == RouteStatus::kOk)
      routes[i].blocker = Blocker::kUnknown;
  };
  try {
    other->context().threads().for_each(std::ssize(cut_off), blame_one);
  } catch (const MemoryShortage&) {
    return;
  }
}

void warn_of_unknown_space(const Roadmap& roadmap, std::span<const Point> stops,
                           std::span<const std::int32_t> tour, double snap_m,
                           const Monitor& monitor) {
  UnknownSpace unknown(roadmap);
  for (std::int32_t stop = 0; stop < std::ssize(stops) && !tour.empty(); ++stop) {
    if (std::ranges::count(tour, stop) > 0) continue;
    const Query query{stops[tour.front()], stops[stop]};
    Route route = roadmap.plan(query, snap_m, monitor);
    if (route.status != RouteStatus::kDisconnected) continue;
    unknown.blame({&route, 1}, {&query, 1}, snap_m, monitor);
    if (route.blocker != Blocker::kUnknown) continue;
    monitor.warn(
        fmt::format("only unknown space keeps the tour from ({:.12g}, {:.12g}, {:.12g}); {}",
                    query.goal.x, query.goal.y, query.goal.z, kFreeTheUnknown));
  }
}

}  // namespace prm
