#pragma once

#include <memory>

#include "kernels/search/lists.hpp"
#include "kernels/search/search_graph.hpp"

// The interfaces for answering many queries at once: routes on a GPU, and matrices of weights on a
// GPU or the CPU.

namespace prm {

/// Computes the weights of the lightest paths from any sources to a fixed list of targets.
class Weigher {
 public:
  virtual ~Weigher() = default;

  /// Fills a row per source: the weight of the segment where two ends see each other and neither
  /// has listed edges, else that of the lightest way through the graph, else kFar.
  virtual void weigh(const GraphEnds& sources, Weight* rows, const Monitor& monitor) = 0;
};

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
  virtual std::unique_ptr<Weigher> aim_at(const GraphEnds& targets, const Monitor& monitor) = 0;
};

/// Makes a Weigher for the CPU. It needs no table, and searches from kSources sources at a time.
std::unique_ptr<Weigher> make_cpu_weigher(const SearchGraph& graph, const GraphEnds& targets,
                                          ThreadPool& threads, const Monitor& monitor);

}  // namespace prm
