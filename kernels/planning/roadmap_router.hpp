#pragma once

#include "kernels/planning/joins.hpp"
#include "kernels/planning/router.hpp"
#include "kernels/search/graph_search.hpp"

namespace prm {

class MapRouter;

/// Plans the cheapest routes along a roadmap's stored edges, and does not shorten them.
class RoadmapRouter : public Router {
 public:
  /// Gives the router through free space, which is needed only to tell why there is no route.
  using OnMap = std::function<const MapRouter&(const Monitor&)>;

  /// The world and the robot are the roadmap's. The threads must outlive the router.
  RoadmapRouter(const RoadmapEdges& roadmap, const std::shared_ptr<CollisionWorld>& world,
                const std::shared_ptr<const Robot>& robot, OnMap on_map,
                std::shared_ptr<SearchMemory> memory, ThreadPool& threads, const Monitor& monitor);

  Route find(const Query& query, const Monitor& monitor) const override;
  FoundRoutes find_all(std::span<const PlacedQuery> queries, const Gpu& gpu,
                       const Monitor& monitor) const override;
  RouteStatus why_no_route(const Query& query, const Monitor& monitor) const override;
  void measure(Places sources, Places targets, const LengthSink& sink, const Gpu& gpu,
               const Monitor& monitor) const override;
  bool follows_roadmap() const override { return true; }
  const GraphSearch& search() const override { return search_; }
  double seconds_saved_by_gpu(Workload work) const override;

  const Joiner& joiner() const;

 private:
  class Legs;
  class EndList;

  /// The nodes between two ends. The list is empty if the ends need no node, or have no route.
  Way way_between(const Join& start, const Join& goal, const Monitor& monitor) const;
  Ways ways_on_gpu(std::span<const PlacedQuery> queries, DeviceRouter& router,
                   const Monitor& monitor) const;

  std::shared_ptr<SearchMemory> memory_;
  ThreadPool& threads_;
  OnMap on_map_;
  std::shared_ptr<const Legs> legs_;
  RoadmapGraph graph_;
  double degree_;
  GraphSearch search_;
};

}  // namespace prm
