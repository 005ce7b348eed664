#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "kernels/base/sorting.hpp"
#include "kernels/model/requests.hpp"
#include "kernels/roadmap/graph_budget.hpp"
#include "kernels/roadmap/node_tree.hpp"

// Finds the candidate edges of a `knn` or `radius` roadmap, on either back end. Each node has a
// reach, which is its k-th nearest node or the radius, and a pair is tried if either node reaches
// the other.

namespace prm {

/// The pairs to try, as a symmetric CSR pattern whose rows ascend.
template <class Executor>
struct Neighbours {
  typename Executor::template Buffer<std::int64_t> indptr;
  typename Executor::template Buffer<std::int32_t> indices;
};

namespace neighbours {

/// The position of a cell that is not in the tree. No entry lies within k of it.
inline constexpr std::int32_t kNoEntry = -(1 << 30);

/// The nearness of the k-th nearest other node to the cell at that position. `heap` has room for k.
PRM_HD inline Nearness kth_nearest(const NodeTreeView& tree, Cell from, std::int32_t self,
                                   std::int32_t k, Nearness* heap) {
  for (std::int32_t i = 0; i < k; ++i) heap[i] = kFarthest;
  const auto offer = [&](std::int32_t other) {
    const Nearness near =
        tree.metric.nearness(tree.entries[other].cell - from, tree.entries[other].index);
    if (other != self && near < heap[0]) sift_down(heap, k, 0, near);
  };
  // Neighbours in Morton order give a tight bound before the search starts.
  const std::int32_t first = std::max(self - k, 0);
  const std::int32_t last = std::min(self + k, tree.size - 1);
  for (std::int32_t other = first; other <= last; ++other) offer(other);
  tree.search(
      from, [&](Nearness near, const NodeTreeView::Branch&) { return near < heap[0]; },
      [&](std::int32_t other) {
        if (other < first || other > last) offer(other);
      });
  return heap[0];
}

/// Calls `visit(index)` for each node that this one reaches or is reached by.
template <class Visit>
PRM_HD void for_each_partner(const NodeTreeView& tree, NodeTreeView::Entry self, Visit visit) {
  tree.search(
      self.cell,
      [&](Nearness near, const NodeTreeView::Branch& branch) {
        return near <= std::max(self.reach, branch.reach);
      },
      [&](std::int32_t i) {
        const NodeTreeView::Entry& other = tree.entries[i];
        const Nearness near = tree.metric.nearness(other.cell - self.cell, 0);
        if (other.index != self.index &&
            ((near | other.index) <= self.reach || (near | self.index) <= other.reach)) {
          visit(other.index);
        }
      });
}

PRM_HD inline std::int64_t count_partners(const NodeTreeView& tree, std::int32_t position) {
  std::int64_t count = 0;
  for_each_partner(tree, tree.entries[position], [&](std::int32_t /*index*/) { ++count; });
  return count;
}

inline Nearness reach_of_radius(double radius_m, Point resolution) {
  // The radius is inclusive, also where rounding puts a node a hair beyond it. With cubic cells,
  // squares up to 2^24 are whole numbers and not rounded.
  const double units = radius_m / SquaredMetric::unit_m(resolution);
  const double square = units * units;
  const bool exact =
      resolution.x == resolution.y && resolution.x == resolution.z && square < 0x1p24;
  const double reach = exact ? std::floor(square * (1 + 1e-9)) : square * (1 + 4e-7);
  return SquaredMetric::nearness(static_cast<float>(std::min(reach, 3e38)), ~0U);
}

template <class Executor>
void reach_to_nearest(Executor& executor, NodeTreeView tree, std::int32_t k) {
  const std::int64_t batch = std::min<std::int64_t>(tree.size, kNeighbourHeapEntries / k);
  const auto heap_buffer = executor.template allocate<Nearness>(batch * k);
  Nearness* heaps = heap_buffer.data();
  for (std::int64_t first = 0; first < tree.size; first += batch) {
    const auto find = [=] PRM_HD(std::int64_t i) {
      const auto self = static_cast<std::int32_t>(first + i);
      tree.entries[self].reach = kth_nearest(tree, tree.entries[self].cell, self, k, heaps + i * k);
    };
    executor.for_each(std::min(batch, tree.size - first), find, 8 * k);
  }
  fit_branches(executor, tree);
}

/// The tree in which each node has the reach that the rule gives it.
template <class Executor>
NodeTree<Executor> build_tree(Executor& executor, const Cell* nodes, std::int32_t count,
                              Extent extent, Point resolution, Connect connect) {
  const bool by_radius = connect.kind == Connect::Kind::kRadius;
  NodeTree<Executor> tree =
      build_node_tree(executor, nodes, count, extent, SquaredMetric::of(resolution),
                      by_radius ? reach_of_radius(connect.radius_m, resolution) : kFarthest);
  if (connect.kind == Connect::Kind::kNearest && connect.neighbours < count - 1)
    reach_to_nearest(executor, tree.view, connect.neighbours);
  return tree;
}

/// Estimates the partners per node from a sample, so that a hopeless radius is refused without
/// counting it all.
template <class Executor>
double typical_partners(Executor& executor, NodeTreeView tree) {
  const std::int64_t sample = std::min(tree.size, 512);
  const auto count_buffer = executor.template allocate<std::int64_t>(sample + 1);
  std::int64_t* counts = count_buffer.data();
  executor.for_each(sample, [=] PRM_HD(std::int64_t i) {
    counts[i] = count_partners(tree, static_cast<std::int32_t>(i * tree.size / sample));
  });
  return static_cast<double>(executor.counts_to_offsets(counts, sample)) /
         static_cast<double>(sample);
}

}  // namespace neighbours

/// Finds the pairs that `knn` or `radius` tries. `nodes` lie in the executor's memory.
template <class Executor>
Neighbours<Executor> find_neighbours(Executor& executor, const Cell* nodes, std::int32_t count,
                                     Extent extent, Point resolution, Connect connect,
                                     const GraphBudget& budget) {
  const NodeTree<Executor> owner =
      neighbours::build_tree(executor, nodes, count, extent, resolution, connect);
  const NodeTreeView tree = owner.view;

  const double typical = neighbours::typical_partners(executor, tree);
  const double estimate = typical * count;
  if (!budget.holds(estimate / 2, kBytesPerTriedEntry))
    budget.require(estimate, kBytesPerTriedEntry);
  const std::int64_t effort = 8 * static_cast<std::int64_t>(typical + 1);

  Neighbours<Executor> result{executor.template allocate<std::int64_t>(count + 1)};
  std::int64_t* indptr = result.indptr.data();
  const auto count_row = [=] PRM_HD(std::int64_t i) {
    indptr[tree.entries[i].index] = neighbours::count_partners(tree, static_cast<std::int32_t>(i));
  };
  executor.for_each(count, count_row, effort);
  const std::int64_t entries = executor.counts_to_offsets(indptr, count);
  budget.require(static_cast<double>(entries), kBytesPerTriedEntry);

  result.indices = executor.template allocate<std::int32_t>(entries);
  std::int32_t* indices = result.indices.data();
  const auto fill_row = [=] PRM_HD(std::int64_t i) {
    std::int32_t* row = indices + indptr[tree.entries[i].index];
    std::int32_t size = 0;
    neighbours::for_each_partner(tree, tree.entries[i],
                                 [&](std::int32_t index) { row[size++] = index; });
    heap_sort(row, size);
  };
  executor.for_each(count, fill_row, effort);
  return result;
}

}  // namespace prm
