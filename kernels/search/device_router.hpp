#pragma once

#include <memory>

#include "kernels/search/lists.hpp"
#include "kernels/search/weigher.hpp"

// The interface for answering many queries at once on a GPU.

namespace prm {

/// The input from which a back end makes a DeviceRouter. The reversed graph must have cached all
/// its edges.
struct RouterJob {
  /// The all-pairs table of this many vertices takes 4 GiB.
  static constexpr std::int32_t kMostVertices = 32'768;

  const SearchGraph& graph;
  const NearbyVertices& nearby;
  double room_bytes = 0;  ///< The device memory that the router may use.
};

/// Answers queries from a graph's all-pairs table on a GPU. Like the back end, it serves one thread
/// at a time. In `pairs`, each start is followed by its goal.
class DeviceRouter {
 public:
  virtual ~DeviceRouter() = default;

  virtual Ways find_ways(const GraphEnds& pairs, const Monitor& monitor) = 0;
  /// Returns for each pair the straight segment if that is free, and otherwise the graph's path
  /// after `rounds` rounds of a Shortener.
  virtual Paths find_paths(std::span<const Cell> pairs, int rounds, const Monitor& monitor) = 0;
  /// Returns a Weigher for these targets, or null if they do not fit on the device. It must not
  /// outlive the router.
  virtual std::unique_ptr<Weigher> aim_at(const WeigherJob& job, const Monitor& monitor) = 0;
};

}  // namespace prm
