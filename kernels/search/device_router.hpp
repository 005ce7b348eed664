#pragma once

#include <memory>

#include "kernels/search/lists.hpp"
#include "kernels/search/search_graph.hpp"

namespace prm {

/// Weighs the ways from any ends to a fixed list of targets.
class Weigher {
 public:
  virtual ~Weigher() = default;

  /// Fills a row per source: the weight of the segment where two ends see each other and neither
  /// is listed, else that of the lightest way through the graph, else kFar.
  virtual void weigh(const GraphEnds& sources, Weight* rows, const Monitor& monitor) = 0;
};

/// What a GPU takes to answer queries. The reversed graph has kept all its edges.
struct RouterJob {
  /// The table of so many takes 4 GiB.
  static constexpr std::int32_t kMostVertices = 32'768;

  const SearchGraph& graph;
  const NearbyVertices& nearby;
  double room_bytes = 0;  ///< On the device.
};

/// A graph's table on a GPU. One thread at a time may use it, as for the back end. In `pairs`, each
/// start is followed by its goal.
class DeviceRouter {
 public:
  virtual ~DeviceRouter() = default;

  virtual Ways find_ways(const GraphEnds& pairs, const Monitor& monitor) = 0;
  /// Per pair the segment if it is free, else the graph's way after so many rounds of a Shortener.
  virtual Paths find_paths(std::span<const Cell> pairs, int rounds, const Monitor& monitor) = 0;
  /// Null if so many targets do not fit. It must not outlive the router.
  virtual std::unique_ptr<Weigher> aim_at(const GraphEnds& targets, const Monitor& monitor) = 0;
};

/// The same on the CPU, with no table: a search from kSources sources at a time.
std::unique_ptr<Weigher> make_cpu_weigher(const SearchGraph& graph, const GraphEnds& targets,
                                          ThreadPool& threads, const Monitor& monitor);

}  // namespace prm
