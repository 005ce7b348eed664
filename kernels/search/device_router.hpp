#pragma once

#include <memory>

#include "kernels/search/nearby_vertices.hpp"
#include "kernels/search/paths.hpp"
#include "kernels/search/shorten.hpp"

namespace prm {

/// Weighs the ways from any cells to a fixed list of targets.
class Weigher {
 public:
  virtual ~Weigher() = default;

  /// Fills a row per source: the weight of the segment where that is free, else of the lightest way
  /// through the graph, else kFar.
  virtual void weigh(std::span<const Cell> sources, Weight* rows, const Monitor& monitor) = 0;
};

/// What a GPU takes to answer queries. The graph has kept all its edges, and must outlive the
/// router.
struct RouterJob {
  /// The table of so many takes 4 GiB.
  static constexpr std::int32_t kMostVertices = 32'768;

  const VisibilityGraph& graph;
  const NearbyVertices& nearby;
  int shortening_rounds = 0;
  double room_bytes = 0;  ///< On the device.
};

/// A graph's table on a GPU. One thread at a time may use it, as for the back end.
class DeviceRouter {
 public:
  virtual ~DeviceRouter() = default;

  /// Per pair the segment if it is free, else the graph's way, shortened.
  virtual Paths find(std::span<const CellPair> pairs, const Monitor& monitor) = 0;
  /// Null if so many targets do not fit. It must not outlive the router.
  virtual std::unique_ptr<Weigher> aim_at(std::span<const Cell> targets,
                                          const Monitor& monitor) = 0;
};

/// The same on the CPU, with no table: a search from kSources sources at a time.
std::unique_ptr<Weigher> make_cpu_weigher(const VisibilityGraph& graph,
                                          std::span<const Cell> targets, ThreadPool& threads,
                                          const Monitor& monitor);

}  // namespace prm
