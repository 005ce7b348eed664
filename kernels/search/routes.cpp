#include "kernels/search/routes.hpp"

#include <limits>

namespace prm {

Routes::Routes(const Geometry& geometry, HostBuffer<PlacedQuery> queries, Paths paths,
               const CpuExecutor& executor)
    : geometry_(geometry),
      queries_(std::move(queries)),
      paths_(std::move(paths)),
      lengths_m_(queries_.size()) {
  executor.for_each(size(), [this](std::int64_t index) {
    double length_m = 0;
    std::optional<Point> last;
    for_each_point(index, [&](Point point) {
      if (last) length_m += distance(*last, point);
      last = point;
    });
    lengths_m_.data()[index] = last ? length_m : std::numeric_limits<double>::infinity();
  });
}

Routes::Routes(std::vector<Route> whole)
    : whole_(std::move(whole)), lengths_m_(std::ssize(whole_)) {
  std::ranges::transform(whole_, lengths_m_.data(), [](const Route& route) {
    return route.status == RouteStatus::kOk ? route.length_m
                                            : std::numeric_limits<double>::infinity();
  });
}

RouteStatus Routes::status(std::int64_t index) const {
  if (!whole_.empty()) return whole_[index].status;
  const RouteStatus of_ends = queries_.data()[index].status;
  const bool apart = of_ends == RouteStatus::kOk && paths_.views.data()[index].size == 0;
  return apart ? RouteStatus::kDisconnected : of_ends;
}

Route Routes::operator[](std::int64_t index) const {
  if (!whole_.empty()) return whole_[index];
  const Paths::View path = paths_.views.data()[index];
  return queries_.data()[index].route(path.cells(), path.on_grid, geometry_);
}

}  // namespace prm
