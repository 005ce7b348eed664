#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "kernels/backend/backend.hpp"
#include "kernels/base/executor.hpp"
#include "kernels/search/ends.hpp"
#include "kernels/search/nearby_vertices.hpp"
#include "kernels/search/search_memory.hpp"

// The interface between the searches and every kind of graph: corners, roadmaps and poses.

namespace prm {

using Vertices = std::pmr::vector<Vertex>;
/// Gives a back end's copy of a map.
using SceneSource =
    std::function<std::shared_ptr<Scene>(const std::shared_ptr<Backend>&, const Monitor&)>;

/// What every search runs on: a directed graph whose vertices lie on a grid, and whose edges weigh
/// at least their length. A vertex's edges are found when first asked for, and kept while there is
/// memory to spare. Safe on any number of threads.
class SearchGraph {
 public:
  virtual ~SearchGraph();

  const WeightMetric& metric() const { return metric_; }
  SearchMemory& memory() const { return memory_; }
  std::int32_t size() const { return static_cast<std::int32_t>(vertices_.size()); }
  std::span<const Vertex> vertices() const { return vertices_; }
  /// The offset of each vertex from its cell's centre. The span is empty if all are 0.
  std::span<const Vec> offsets() const { return offsets_; }
  GridPoint point(std::int32_t v) const {
    return {vertices_[v].cell, offsets_.empty() ? Vec{} : offsets_[v]};
  }

  /// The edges that leave a vertex, by ascending target. They are stored in `scratch` unless the
  /// graph has kept them.
  std::span<const Edge> edges(std::int32_t vertex, std::vector<Edge>& scratch) const {
    const Edge* row = rows_[vertex].load(std::memory_order_acquire);
    return row != nullptr ? edges_of(row) : find_and_keep(vertex, scratch);
  }
  /// The graph with every edge turned round, which is this one if it is undirected.
  virtual const SearchGraph& reversed() const { return *this; }
  /// Estimates the mean number of edges per vertex from a sample of the vertices.
  double estimated_degree(const CpuExecutor& executor) const;

  /// Finds all edges, and says whether all could be kept.
  bool keep_all_edges(const CpuExecutor& executor) const;
  /// Finds and keeps all edges with a GPU, if that is quicker.
  virtual void find_edges_on(const std::shared_ptr<Backend>& /*gpu*/, ThreadPool& /*threads*/,
                             const Monitor& /*monitor*/) const {}
  /// Keeps `edges` as the edges of that vertex, if there is memory to spare.
  void keep(std::int32_t vertex, std::span<const Edge> edges) const;
  bool has_kept(std::int32_t vertex) const { return rows_[vertex] != nullptr; }
  std::span<const Edge> kept_edges(std::int32_t vertex) const { return edges_of(rows_[vertex]); }

  /// The segment test that decides what an end sees, and the map behind it on a back end.
  virtual AnyWalk walk() const = 0;
  std::shared_ptr<Scene> scene(const std::shared_ptr<Backend>& backend,
                               const Monitor& monitor) const {
    return scenes_(backend, monitor);
  }
  /// The vertices that an end joins, each with the weight of that leg.
  std::span<const Edge> edges(const GraphEnd& end, std::vector<Edge>& scratch) const;
  /// Appends an edge to each of these vertices that a point sees.
  void add_seen(const GridPoint& from, std::span<const std::int32_t> vertices,
                std::vector<Edge>& edges) const;
  /// Lists the vertices that ends may see. Returns nullopt for a graph that is searched without a
  /// table.
  virtual std::optional<NearbyVertices> nearby(const CpuExecutor& executor) const = 0;

 protected:
  /// The memory must outlive the graph.
  SearchGraph(WeightMetric metric, Vertices vertices, std::vector<Vec> offsets, SceneSource scenes,
              SearchMemory& memory);

  /// These append the edges of a vertex, and of a point to the vertices it sees, by ascending
  /// target.
  virtual void find_edges(std::int32_t vertex, std::vector<Edge>& edges) const = 0;
  virtual void find_seen(const GridPoint& from, std::vector<Edge>& edges) const = 0;
  /// Makes NearbyVertices with a single tile, which lists these vertices for the whole map.
  NearbyVertices everywhere(std::span<const std::int32_t> vertices) const;

 private:
  /// A row starts with an entry that holds its size.
  static std::span<const Edge> edges_of(const Edge* row) { return {row + 1, row->weight}; }
  std::span<const Edge> find_and_keep(std::int32_t vertex, std::vector<Edge>& scratch) const;
  void release(const Edge* row) const;

  WeightMetric metric_;
  SearchMemory& memory_;
  Vertices vertices_;
  std::vector<Vec> offsets_;
  SceneSource scenes_;
  mutable std::pmr::vector<std::atomic<const Edge*>> rows_;
};

}  // namespace prm
