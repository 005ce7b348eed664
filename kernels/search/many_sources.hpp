#pragma once

#include <array>
#include <span>

#include "kernels/search/search_graph.hpp"

// A shortest-path search from many sources at once, for tables, landmarks and matrices.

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

/// Finds the lightest paths from up to kSources sources to all vertices together, so that an edge
/// costs a few vector instructions. Sources that lie close together are several times faster
/// (Yanagisawa, "A multi-source label-correcting algorithm for the all-pairs shortest paths
/// problem", 2010).
class ManySources {
 public:
  explicit ManySources(const SearchGraph& graph);
  static double bytes_for(double vertices) { return vertices * (sizeof(SourceWeights) + 24); }

  /// Starts a source at vertex `edge.to`, with the initial weight `edge.weight`.
  void seed(int source, Edge edge);
  /// Runs the search, and returns the weights of each vertex.
  const std::pmr::vector<SourceWeights>& spread(const Monitor& monitor);
  /// Clears the weights, so that other sources can be searched in the same memory.
  void reset();

 private:
  /// Vertices wait in buckets by the least of their weights that changed. Only speed depends on the
  /// order, so a ring of buckets will do. The ring spans about twice the map's diagonal.
  static constexpr std::uint32_t kBuckets = 512;

  void queue(Edge change);

  const SearchGraph& graph_;
  int bucket_shift_;
  std::pmr::vector<SourceWeights> weights_;
  std::pmr::vector<std::uint32_t> due_;  ///< Per vertex, the bucket that it waits in, or kFar.
  std::pmr::vector<std::pmr::vector<std::int32_t>> buckets_;
  std::uint32_t now_ = 0;
  std::int64_t waiting_ = 0;
};

/// For each source, the weight of the lightest path that ends with one of these edges.
SourceWeights lightest_by(std::span<const SourceWeights> weights, std::span<const Edge> edges);

}  // namespace prm
