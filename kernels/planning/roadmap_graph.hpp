#pragma once

#include "kernels/model/roadmap_data.hpp"
#include "kernels/roadmap/collision_bits.hpp"
#include "kernels/search/search_graph.hpp"

namespace prm {

/// A roadmap's nodes and edges, with its graph where it has one and otherwise with N.
struct RoadmapEdges {
  std::shared_ptr<const RoadmapData> data;
  std::shared_ptr<const CollisionBits> collisions;

  /// The rule that its edges were made by.
  Connect connect() const {
    return data->contents.graph ? data->rules.connect.for_nodes(std::ssize(data->nodes))
                                : Connect{};
  }
};

/// A roadmap as the searches see it: vertex i is node i, and an edge weighs what it costs.
class RoadmapGraph : public SearchGraph {
 public:
  /// `walk` is the robot's, and needed only for ends that are not listed.
  RoadmapGraph(const RoadmapEdges& roadmap, AnyWalk walk, SceneSource scenes, SearchMemory& memory);

  const SearchGraph& reversed() const override {
    return reversed_ ? *reversed_ : static_cast<const SearchGraph&>(*this);
  }
  AnyWalk walk() const override { return walk_; }
  std::optional<NearbyVertices> nearby(const CpuExecutor& /*executor*/) const override {
    return everywhere(enabled_);
  }

 private:
  class Reversed;

  void find_edges(std::int32_t vertex, std::vector<Edge>& edges) const override;
  void find_seen(const GridPoint& from, std::vector<Edge>& edges) const override {
    add_seen(from, enabled_, edges);
  }

  RoadmapEdges roadmap_;
  AnyWalk walk_;
  std::vector<std::int32_t> enabled_;
  std::unique_ptr<SearchGraph> reversed_;  ///< Null unless the roadmap is directed.
};

}  // namespace prm
