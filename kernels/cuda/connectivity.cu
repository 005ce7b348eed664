// Components are found as by Afforest (Sutton, Ben-Nun and Barak, 2018): most nodes lie in one
// large component, and a row is read only until its node has joined that.

#include "kernels/cuda/connectivity.cuh"
#include "kernels/cuda/warp.cuh"

namespace prm::cuda {
namespace {

/// A disjoint-set forest that all threads change at once. A node's parent is never higher than it.
struct Forest {
  __device__ int root_of(int node) const {
    const volatile int* seen = parents;
    for (int parent = seen[node]; parent != node; parent = seen[node]) {
      const int above = seen[parent];
      if (above != parent) atomicMin(&parents[node], above);
      node = above;
    }
    return node;
  }
  __device__ void join(int a, int b) const {
    for (a = root_of(a), b = root_of(b); a != b; a = root_of(a), b = root_of(b)) {
      if (atomicCAS(&parents[max(a, b)], max(a, b), min(a, b)) == max(a, b)) return;
    }
  }

  int* parents;
};

struct Counts {
  unsigned long long free_entries = 0;
  /// The most free entries of any row, and in the low half the number of that row.
  unsigned long long best_joined = 0;
  unsigned long long components = 0;
};

/// The part of a row of N that one lane of a warp reads.
struct RowShare {
  __device__ RowShare(const TileRow* bits, int count, std::int64_t thread)
      : nodes(count),
        row(static_cast<int>(thread / kWarp)),
        lane(static_cast<int>(thread % kWarp)),
        words(bits + std::int64_t{row} * divide_up(count, int{kTile})) {}

  /// Calls `visit(first, free)` with a bit for each free pair among the 32 from node `first` on.
  template <class Visit>
  __device__ void for_each_word(Visit visit) const {
    for (int first = lane * kTile; first < nodes; first += kWarp * kTile)
      visit(first, ~words[first / kTile] & ~0U >> max(first + kTile - nodes, 0));
  }

  int nodes;
  int row;
  int lane;
  const TileRow* words;
};

}  // namespace

Connectivity count_free_pairs(const TileRow* bits, std::int32_t nodes,
                              const CudaExecutor& executor) {
  Counts found;
  const auto count_buffer = executor.upload(std::span<const Counts>(&found, 1));
  const auto parent_buffer = executor.allocate<int>(nodes);
  Counts* counts = count_buffer.data();
  const Forest forest{parent_buffer.data()};
  const std::int64_t lanes = std::int64_t{nodes} * kWarp;

  // Each node's first parent is its lowest neighbour, or itself.
  executor.for_each(lanes, [=] __device__(std::int64_t thread) {
    const RowShare share(bits, nodes, thread);
    int entries = 0;
    int lowest = share.row;
    share.for_each_word([&](int first, TileRow free) {
      entries += __popc(free);
      if (free != 0) lowest = min(lowest, first + __ffs(static_cast<int>(free)) - 1);
    });
    const auto all = static_cast<unsigned long long>(sum_of_lanes(entries));
    for (int other = kWarp / 2; other > 0; other /= 2)
      lowest = min(lowest, __shfl_xor_sync(kAllLanes, lowest, other));
    if (share.lane > 0) return;
    forest.parents[share.row] = lowest;
    atomicAdd(&counts->free_entries, all);
    atomicMax(&counts->best_joined, all << 32 | share.row);
  });
  executor.for_each(lanes, [=] __device__(std::int64_t thread) {
    const RowShare share(bits, nodes, thread);
    const auto is_apart = [&] {
      return forest.root_of(share.row) != forest.root_of(static_cast<int>(counts->best_joined));
    };
    bool must_join = is_apart();
    if (!must_join) return;
    share.for_each_word([&](int first, TileRow free) {
      for (; free != 0 && must_join; free &= free - 1, must_join = is_apart())
        forest.join(share.row, first + __ffs(static_cast<int>(free)) - 1);
    });
  });
  executor.for_each(nodes, [=] __device__(std::int64_t node) {
    if (forest.parents[node] == node) atomicAdd(&counts->components, 1);
  });
  executor.download(counts, std::span(&found, 1));
  return {(static_cast<std::int64_t>(found.free_entries) - nodes) / 2,
          static_cast<std::int64_t>(found.components)};
}

}  // namespace prm::cuda
