#include "kernels/search/many_sources.hpp"

#include <bit>

#include "kernels/base/wide.hpp"

namespace prm {
namespace {

/// Lowers the weights at an edge's far end, and returns the least that changed, or kFar.
inline Weight lower(const SourceWeights& __restrict here, Weight edge,
                    SourceWeights& __restrict there) {
  Weight least = kFar;
#pragma GCC unroll 1
  for (int source = 0; source < kSources; ++source) {
    const Weight was = there.from[source];
    const Weight lighter = std::min(was, here.from[source] + edge);
    const Weight if_changed = lighter | (((lighter - was) >> 31) - 1);
    there.from[source] = lighter;
    least = std::min(least, if_changed);
  }
  return least;
}

/// Lists the changes, and returns the list's end. No branch depends on the weights, as a processor
/// could not predict it.
PRM_WIDE Edge* relax(const SourceWeights& from, std::span<const Edge> edges, SourceWeights* weights,
                     Edge* changes) {
  const SourceWeights here = from;
  for (const Edge edge : edges) {
    const Weight least = lower(here, edge.weight, weights[edge.to]);
    *changes = {edge.to, least};
    changes += least != kFar ? 1 : 0;
  }
  return changes;
}

}  // namespace

ManySources::ManySources(const SearchGraph& graph)
    : graph_(graph),
      bucket_shift_(std::bit_width(graph.metric().diagonal / kBuckets * 3 / 2)),
      weights_(graph.size(), SourceWeights::far(), &graph.memory()),
      due_(graph.size(), kFar, &graph.memory()),
      buckets_(kBuckets, &graph.memory()) {}

void ManySources::queue(Edge change) {
  const std::uint32_t due = std::clamp(change.weight >> bucket_shift_, now_, now_ + kBuckets - 1);
  if (due >= due_[change.to]) return;
  due_[change.to] = due;
  buckets_[due % kBuckets].push_back(change.to);
  ++waiting_;
}

void ManySources::seed(int source, Edge edge) {
  weights_[edge.to].from[source] = edge.weight;
  queue(edge);
}

void ManySources::reset() {
  std::ranges::fill(weights_, SourceWeights::far());
  now_ = 0;
}

const std::pmr::vector<SourceWeights>& ManySources::spread(const Monitor& monitor) {
  std::vector<Edge> scratch;
  std::vector<Edge> changes;
  for (; waiting_ > 0; ++now_) {
    monitor.check();
    auto& bucket = buckets_[now_ % kBuckets];
    for (std::size_t i = 0; i < bucket.size(); ++i, --waiting_) {
      const std::int32_t vertex = bucket[i];
      if (due_[vertex] != now_) continue;
      due_[vertex] = kFar;
      const std::span<const Edge> edges = graph_.edges(vertex, scratch);
      if (changes.size() < edges.size()) changes.resize(edges.size());
      const Edge* end = relax(weights_[vertex], edges, weights_.data(), changes.data());
      for (const Edge change : std::span<const Edge>(changes.data(), end)) queue(change);
    }
    bucket.clear();
  }
  return weights_;
}

PRM_WIDE SourceWeights lightest_by(std::span<const SourceWeights> weights,
                                   std::span<const Edge> edges) {
  SourceWeights best = SourceWeights::far();
  for (const Edge edge : edges) {
#pragma GCC unroll 1
    for (int source = 0; source < kSources; ++source) {
      best.from[source] = std::min(best.from[source], weights[edge.to].from[source] + edge.weight);
    }
  }
  return best;
}

}  // namespace prm
