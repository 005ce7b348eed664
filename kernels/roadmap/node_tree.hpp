#pragma once

#include <algorithm>
#include <bit>
#include <cstring>

#include "kernels/base/bits.hpp"
#include "kernels/model/geometry.hpp"
#include "kernels/model/limits.hpp"
#include "kernels/model/morton.hpp"

// The spatial index of the nodes for nearest-neighbour and radius searches, on either back end.

namespace prm {

/// How near a node is, as one integer that orders by distance and then by the node's index.
using Nearness = std::uint64_t;
inline constexpr Nearness kFarthest = ~Nearness{0};

/// Squared distances in units of the shortest cell side. With cubic cells they are whole numbers,
/// so nodes that are equally far really tie.
struct SquaredMetric {
  float x;
  float y;
  float z;

  static double unit_m(Point resolution) {
    return std::min({resolution.x, resolution.y, resolution.z});
  }
  static SquaredMetric of(Point resolution) {
    const double unit = unit_m(resolution);
    return {static_cast<float>(resolution.x / unit), static_cast<float>(resolution.y / unit),
            static_cast<float>(resolution.z / unit)};
  }

  PRM_HD static Nearness nearness(float squared, std::uint32_t index) {
    std::uint32_t bits = 0;
    memcpy(&bits, &squared, sizeof bits);
    return Nearness{bits} << 32 | index;
  }
  PRM_HD Nearness nearness(Cell offset, std::uint32_t index) const {
    const float dx = static_cast<float>(offset.x) * x;
    const float dy = static_cast<float>(offset.y) * y;
    const float dz = static_cast<float>(offset.z) * z;
    return nearness((dx * dx + dy * dy) + dz * dz, index);
  }
};

/// A bounding volume hierarchy over the nodes in Morton order. It is a complete binary tree, so it
/// needs no pointers and no stack: branch 1 is the root, and 2b and 2b + 1 are the halves of b.
struct NodeTreeView {
  static constexpr std::int32_t kLeafSize = 8;

  struct Entry {
    Cell cell;
    std::int32_t index;
    /// This node wants an edge to every node that is at least this near.
    Nearness reach;
  };
  struct Branch {
    Cell low;
    Cell high;
    Nearness reach;  ///< The widest reach of any node in the branch.
  };

  Entry* entries;
  Branch* branches;
  std::int32_t size;
  std::int32_t leaves;
  SquaredMetric metric;

  /// Calls `visit(position)` for the entries of each leaf that `wanted(nearness, branch)` lets in,
  /// where `nearness` bounds that of any node in the branch.
  template <class Wanted, class Visit>
  PRM_HD void search(Cell from, Wanted wanted, Visit visit) const {
    const auto gap = [](int at, int low, int high) {
      return std::max(std::max(low - at, at - high), 0);
    };
    std::uint32_t at = 1;
    do {
      const Branch& branch = branches[at];
      const Cell offset{gap(from.x, branch.low.x, branch.high.x),
                        gap(from.y, branch.low.y, branch.high.y),
                        gap(from.z, branch.low.z, branch.high.z)};
      if (branch.low.x <= branch.high.x && wanted(metric.nearness(offset, 0), branch)) {
        if (at < static_cast<std::uint32_t>(leaves)) {
          at *= 2;
          continue;
        }
        const std::int32_t first = (at - leaves) * kLeafSize;
        for (std::int32_t i = first; i < std::min(first + kLeafSize, size); ++i) visit(i);
      }
      at = (at + 1) >> lowest_bit(at + 1);
    } while (at != 1);
  }

  PRM_HD Branch enclose(std::int32_t at) const {
    constexpr auto kPast = static_cast<std::int32_t>(limits::kCellsPerAxis);
    Branch all{{kPast, kPast, kPast}, {-1, -1, -1}, 0};
    const auto add = [&](const Branch& part) {
      all = {{std::min(all.low.x, part.low.x), std::min(all.low.y, part.low.y),
              std::min(all.low.z, part.low.z)},
             {std::max(all.high.x, part.high.x), std::max(all.high.y, part.high.y),
              std::max(all.high.z, part.high.z)},
             std::max(all.reach, part.reach)};
    };
    if (at < leaves) {
      add(branches[2 * at]);
      add(branches[2 * at + 1]);
      return all;
    }
    const std::int32_t first = (at - leaves) * kLeafSize;
    for (std::int32_t i = first; i < std::min(first + kLeafSize, size); ++i) {
      add({entries[i].cell, entries[i].cell, entries[i].reach});
    }
    return all;
  }
};

template <class Executor>
struct NodeTree {
  typename Executor::template Buffer<NodeTreeView::Entry> entries;
  typename Executor::template Buffer<NodeTreeView::Branch> branches;
  NodeTreeView view;
};

/// Brings the branches up to date with the entries.
template <class Executor>
void fit_branches(Executor& executor, NodeTreeView tree) {
  for (std::int32_t level = tree.leaves; level > 0; level /= 2) {
    executor.for_each(level, [=] PRM_HD(std::int64_t i) {
      tree.branches[level + i] = tree.enclose(level + static_cast<std::int32_t>(i));
    });
  }
}

/// `nodes` lie in the executor's memory. Every entry starts with the given reach.
template <class Executor>
NodeTree<Executor> build_node_tree(Executor& executor, const Cell* nodes, std::int32_t count,
                                   Extent extent, SquaredMetric metric, Nearness reach) {
  const auto leaves = static_cast<std::int32_t>(
      std::bit_ceil<std::uint32_t>(divide_up(count, NodeTreeView::kLeafSize)));
  NodeTree<Executor> tree{executor.template allocate<NodeTreeView::Entry>(count),
                          executor.template allocate<NodeTreeView::Branch>(2 * leaves)};
  tree.view = {tree.entries.data(), tree.branches.data(), count, leaves, metric};

  // A sort key has room for the index and the top 12 bits of each coordinate.
  constexpr int kIndexBits = 28;
  static_assert(limits::kNodes + limits::kWaypoints < std::int64_t{1} << kIndexBits);
  const auto longest = static_cast<std::uint32_t>(std::max({extent.nx, extent.ny, extent.nz}));
  const int dropped_bits = 3 * static_cast<int>(std::bit_width((longest - 1) >> 12));
  const auto key_buffer = executor.template allocate<std::uint64_t>(count);
  std::uint64_t* keys = key_buffer.data();
  NodeTreeView::Entry* entries = tree.view.entries;
  executor.for_each(count, [=] PRM_HD(std::int64_t i) {
    keys[i] = morton_key(nodes[i]) >> dropped_bits << kIndexBits | i;
  });
  executor.sort(keys, count);
  executor.for_each(count, [=] PRM_HD(std::int64_t i) {
    const auto index = static_cast<std::int32_t>(keys[i] % (1U << kIndexBits));
    entries[i] = {nodes[index], index, reach};
  });
  fit_branches(executor, tree.view);
  return tree;
}

}  // namespace prm
