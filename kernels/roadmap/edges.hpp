#pragma once

#include <span>
#include <vector>

#include "kernels/model/graph.hpp"
#include "kernels/roadmap/neighbours.hpp"

// Tests candidate edges for collisions, on either back end. `nodes` lie in the executor's memory,
// and `collides(a, b)` tests the segment between two cells.

namespace prm {

/// The `effort` of one segment test, for an executor's `for_each`.
inline constexpr std::int64_t kWalkEffort = 16;

/// Returns, for each pair, 1 if it collides.
template <class Executor, class Collides>
std::vector<std::uint8_t> test_pair_list(Executor& executor, Collides collides, const Cell* nodes,
                                         std::span<const NodePair> list) {
  const auto pair_buffer = executor.upload(list);
  const auto hit_buffer = executor.template allocate<std::uint8_t>(std::ssize(list));
  const NodePair* pairs = pair_buffer.data();
  std::uint8_t* hits = hit_buffer.data();
  const auto test = [=]
      PRM_HD(std::int64_t i) { hits[i] = collides(nodes[pairs[i].a], nodes[pairs[i].b]) ? 1 : 0; };
  executor.for_each(std::ssize(list), test, kWalkEffort);
  std::vector<std::uint8_t> result(list.size());
  executor.download(hits, std::span(result));
  return result;
}

/// Tests each pair of the pattern once and keeps the free ones, without their lengths.
template <class Executor, class Collides>
Graph keep_free_edges(Executor& executor, Collides collides, const Cell* nodes,
                      const Neighbours<Executor>& tried) {
  const std::int64_t count = tried.indptr.size() - 1;
  const std::int64_t* starts = tried.indptr.data();
  const std::int32_t* partners = tried.indices.data();
  const auto free_buffer = executor.template allocate<bool>(tried.indices.size());
  bool* is_free = free_buffer.data();
  const auto test = [=] PRM_HD(std::int64_t entry) {
    const auto node = static_cast<std::int32_t>(last_not_above(starts, count, entry));
    const std::int32_t other = partners[entry];
    if (other < node) return;
    const std::int64_t mirror =
        starts[other] +
        last_not_above(partners + starts[other], starts[other + 1] - starts[other], node);
    is_free[entry] = is_free[mirror] = !collides(nodes[node], nodes[other]);
  };
  executor.for_each(tried.indices.size(), test, kWalkEffort);

  const auto indptr_buffer = executor.template allocate<std::int64_t>(count + 1);
  std::int64_t* indptr = indptr_buffer.data();
  executor.for_each(count, [=] PRM_HD(std::int64_t node) {
    std::int64_t kept = 0;
    for (std::int64_t entry = starts[node]; entry < starts[node + 1]; ++entry)
      kept += is_free[entry];
    indptr[node] = kept;
  });
  const std::int64_t entries = executor.counts_to_offsets(indptr, count);

  Graph graph;
  graph.indptr.resize(count + 1);
  executor.download(indptr, std::span(graph.indptr));
  const auto index_buffer = executor.template allocate<std::int32_t>(entries);
  std::int32_t* indices = index_buffer.data();
  executor.for_each(count, [=] PRM_HD(std::int64_t node) {
    std::int32_t* kept = indices + indptr[node];
    for (std::int64_t entry = starts[node]; entry < starts[node + 1]; ++entry) {
      if (is_free[entry]) *kept++ = partners[entry];
    }
  });
  graph.indices.resize(entries);
  executor.download(indices, std::span(graph.indices));
  return graph;
}

}  // namespace prm
