#pragma once

#include "kernels/planning/router.hpp"
#include "kernels/search/graph_search.hpp"
#include "kernels/vehicle/drive.hpp"
#include "kernels/vehicle/pose_graph.hpp"
#include "kernels/vehicle/separation.hpp"

namespace prm {

/// A vehicle's routes. On the map, both ends find their ways onto the graph of poses, and the
/// cheapest way through it is then improved; where the graph has none, the ends' trees grow on
/// until they meet or are proved apart. On the roadmap it takes stored edges only, and improves
/// nothing.
class VehicleRouter : public Router {
 public:
  /// Gives the router on the map, which tells why the roadmap has no route.
  using OnMap = std::function<const Router&(const Monitor&)>;

  /// It routes on the roadmap if it is given `on_map`. The threads must outlive the router.
  VehicleRouter(const RoadmapEdges& roadmap, std::shared_ptr<const VehicleSpace> space,
                OnMap on_map, std::shared_ptr<SearchMemory> memory, ThreadPool& threads,
                const Monitor& monitor);

  Route find(const Query& query, const Monitor& monitor) const override;
  FoundRoutes find_all(std::span<const PlacedQuery> queries, const Gpu& gpu,
                       const Monitor& monitor) const override;
  /// It has always told the status already.
  RouteStatus why_no_route(const Query& /*query*/, const Monitor& /*monitor*/) const override {
    return RouteStatus::kNotFound;
  }
  /// It plans each pair.
  void measure(Places sources, Places targets, const LengthConsumer& consumer, const Gpu& gpu,
               const Monitor& monitor) const override;
  bool follows_roadmap() const override { return on_map_ != nullptr; }
  const GraphSearch& search() const override { return search_; }
  double seconds_saved_by_gpu(Workload /*work*/) const override { return 0; }

 private:
  /// Has a drive or else a status, but no points yet.
  Route untraced(const Query& query, const Monitor& monitor) const;
  Route on_map(const Query& query, const Monitor& monitor) const;
  Route on_roadmap(const Query& query, const Monitor& monitor) const;

  std::shared_ptr<const VehicleSpace> space_;
  OnMap on_map_;
  std::shared_ptr<SearchMemory> memory_;
  ThreadPool& threads_;
  CoreRegions regions_;
  std::unique_ptr<const PoseGraph> graph_;
  GraphSearch search_;
};

/// Gives a vehicle's planned route the clearance, the step and the times that the style asks for.
void shape_drive(Route& route, const VehicleSpace& space, const RouteStyle& style,
                 const Monitor& monitor);

}  // namespace prm
