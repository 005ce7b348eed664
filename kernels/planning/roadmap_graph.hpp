#pragma once

#include "kernels/base/bits.hpp"
#include "kernels/model/roadmap_data.hpp"
#include "kernels/roadmap/collision_bits.hpp"
#include "kernels/search/search_graph.hpp"

// Presents a roadmap's edges to the searches, whether it stores them as a graph or as a matrix.

namespace prm {

/// A roadmap's nodes and edges. The edges are those of `data->graph` if the roadmap has a graph,
/// and otherwise the free pairs of the collision matrix N in `collisions`.
struct RoadmapEdges {
  std::shared_ptr<const RoadmapData> data;
  std::shared_ptr<const CollisionBits> collisions;

  /// The `--connect` rule that the roadmap's edges were made by.
  Connect connect() const {
    return data->contents.graph ? data->rules.connect.for_nodes(std::ssize(data->nodes))
                                : Connect{};
  }
};

/// Calls `visit(to, entry)` for each edge that leaves a node. `entry` is the edge's index in the
/// graph's arrays, or -1 for an edge of N.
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
  /// `walk` is the robot's collision test. It is needed only for ends that join every node in
  /// sight.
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
