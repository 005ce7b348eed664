#pragma once

#include <array>

#include "kernels/search/search_graph.hpp"

// Finds the edges between a query's end and the graph for a RouteTable. Lower bounds spare it the
// collision tests of most vertices.

namespace prm {

/// The vertices of a VertexGroup as a structure of arrays, for vector code.
struct VertexColumns {
  std::array<std::uint16_t, VertexGroup::kSize> x, y, z;
  std::array<std::int16_t, VertexGroup::kSize> side_x, side_y, side_z;

  static std::vector<VertexColumns> of(std::span<const Vertex> vertices);
};

/// One end of a query to the table. It holds the vertices that the end may see, each with a lower
/// bound on the paths through it, and the edges to those that it is known to see.
class QueryEnd {
 public:
  /// A vertex, and by how much it lies further from a pivot than from this end.
  struct Excess {
    std::int32_t vertex = 0;
    std::int32_t weight = 0;
  };

  /// Starts with the bounds that straight lines to the other end give. A listed end needs none.
  void reset(std::span<const VertexColumns> vertices, NearbyView nearby, const GraphEnd& end,
             Cell other, WeightMetric metric);

  // A pivot is any vertex that is used for bounds by the triangle inequality. It is given as its
  // row of the table.
  /// Returns the largest excess. No path from this end to a vertex is lighter than the path from
  /// the pivot to that vertex, less this excess.
  Excess excess(const Weight* pivot) const;
  /// Raises the bounds by the rule of excess(), given the other end's excess for the same pivot.
  void tighten(const Weight* pivot, std::int32_t excess);

  std::int32_t nearest() const;
  Weight least_bound() const;

  /// Tests the vertices that the ellipse has gained, and returns how many edges there were before.
  std::size_t look(const SearchGraph& graph, const Ellipse& ellipse);
  std::span<const Edge> edges() const { return edges_; }

  /// The edge's weight and the lower bound for each member of a group; kFar for a member that the
  /// end cannot use.
  struct alignas(64) Weights {
    std::array<Weight, VertexGroup::kSize> edge;
    std::array<Weight, VertexGroup::kSize> bound;
  };

 private:
  GraphEnd end_;
  std::span<const VertexGroup> groups_;
  std::vector<Weights> weights_;
  std::vector<Weight> least_bounds_;
  std::vector<std::int32_t> gained_;
  std::vector<Edge> edges_;
};

}  // namespace prm
