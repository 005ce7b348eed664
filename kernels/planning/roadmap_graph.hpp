#pragma once

#include "kernels/base/bits.hpp"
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

/// Calls `visit(to, entry)` for each edge that leaves a node. An edge of N has the entry -1.
template <class Visit>
void for_each_edge_from(const RoadmapEdges& roadmap, std::int32_t node, Visit visit) {
  if (const Graph& graph = roadmap.data->graph; roadmap.data->contents.graph) {
    for (std::int64_t entry = graph.indptr[node]; entry < graph.indptr[node + 1]; ++entry)
      visit(graph.indices[entry], entry);
    return;
  }
  const std::span<const std::uint8_t> row = roadmap.collisions->row(node);
  for (std::int32_t byte = 0; byte < std::ssize(row); ++byte) {
    for_each_bit(static_cast<std::uint8_t>(~row[byte]), [&](int bit) {
      const std::int32_t to = 8 * byte + bit;
      if (to != node && to < std::ssize(roadmap.data->nodes)) visit(to, -1);
    });
  }
}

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
