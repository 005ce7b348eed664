#include "app/pipeline/explain.hpp"

#include <fmt/core.h>

namespace prm {
namespace {

std::string blocked_end(std::string_view end, Blocker blocker) {
  const std::string_view why =
      blocker == Blocker::kZone ? "in a keep-out zone; choose another point"
      : blocker == Blocker::kAltitude
          ? "outside --altitude, or in a cell whose centre does; choose another height"
      : blocker == Blocker::kAboveGround
          ? "outside --above-ground, or in a cell that reaches outside it; choose another height"
      : blocker == Blocker::kUnknown ? "in unknown space; build with --unknown free"
      : blocker == Blocker::kMargin  ? "in the robot's margin around an obstacle; build with a "
                                       "smaller --robot-radius"
                                     : "in an obstacle; choose another point";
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
    default:
      return "no route exists: the start and the goal lie in separate regions of free space";
  }
}

}  // namespace

std::string explain(const Route& route) {
  return cause_of(route) + (route.blames_rounding ? fmt::format("; {}", kRoundingAdvice) : "");
}

}  // namespace prm
