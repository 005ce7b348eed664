#pragma once

#include <future>
#include <mutex>
#include <optional>

#include "kernels/search/a_star.hpp"
#include "kernels/search/device_router.hpp"
#include "kernels/search/route_table.hpp"

namespace prm {

/// What makes queries on a graph faster and changes no answer: its edges and landmarks,
/// then its table, and its table on a GPU, each if it fits. Safe on any number of threads.
class RouteIndex {
 public:
  explicit RouteIndex(const SearchGraph& graph) : graph_(graph) {}
  ~RouteIndex();

  /// Null and empty until they are prepared.
  const RouteTable* table() const { return level_ == kTable && table_ ? &*table_ : nullptr; }
  std::span<const SourceWeights> landmarks() const {
    return level_ >= kLandmarks ? *landmarks_ : std::span<const SourceWeights>();
  }

  void prepare(ThreadPool& threads, const Monitor& monitor);
  /// Counts queries that are about to be asked, and prepares once that pays.
  void expect(double queries, ThreadPool& threads, const Monitor& monitor);
  /// The same for one, which waits for nothing: a thread of its own prepares.
  void expect_one();

  /// Null if the table does not fit. A back end's router is made once.
  std::shared_ptr<DeviceRouter> router_on(const std::shared_ptr<Backend>& gpu, ThreadPool& threads,
                                          const Monitor& monitor);
  bool has_router() const { return has_router_; }
  /// Gives the router's memory back.
  void leave_gpu();

 private:
  enum Level { kNothing, kLandmarks, kTable };

  /// What pays after so many more queries.
  Level level_for(double queries);
  std::unique_lock<std::timed_mutex> take_over(const Monitor& monitor);
  void drop_router();
  /// Finds what a table needs, and says whether that and so many more bytes fit.
  bool has_room_for_table(double bytes, ThreadPool& threads, const Monitor& monitor);
  void build(Level level, ThreadPool& threads, const Monitor& monitor);

  const SearchGraph& graph_;
  std::timed_mutex mutex_;
  std::optional<NearbyVertices> nearby_;
  std::optional<RouteTable> table_;
  std::optional<Landmarks> landmarks_;
  std::atomic<Level> level_ = kNothing;
  std::atomic<double> queries_ = 0;

  std::shared_ptr<Backend> gpu_;
  std::shared_ptr<Scene> scene_;  ///< The router reads its copy of the map.
  SearchMemory::Lease shared_with_gpu_;
  std::shared_ptr<DeviceRouter> router_;
  std::atomic<bool> has_router_ = false;

  std::atomic<bool> interrupt_ = false;
  std::atomic<bool> failed_ = false;
  std::mutex background_mutex_;
  std::future<void> background_;  ///< Last, so that it is waited for while the rest lives.
};

}  // namespace prm
