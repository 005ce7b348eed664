#pragma once

#include "kernels/collision/collision_checker.hpp"
#include "kernels/search/search_graph.hpp"

namespace prm {

/// The graph of routes through free space: an edge joins two corners that see each other, if it is
/// tangent at both and within their reach.
class VisibilityGraph : public SearchGraph {
 public:
  /// The checker and the memory must outlive the graph.
  VisibilityGraph(const CollisionChecker& checker, SceneSource scenes, WeightMetric metric,
                  Vertices corners, SearchMemory& memory);

  const CollisionChecker& checker() const { return checker_; }
  /// Whether a cell's edges are found by a sweep of what it sees, as on most 2D maps, or by a test
  /// of each vertex within reach. Both methods give the same edges.
  bool sweeps() const { return !first_column_.empty(); }
  /// Appends the edges that a vertex at this cell has, in ascending order.
  void find_edges(const Vertex& from, std::vector<Edge>& edges) const;
  /// The vertices that may see a point of these boxes, ascending. Without sweeps that is all.
  std::vector<std::int32_t> in_view_of(std::span<const CellBox> boxes,
                                       const CpuExecutor& executor) const;

  AnyWalk walk() const override { return LeapingWalk{checker_.field()}; }
  /// Finds the edges with the GPU kernel that computes N.
  void find_edges_on(const std::shared_ptr<Backend>& gpu, ThreadPool& threads,
                     const Monitor& monitor) const override;
  std::optional<NearbyVertices> nearby(const CpuExecutor& executor) const override;

 private:
  struct Column {
    std::int32_t x;
    std::int32_t vertex;
  };
  /// The vertices that have at least this reach, and their Morton keys.
  struct Layer {
    int reach;
    std::pmr::vector<std::uint64_t> keys;
    std::pmr::vector<std::int32_t> vertices;
  };

  void find_edges(std::int32_t vertex, std::vector<Edge>& edges) const override {
    find_edges(vertices()[vertex], edges);
  }
  void find_seen(const GridPoint& from, std::vector<Edge>& edges) const override {
    find_edges(Vertex{from.cell}, edges);
  }
  template <class Visit>
  void for_each_in_run(int y, int first, int last, Visit visit) const;
  /// The vertices within reach to which an edge would be tangent.
  std::vector<std::int32_t> candidates(const Vertex& from) const;

  const CollisionChecker& checker_;
  std::vector<Layer> layers_;  ///< By ascending reach.
  /// For sweeps, the vertices row by row, and where each row starts.
  std::pmr::vector<Column> columns_;
  std::vector<std::int32_t> first_column_;
};

}  // namespace prm
