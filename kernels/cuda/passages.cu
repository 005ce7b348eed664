#include "kernels/cuda/passages.cuh"
#include "kernels/cuda/warp.cuh"

namespace prm::cuda {
namespace {

static_assert(VertexGroup::kSize == kWarp);

/// One end of a query, and the vertices that it is known to see. A warp works on it together.
template <class Sight>
struct End {
  GraphEnd end;
  Edge* edges;
  int count = 0;

  __device__ const Edge* known() const { return end.is_listed ? end.edges.data() : edges; }

  /// Tests the vertices that the ellipse has gained, and returns how many edges there were before.
  __device__ int look(const GraphView& graph, const Sight& sight, Cell other,
                      const Ellipse& ellipse) {
    const int before = count;
    if (end.is_listed) {
      count = static_cast<int>(end.edges.size());
      return before;
    }
    const Cell cell = end.point.cell;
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
    // The walks run in a second pass over the packed candidates, so that every lane has one to do.
    const int candidates = count;
    count = before;
    for (int first = before; first < candidates; first += kWarp) {
      __syncwarp();
      const int at = first + static_cast<int>(threadIdx.x);
      const std::int32_t to = edges[min(at, candidates - 1)].to;
      const GridPoint vertex = Sight::point(graph.vertices[to].cell, graph.offsets, to);
      const Edge edge{to, graph.metric(end.point, vertex)};
      const bool seen = at < candidates && sight.sees(end.point, vertex);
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

/// Returns the least of `best` and the keys of this lane's share of the passages from these entries
/// to these exits.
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

template <class Sight>
__global__ void __launch_bounds__(EdgeScratch::kWarpsPerBlock* kWarp, 8)
    passages_kernel(const GraphView graph, const Sight sight, const GraphEnds pairs,
                    EdgeScratch scratch, Passage* passages) {
  const int warp = blockIdx.x * blockDim.y + threadIdx.y;
  Edge* edges = scratch.edges + std::int64_t{2} * scratch.per_end * warp;
  for (int query = warp; 2 * query < pairs.size(); query += gridDim.x * blockDim.y) {
    if (passages[query].key == kStraight) continue;
    End<Sight> start{Sight::end(pairs, 2 * query), edges};
    End<Sight> goal{Sight::end(pairs, 2 * query + 1), edges + scratch.per_end};
    if (start.end.joins_nothing() || goal.end.joins_nothing()) continue;
    Passage best;
    Ellipse ellipse(graph.metric(start.end.point.cell, goal.end.point.cell), graph.metric.slack);
    do {
      const int entries = start.look(graph, sight, goal.end.point.cell, ellipse);
      const int exits = goal.look(graph, sight, start.end.point.cell, ellipse);
      best.key = pair_up(graph, start.known() + entries, start.count - entries, goal.known(),
                         goal.count, best.key);
      best.key = pair_up(graph, start.known(), entries, goal.known() + exits, goal.count - exits,
                         best.key);
      for (int other = kWarp / 2; other > 0; other /= 2) {
        best.key = std::min(best.key, __shfl_xor_sync(kAllLanes, best.key, other));
      }
    } while (ellipse.grow(best));
    if (threadIdx.x == 0) passages[query] = best;
    __syncwarp();
  }
}

}  // namespace

void find_passages_async(const GraphView& graph, const AnyWalk& walk, const GraphEnds& pairs,
                         EdgeScratch scratch, Passage* passages, const CudaExecutor& executor) {
  with_sight(walk, graph.offsets != nullptr || !pairs.offsets.empty(), [&](const auto& sight) {
    passages_kernel<<<scratch.blocks, dim3(kWarp, EdgeScratch::kWarpsPerBlock), 0,
                      executor.stream()>>>(graph, sight, pairs, scratch, passages);
  });
  PRM_CUDA(cudaGetLastError());
}

}  // namespace prm::cuda
