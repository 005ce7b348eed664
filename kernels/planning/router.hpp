#pragma once

#include <memory>
#include <optional>
#include <span>

#include "kernels/planning/routes.hpp"
#include "kernels/search/search_options.hpp"

namespace prm {

class Backend;
class GraphSearch;

/// The interface for finding routes between valid places of a robot, either through free space or
/// along a roadmap. A route that it does not find has no points, and may tell why by its status.
/// Any number of threads may use it at once, but only one with a GPU.
class Router {
 public:
  using Gpu = std::shared_ptr<Backend>;
  /// The rows or the columns of a matrix; nullopt stands for a point that is not usable.
  using Places = std::span<const std::optional<Point>>;

  virtual ~Router() = default;

  virtual Route find(const Query& query, const Monitor& monitor) const = 0;
  /// Searches for the queries whose status is kOk, on all threads and on the GPU if one is given.
  virtual FoundRoutes find_all(std::span<const PlacedQuery> queries, const Gpu& gpu,
                               const Monitor& monitor) const = 0;
  virtual RouteStatus why_no_route(const Query& query, const Monitor& monitor) const = 0;
  /// Computes what each route from a source to a target costs, which is its length unless edges
  /// have costs.
  virtual void measure(Places sources, Places targets, const LengthSink& sink, const Gpu& gpu,
                       const Monitor& monitor) const = 0;

  virtual bool follows_roadmap() const = 0;
  virtual const GraphSearch& search() const = 0;
  /// Estimates the time that a GPU would save on this work, counting its preparation but not CUDA's
  /// start.
  virtual double seconds_saved_by_gpu(Workload work) const = 0;
};

}  // namespace prm
