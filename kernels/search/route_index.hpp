#pragma once

#include <future>
#include <mutex>
#include <optional>

#include "kernels/search/a_star.hpp"
#include "kernels/search/device_router.hpp"
#include "kernels/search/route_table.hpp"

namespace prm {

/// Precomputed data that speeds up queries on a graph and changes no answer. It grows with the
/// number of queries: first cached edges and landmarks for A*, then the all-pairs table, and on
/// request that table on a GPU. Each is built only if it fits in memory. Any number of threads may
/// use the index.
class RouteIndex {
 public:
  RouteIndex(const SearchGraph& graph, bool wants_landmarks)
      : graph_(graph), wants_landmarks_(wants_landmarks) {}
  ~RouteIndex();

  /// The table is null, and the landmarks are empty, until they have been built.
  const RouteTable* table() const { return level_ == kTable && table_ ? &*table_ : nullptr; }
  std::span<const SourceWeights> landmarks() const {
    return level_ >= kLandmarks ? *landmarks_ : std::span<const SourceWeights>();
  }

  /// Builds the table now, or the landmarks if the table does not fit.
  void prepare(ThreadPool& threads, const Monitor& monitor);
  /// Counts queries that are about to be asked, and builds as much of the index as all queries so
  /// far justify.
  void expect(double queries, ThreadPool& threads, const Monitor& monitor);
  /// Counts one query and returns at once. Any building happens on a background thread.
  void expect_one();

  /// Returns a router with the table on that GPU, or null if the table does not fit. The router is
  /// kept for later calls with the same back end.
  std::shared_ptr<DeviceRouter> router_on(const std::shared_ptr<Backend>& gpu, ThreadPool& threads,
                                          const Monitor& monitor);
  bool has_router() const { return has_router_; }
  /// Frees the GPU router and its memory.
  void leave_gpu();

 private:
  enum Level { kNothing, kLandmarks, kTable };

  /// Adds `queries` to the count, and returns the level that the total justifies.
  Level level_for(double queries);
  std::unique_lock<std::timed_mutex> take_over(const Monitor& monitor);
  void drop_router();
  /// Caches the edges and nearby vertices that a table needs, and returns whether they fit in
  /// memory with `bytes` more.
  bool has_room_for_table(double bytes, ThreadPool& threads, const Monitor& monitor);
  void build(Level level, ThreadPool& threads, const Monitor& monitor);

  const SearchGraph& graph_;
  bool wants_landmarks_;
  std::timed_mutex mutex_;
  std::optional<NearbyVertices> nearby_;
  std::optional<RouteTable> table_;
  std::optional<Landmarks> landmarks_;
  std::atomic<Level> level_ = kNothing;
  std::atomic<double> queries_ = 0;

  std::shared_ptr<Backend> gpu_;
  std::shared_ptr<Scene> scene_;  ///< The GPU's copy of the map, which the router reads.
  SearchMemory::Lease shared_with_gpu_;
  std::shared_ptr<DeviceRouter> router_;
  std::atomic<bool> has_router_ = false;

  std::atomic<bool> interrupt_ = false;
  std::atomic<bool> failed_ = false;
  std::mutex background_mutex_;
  /// This member is last, so that its destructor waits for the thread while the others still exist.
  std::future<void> background_;
};

}  // namespace prm
