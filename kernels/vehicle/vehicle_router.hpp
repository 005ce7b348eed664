#pragma once

#include "kernels/planning/router.hpp"
#include "kernels/search/graph_search.hpp"
#include "kernels/vehicle/core_regions.hpp"
#include "kernels/vehicle/drive.hpp"
#include "kernels/vehicle/pose_graph.hpp"

namespace prm {

/// Plans a vehicle's routes. On the map, an Explorer connects each end to the pose graph, and the
/// cheapest path through the graph is then improved. If the graph has no path, the explorers' trees
/// grow until they meet, the ends are proved disconnected, or the search gives up. On the roadmap,
/// a route takes stored edges only and is not improved.
class VehicleRouter : public Router {
 public:
  /// Gives the router on the map, which tells why the roadmap has no route.
  using OnMap = std::function<const Router&(const Monitor&)>;

  /// The router follows the roadmap if `on_map` is given, and otherwise plans on the map. The
  /// threads must outlive it.
  VehicleRouter(const RoadmapEdges& roadmap, std::shared_ptr<const VehicleSpace> space,
                OnMap on_map, std::shared_ptr<SearchMemory> memory, ThreadPool& threads,
                const Monitor& monitor);

  Route find(const Query& query, const Monitor& monitor) const override;
  FoundRoutes find_all(std::span<const PlacedQuery> queries, const Gpu& gpu,
                       const Monitor& monitor) const override;
  /// This is only a fallback, since find() and find_all() give every failed route its status.
  RouteStatus why_no_route(const Query& /*query*/, const Monitor& /*monitor*/) const override {
    return RouteStatus::kNotFound;
  }
  /// Fills the matrix by planning a route for each pair.
  void measure(Places sources, Places targets, const LengthSink& sink, const Gpu& gpu,
               const Monitor& monitor) const override;
  bool follows_roadmap() const override { return on_map_ != nullptr; }
  const GraphSearch& search() const override { return search_; }
  double seconds_saved_by_gpu(Workload /*work*/) const override { return 0; }

 private:
  /// Plans a route that has either a drive or a failure status, but no points yet.
  Route untraced(const Query& query, const Monitor& monitor) const;
  Route on_map(const Query& query, const Monitor& monitor) const;
  Route on_roadmap(const Query& query, const Monitor& monitor) const;

  std::shared_ptr<const VehicleSpace> space_;
  OnMap on_map_;
  std::shared_ptr<SearchMemory> memory_;
  ThreadPool& threads_;
  std::unique_ptr<const CoreRegions> regions_;  ///< Only for routes on the map.
  std::unique_ptr<const PoseGraph> graph_;
  GraphSearch search_;
};

/// Gives a vehicle's planned route the clearance, the step and the times that the style asks for.
void shape_drive(Route& route, const VehicleSpace& space, const RouteStyle& style,
                 const Monitor& monitor);

}  // namespace prm
