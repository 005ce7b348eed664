#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "kernels/collision/collision_checker.hpp"
#include "kernels/search/search_memory.hpp"
#include "kernels/search/vertices.hpp"

namespace prm {

class Backend;

/// The graph that routes follow: an edge joins two vertices that see each other, if it is tangent
/// at both. Edges are found when first asked for, and kept while there is memory to spare. Safe on
/// any number of threads.
class VisibilityGraph {
 public:
  /// The checker and the memory must outlive the graph.
  VisibilityGraph(const CollisionChecker& checker, WeightMetric metric, Vertices vertices,
                  SearchMemory& memory);
  ~VisibilityGraph();

  const CollisionChecker& checker() const { return checker_; }
  const WeightMetric& metric() const { return metric_; }
  SearchMemory& memory() const { return memory_; }
  std::span<const Vertex> vertices() const { return vertices_; }
  std::int32_t size() const { return static_cast<std::int32_t>(vertices_.size()); }
  /// Whether a cell's edges are found by a sweep of what it sees, as on most 2D maps, or by a test
  /// of each vertex. They are the same.
  bool sweeps() const { return !first_column_.empty(); }

  /// The edges that a vertex at this cell has, in ascending order.
  void find_edges(Vertex from, std::vector<Edge>& edges) const;
  /// The same for one of the graph's. They lie in `scratch` unless they could be kept.
  std::span<const Edge> edges(std::int32_t vertex, std::vector<Edge>& scratch) const {
    const Edge* row = rows_[vertex].load(std::memory_order_acquire);
    return row != nullptr ? edges_of(row) : find_and_keep(vertex, scratch);
  }
  /// Finds all edges, and says whether all could be kept.
  bool keep_all_edges(const CpuExecutor& executor) const;
  /// The same by the kernel that makes N. It does nothing where a sweep is quicker.
  void keep_all_edges(Backend& gpu, ThreadPool& threads, const Monitor& monitor) const;
  /// Keeps them as that vertex's edges, if there is memory to spare.
  void keep(std::int32_t vertex, std::span<const Edge> edges) const;
  bool has_kept(std::int32_t vertex) const { return rows_[vertex] != nullptr; }
  std::span<const Edge> kept_edges(std::int32_t vertex) const { return edges_of(rows_[vertex]); }

  /// From a sample of the vertices.
  double estimated_degree(const CpuExecutor& executor) const;
  /// Appends an edge to each of these vertices that a cell sees.
  void add_seen(Cell from, std::span<const std::int32_t> vertices, std::vector<Edge>& edges) const;

 private:
  /// A row starts with an entry that holds its size.
  static std::span<const Edge> edges_of(const Edge* row) { return {row + 1, row->weight}; }
  std::span<const Edge> find_and_keep(std::int32_t vertex, std::vector<Edge>& scratch) const;
  void release(const Edge* row) const;

  struct Column {
    std::int32_t x;
    std::int32_t vertex;
  };

  const CollisionChecker& checker_;
  WeightMetric metric_;
  SearchMemory& memory_;
  Vertices vertices_;
  /// For sweeps, the vertices row by row, and where each row starts.
  std::pmr::vector<Column> columns_;
  std::vector<std::int32_t> first_column_;
  mutable std::pmr::vector<std::atomic<const Edge*>> rows_;
};

}  // namespace prm
