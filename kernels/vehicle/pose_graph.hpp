#pragma once

#include "kernels/planning/roadmap_graph.hpp"
#include "kernels/vehicle/drive.hpp"
#include "kernels/vehicle/pose_index.hpp"

namespace prm {

/// A vehicle's roadmap as a SearchGraph, whose vertex i is node i. Each free pair of N gives a
/// forward edge and, if the vehicle may reverse, an edge back along the same path. For routes on
/// the map, the poses of passage_poses() are further vertices, each linked with its nearest
/// neighbours. Without N, the nodes are linked in that way too.
class PoseGraph : public SearchGraph {
 public:
  /// The space and the memory must outlive the graph.
  static std::unique_ptr<const PoseGraph> make(const RoadmapEdges& roadmap,
                                               const VehicleSpace& space, On on,
                                               SearchMemory& memory, const CpuExecutor& executor);

  const PoseIndex& poses() const;
  bool is_usable(std::int32_t vertex) const { return vertices()[vertex].reach != 0; }
  /// The drive along the edges between these vertices. Throws kLimit if `way` is empty, which is
  /// how a search reports a route too costly for a Weight.
  Drive drive_along(std::span<const std::int32_t> way) const;
  Weight weight_of(double cost) const;

  const SearchGraph& reversed() const override {
    return forward_ != nullptr ? *forward_ : *reversed_;
  }
  AnyWalk walk() const override { return {}; }
  std::optional<NearbyVertices> nearby(const CpuExecutor& /*executor*/) const override {
    return everywhere({});
  }

 private:
  struct Parts;

  PoseGraph(const std::shared_ptr<const Parts>& parts, const PoseGraph* forward,
            SearchMemory& memory);

  void find_edges(std::int32_t vertex, std::vector<Edge>& edges) const override;
  void find_seen(const GridPoint& /*from*/, std::vector<Edge>& /*edges*/) const override {}

  std::shared_ptr<const Parts> parts_;
  /// The forward graph owns the reversed one, which points back to it. The other member is null.
  const PoseGraph* forward_;
  std::unique_ptr<const PoseGraph> reversed_;
};

/// The roadmap's nodes as x, y and yaw in the world.
std::vector<Point> places_of_nodes(const RoadmapData& roadmap);

}  // namespace prm
