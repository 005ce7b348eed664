#pragma once

#include <array>
#include <span>

#include "kernels/search/search_graph.hpp"

namespace prm {

inline constexpr int kSources = 32;

/// One vertex's weights from each of several sources.
struct alignas(64) SourceWeights {
  std::array<Weight, kSources> from;

  static SourceWeights far() {
    SourceWeights weights;
    weights.from.fill(kFar);
    return weights;
  }
};

/// The lightest ways from up to kSources sources to all vertices, found together so that an edge
/// costs a few vector instructions. Sources that lie close together are several times faster
/// (Yanagisawa, "A multi-source label-correcting algorithm for the all-pairs shortest paths
/// problem", 2010).
class ManySources {
 public:
  explicit ManySources(const SearchGraph& graph);
  static double bytes_for(double vertices) { return vertices * (sizeof(SourceWeights) + 24); }

  /// Makes a way of that weight lead from that source to a vertex.
  void seed(int source, Edge edge);
  /// The result, by vertex.
  const std::pmr::vector<SourceWeights>& spread(const Monitor& monitor);
  /// For other sources, in the same memory.
  void reset();

 private:
  /// Vertices wait in buckets by the least of their weights that changed. Only speed depends on the
  /// order, so a ring of them will do, which stands for about twice the map's diagonal.
  static constexpr std::uint32_t kBuckets = 512;

  void queue(Edge change);

  const SearchGraph& graph_;
  int bucket_shift_;
  std::pmr::vector<SourceWeights> weights_;
  std::pmr::vector<std::uint32_t> due_;  ///< The bucket that it waits in, or kFar.
  std::pmr::vector<std::pmr::vector<std::int32_t>> buckets_;
  std::uint32_t now_ = 0;
  std::int64_t waiting_ = 0;
};

/// The lightest of the ways that end with one of these edges.
SourceWeights lightest_by(std::span<const SourceWeights> weights, std::span<const Edge> edges);

}  // namespace prm
