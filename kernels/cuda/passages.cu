#include "kernels/cuda/passages.cuh"
#include "kernels/cuda/warp.cuh"

namespace prm::cuda {
namespace {

static_assert(VertexGroup::kSize == kWarp);

/// One end of a query, and the vertices that it is known to see. A warp works on it together.
struct End {
  Cell cell;
  Edge* edges;
  int count = 0;

  /// Tests the vertices that the ellipse has gained, and returns how many edges there were before.
  __device__ int look(const GraphView& graph, Cell other, const Ellipse& ellipse) {
    const int before = count;
    const VertexGroup* last = graph.nearby.end(cell);
    for (const VertexGroup* group = graph.nearby.begin(cell); group != last; ++group) {
      Edge edge{static_cast<std::int32_t>(group->first + threadIdx.x)};
      bool gained = (group->members >> threadIdx.x & 1) != 0;
      if (gained) {
        const Vertex vertex = graph.vertices[edge.to];
        edge.weight = graph.metric(cell, vertex.cell);
        gained = vertex.is_tangent(cell) &&
                 ellipse.gained(edge.weight + graph.metric(vertex.cell, other));
      }
      append(edge, gained);
    }
    // Walks come only now, so that every lane has one.
    const int candidates = count;
    count = before;
    for (int first = before; first < candidates; first += kWarp) {
      __syncwarp();
      const int at = first + static_cast<int>(threadIdx.x);
      const Edge edge = edges[min(at, candidates - 1)];
      const bool seen = at < candidates && graph.sees(cell, graph.vertices[edge.to].cell);
      __syncwarp();
      append(edge, seen);
    }
    __syncwarp();
    return before;
  }

  __device__ void append(Edge edge, bool wanted) {
    const unsigned lanes = __ballot_sync(kAllLanes, wanted);
    if (wanted) edges[count + __popc(lanes & ((1U << threadIdx.x) - 1))] = edge;
    count += __popc(lanes);
  }
};

/// The best of one lane's share of the passages between these entries and exits.
__device__ std::uint64_t pair_up(const GraphView& graph, const Edge* entries, int entry_count,
                                 const Edge* exits, int exit_count, std::uint64_t best) {
  for (int j = threadIdx.x; j < exit_count; j += kWarp) {
    const Edge exit = exits[j];
#pragma unroll 4
    for (int i = 0; i < entry_count; ++i) {
      const Edge entry = entries[i];
      const Weight between = graph.table.row(entry.to)[exit.to];
      best =
          std::min(best, Passage::entry(entry) + Passage::between(between) + Passage::exit(exit));
    }
  }
  return best;
}

__global__ void __launch_bounds__(EdgeScratch::kWarpsPerBlock* kWarp, 8)
    passages_kernel(const GraphView graph, const CellPair* pairs, std::int32_t count,
                    EdgeScratch scratch, Passage* passages) {
  const int warp = blockIdx.x * blockDim.y + threadIdx.y;
  Edge* edges = scratch.edges + std::int64_t{2} * scratch.per_end * warp;
  for (int query = warp; query < count; query += gridDim.x * blockDim.y) {
    if (passages[query].key == kStraight) continue;
    End start{pairs[query].start, edges};
    End goal{pairs[query].goal, edges + scratch.per_end};
    Passage best;
    Ellipse ellipse(graph.metric(start.cell, goal.cell));
    do {
      const int entries = start.look(graph, goal.cell, ellipse);
      const int exits = goal.look(graph, start.cell, ellipse);
      best.key = pair_up(graph, start.edges + entries, start.count - entries, goal.edges,
                         goal.count, best.key);
      best.key =
          pair_up(graph, start.edges, entries, goal.edges + exits, goal.count - exits, best.key);
      for (int other = kWarp / 2; other > 0; other /= 2) {
        best.key = std::min(best.key, __shfl_xor_sync(kAllLanes, best.key, other));
      }
    } while (ellipse.grow(best));
    if (threadIdx.x == 0) passages[query] = best;
    __syncwarp();
  }
}

}  // namespace

void find_passages_async(const GraphView& graph, const CellPair* pairs, std::int32_t count,
                         EdgeScratch scratch, Passage* passages, const CudaExecutor& executor) {
  executor.for_each(count, [=, field = graph.field] __device__(std::int64_t i) {
    const auto [start, goal] = pairs[i];
    passages[i] =
        start == goal || !segment_collides(field, start, goal) ? Passage{kStraight} : Passage{};
  });
  passages_kernel<<<scratch.blocks, dim3(kWarp, EdgeScratch::kWarpsPerBlock), 0,
                    executor.stream()>>>(graph, pairs, count, scratch, passages);
  PRM_CUDA(cudaGetLastError());
}

}  // namespace prm::cuda
