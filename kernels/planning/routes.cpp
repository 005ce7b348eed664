#include "kernels/planning/routes.hpp"

#include <limits>

namespace prm {
namespace {

double length_or_infinity(const Route& route) {
  return route.status == RouteStatus::kOk ? route.length_m
                                          : std::numeric_limits<double>::infinity();
}

}  // namespace

Route PlacedQuery::answer(Route found) const {
  found.status = status;
  found.blocker = blocker;
  found.start_snap_m = start.snap_m;
  found.goal_snap_m = goal.snap_m;
  found.blames_rounding =
      rounds_radius && (status == RouteStatus::kDisconnected || blocker == Blocker::kMargin);
  return found;
}

Routes::Routes(HostBuffer<PlacedQuery> queries, FoundRoutes found,
               const std::function<RouteStatus(const Query&)>& why_no_route,
               const CpuExecutor& executor)
    : whole_(found.is_quick ? 0 : queries.size()), lengths_m_(queries.size()) {
  const auto trace = [&](std::int64_t index) {
    PlacedQuery& query = queries.data()[index];
    Route route = query.status == RouteStatus::kOk ? found.trace(index, query.ends()) : Route();
    if (query.status == RouteStatus::kOk) query.status = route.status;
    if (query.status == RouteStatus::kOk && route.points.empty())
      query.status = why_no_route(query.ends());
    route.status = query.status;
    lengths_m_.data()[index] = length_or_infinity(route);
    if (!found.is_quick) whole_[index] = query.answer(std::move(route));
  };
  executor.for_each(size(), trace, found.is_quick ? 4 : 256);
  if (!found.is_quick) return;
  queries_ = std::move(queries);
  found_ = std::move(found);
}

Routes::Routes(std::vector<Route> whole)
    : whole_(std::move(whole)), lengths_m_(std::ssize(whole_)) {
  std::ranges::transform(whole_, lengths_m_.data(), length_or_infinity);
}

Route Routes::operator[](std::int64_t index) const {
  if (!whole_.empty()) return whole_[index];
  const PlacedQuery& query = queries_.data()[index];
  return query.answer(query.status == RouteStatus::kOk ? found_.trace(index, query.ends())
                                                       : Route());
}

}  // namespace prm
