#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "app/pipeline/roadmap.hpp"

namespace prm {

/// Why there is no route, and the way out. The robots of a fleet may not leave the roadmap.
std::string explain(const Route& route, bool may_leave_roadmap = true);

/// Tells whether a roadmap's unknown cells are all that separates two points, by planning again
/// with them free. That map is made when it is first needed. Safe on any thread.
class UnknownSpace {
 public:
  explicit UnknownSpace(Roadmap roadmap) : roadmap_(std::move(roadmap)) {}

  /// Gives each disconnected route that they alone cut off the blocker kUnknown. A route stays as
  /// it is if there is no memory to find out.
  void blame(std::span<Route> routes, std::span<const Query> queries, double snap_m,
             const Monitor& monitor);

 private:
  /// Null if no unknown cell is blocked.
  const Roadmap* freed(const Monitor& monitor);

  Roadmap roadmap_;
  std::mutex mutex_;
  bool has_looked_ = false;
  std::optional<Roadmap> freed_;
};

/// Warns of each stop that only unknown space keeps off the tour.
void warn_of_unknown_space(const Roadmap& roadmap, std::span<const Point> stops,
                           std::span<const std::int32_t> tour, double snap_m,
                           const Monitor& monitor);

}  // namespace prm
