#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <span>

#include "kernels/base/thread_pool.hpp"
#include "kernels/collision/free_space.hpp"
#include "kernels/model/route.hpp"
#include "kernels/search/search_options.hpp"

namespace prm {

class MapRouter;

/// Gives planned routes their clearance, curves and times. A result depends on nothing but the
/// route and the style, to the bit. Safe on any thread; the threads must outlive it.
class RouteShaper {
 public:
  /// The options are those of the routers that look for wider ways.
  RouteShaper(FreeSpace space, ThreadPool& threads, SearchOptions options = {})
      : space_(std::move(space)), threads_(threads), options_(std::move(options)) {}

  const FreeSpace& space() const { return space_; }

  /// Keeps each route's ends and status, and the robot's radius all along it. Throws kLimit if a
  /// curve would have too many points. A route on the roadmap only has its corners rounded.
  void shape(std::span<Route> routes, const RouteStyle& style, const Monitor& monitor = {}) const;
  /// Takes the corner out of each joint between shaped routes that follow one another, if they are
  /// smooth and not on the roadmap. The last may lead back to the first.
  void round_joints(std::span<Route> legs, const RouteStyle& style,
                    const Monitor& monitor = {}) const;

 private:
  void shape_one(Route& route, const RouteStyle& style, const Monitor& monitor) const;
  Polyline through_free_space(const Route& route, const RouteStyle& style,
                              const Monitor& monitor) const;
  /// Also gives the route the speed limits of the new points.
  Polyline along_roadmap(Route& route, const RouteStyle& style) const;
  /// Gives the route the points of `line`, if it has any, then its clearance, and the headings and
  /// times if the style asks for them.
  void finish(Route& route, const Polyline& line, const RouteStyle& style) const;
  /// The router for a robot that is `extra_m` larger. Most routes need none, so it is made on first
  /// use.
  std::shared_ptr<const MapRouter> wide_planner(double extra_m, const Monitor& monitor) const;

  FreeSpace space_;
  ThreadPool& threads_;
  SearchOptions options_;
  mutable std::mutex mutex_;
  mutable std::deque<std::pair<double, std::shared_ptr<const MapRouter>>> wide_planners_;
};

}  // namespace prm
