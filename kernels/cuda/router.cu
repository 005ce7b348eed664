#include "kernels/cuda/router.cuh"

namespace prm::cuda {
namespace {

/// Less than this beside the table is not worth working in.
constexpr double kLeastWorkingBytes = 16 << 20;
/// Enough for a query's route of several hundred turns.
constexpr double kBytesPerQuery = 4096;

/// Paths on the device: path k is cells[offsets[k]:offsets[k + 1]].
struct DevicePaths {
  DeviceBuffer<std::int64_t> offsets;
  DeviceBuffer<PackedCell> cells;
};

/// The graph's edges as a CSR matrix.
struct EdgeLists {
  const std::int64_t* offsets;
  const Edge* edges;

  PRM_HD const Edge* operator()(std::int32_t vertex) const { return edges + offsets[vertex]; }
};

/// Calls `visit(cell)` for each cell of a pair's path, from the goal back.
template <class Visit>
__device__ void walk_back(const GraphView& graph, EdgeLists edges, CellPair pair, Passage passage,
                          Visit visit) {
  if (!passage.exists()) return;
  visit(pair.goal);
  if (passage.key != kStraight) {
    trace_back(passage, graph.table.row(passage.first()), graph.vertices, graph.metric, edges,
               [&](std::int32_t vertex) { visit(graph.vertices[vertex].cell); });
  }
  visit(pair.start);
}

DevicePaths trace(const GraphView& graph, EdgeLists edges, const CellPair* pairs,
                  const Passage* passages, std::int64_t count, const CudaExecutor& executor) {
  DevicePaths paths{executor.allocate<std::int64_t>(count + 1)};
  std::int64_t* offsets = paths.offsets.data();
  executor.for_each(count, [=] __device__(std::int64_t i) {
    int size = 0;
    walk_back(graph, edges, pairs[i], passages[i], [&](Cell) { ++size; });
    offsets[i] = size;
  });
  paths.cells = executor.allocate<PackedCell>(executor.counts_to_offsets(offsets, count));
  executor.for_each(count, [=, cells = paths.cells.data()] __device__(std::int64_t i) {
    PackedCell* next = cells + offsets[i + 1];
    walk_back(graph, edges, pairs[i], passages[i],
              [&](Cell cell) { *--next = PackedCell::of(cell); });
  });
  return paths;
}

DevicePaths shorten(const DevicePaths& paths, const Shortener& shortener,
                    const CudaExecutor& executor) {
  const std::int64_t count = paths.offsets.size() - 1;
  const std::int64_t* offsets = paths.offsets.data();
  // Room grows in proportion, so the offsets say where each path's starts.
  const auto room_of = [=] PRM_HD(std::int64_t cells_before, std::int64_t i) {
    return (Shortener::room_for(1) - Shortener::room_for(0)) * cells_before +
           Shortener::room_for(0) * i;
  };
  const auto turn_buffer = executor.allocate<Turn>(room_of(paths.cells.size(), count));
  Turn* turns = turn_buffer.data();
  DevicePaths result{executor.allocate<std::int64_t>(count + 1)};
  std::int64_t* sizes = result.offsets.data();
  executor.for_each(count, [=, cells = paths.cells.data()] __device__(std::int64_t i) {
    Turn* own = turns + room_of(offsets[i], i);
    const auto size = static_cast<int>(offsets[i + 1] - offsets[i]);
    for (int k = 0; k < size; ++k) own[k] = {cells[offsets[i] + k]};
    sizes[i] = size > 2 ? shortener.shorten(own, size, [] {}) : size;
  });
  result.cells = executor.allocate<PackedCell>(executor.counts_to_offsets(sizes, count));
  executor.for_each(count, [=, cells = result.cells.data()] __device__(std::int64_t i) {
    const Turn* own = turns + room_of(offsets[i], i);
    for (std::int64_t at = sizes[i]; at < sizes[i + 1]; ++at)
      cells[at] = PackedCell::of((own++)->cell);
  });
  return result;
}

void fill_table(WeightMatrix table, EdgeLists edges, std::int32_t vertices,
                const CudaExecutor& executor) {
  executor.for_each(table.rows * table.stride / 4, [=] __device__(std::int64_t i) {
    reinterpret_cast<uint4*>(table.data)[i] = {kFar, kFar, kFar, kFar};
  });
  executor.for_each(std::int64_t{vertices} * 32, [=] __device__(std::int64_t task) {
    const auto from = static_cast<std::int32_t>(task / 32);
    if (task % 32 == 0) table.row(from)[from] = 0;
    for (const Edge* edge = edges(from) + task % 32; edge < edges(from + 1); edge += 32) {
      if (edge->to != from) table.row(from)[edge->to] = edge->weight;
    }
  });
}

class CudaRouter : public DeviceRouter {
 public:
  /// Uploads the graph. `working_bytes` is what is left beside it and its table.
  CudaRouter(const RouterJob& job, double working_bytes, const CudaExecutor& executor,
             const Monitor& monitor)
      : executor_(executor), working_bytes_(working_bytes) {
    const VisibilityGraph& graph = job.graph;
    const BitGrid& blocked = graph.checker().blocked();
    LeapFieldView field = graph.checker().field();
    const auto bricks = static_cast<std::size_t>(field.bricks.cells());
    field.blocked = keep(field.blocked, bricks);
    field.boxes = keep(field.boxes, field::kQuadrants * bricks);
    field.lines = keep(field.lines, std::size_t{kSlants} * kOffsets);
    field.cells = keep(field.cells, blocked.words().size_bytes());
    shortener_ = {field, blocked.extent(), graph.metric(), job.shortening_rounds};

    std::vector<std::int64_t> offsets{0};
    for (std::int32_t v = 0; v < graph.size(); ++v)
      offsets.push_back(offsets.back() + std::ssize(graph.kept_edges(v)));
    const HostBuffer<Edge> edges(offsets.back());
    for (std::int32_t v = 0; v < graph.size(); ++v)
      std::ranges::copy(graph.kept_edges(v), edges.data() + offsets[v]);
    edges_ = {keep(offsets.data(), offsets.size()), keep(edges.data(), edges.size())};

    NearbyView nearby = job.nearby.view();
    for (std::size_t tile = 1; tile < job.nearby.offsets.size(); ++tile) {
      most_seen_ = std::max(most_seen_,
                            (nearby.offsets[tile] - nearby.offsets[tile - 1]) * VertexGroup::kSize);
    }
    nearby.offsets = keep(nearby.offsets, job.nearby.offsets.size());
    nearby.groups = keep(nearby.groups, job.nearby.groups.size());

    const int side = WeightMatrix::padded(graph.size());
    table_ = executor_.allocate<Weight>(std::int64_t{side} * side);
    graph_ = {field,        graph.metric(), keep(graph.vertices().data(), graph.size()),
              graph.size(), nearby,         {table_.data(), side, side}};
    const CudaExecutor watched = executor_.watching(monitor);
    fill_table(graph_.table, edges_, graph.size(), watched);
    close_ways(graph_.table, watched, monitor);
    watched.wait();
  }

  Paths find(std::span<const CellPair> pairs, const Monitor& monitor) override {
    const CudaExecutor executor = executor_.watching(monitor);
    const double block_bytes = 2.0 * EdgeScratch::kWarpsPerBlock * most_seen_ * sizeof(Edge);
    const double blocks =
        std::min(std::min(working_bytes_ / 2, 0x1p28) / block_bytes, std::ssize(pairs) / 16.0);
    EdgeScratch scratch{nullptr, most_seen_, static_cast<int>(std::clamp(blocks, 1.0, 4096.0))};
    const auto edges = executor.allocate<Edge>(
        static_cast<std::int64_t>(scratch.blocks * block_bytes / sizeof(Edge)));
    scratch.edges = edges.data();

    Paths paths{HostBuffer<Paths::View>(std::ssize(pairs))};
    const auto at_once =
        static_cast<std::size_t>(std::min(working_bytes_ / 2 / kBytesPerQuery, 0x1p18));
    for (std::size_t first = 0; first < pairs.size(); first += at_once) {
      monitor.progress("routes", static_cast<double>(first) / pairs.size());
      const auto count = static_cast<std::int32_t>(std::min(at_once, pairs.size() - first));
      const auto ends = executor.upload(pairs.subspan(first, count));
      const auto passages = executor.allocate<Passage>(count);
      find_passages_async(graph_, ends.data(), count, scratch, passages.data(), executor);
      DevicePaths found = trace(graph_, edges_, ends.data(), passages.data(), count, executor);
      if (shortener_.rounds > 0) found = shorten(found, shortener_, executor);
      download(found, executor, paths.views.data() + first,
               paths.stores.emplace_back(found.cells.size()));
    }
    return paths;
  }

  std::unique_ptr<Weigher> aim_at(std::span<const Cell> targets, const Monitor& monitor) override {
    return make_weigher(graph_, targets, working_bytes_, executor_.watching(monitor));
  }

 private:
  template <class T>
  const T* keep(const T* values, std::size_t count) {
    return reinterpret_cast<const T*>(
        kept_.emplace_back(executor_.upload(std::as_bytes(std::span(values, count)))).data());
  }

  static void download(const DevicePaths& paths, const CudaExecutor& executor, Paths::View* views,
                       const HostBuffer<PackedCell>& store) {
    std::vector<std::int64_t> offsets(paths.offsets.size());
    executor.download(paths.offsets.data(), std::span(offsets));
    executor.download(paths.cells.data(), std::span(store.data(), store.size()));
    for (std::size_t i = 0; i + 1 < offsets.size(); ++i) {
      views[i] = {store.data() + offsets[i], static_cast<std::int32_t>(offsets[i + 1] - offsets[i]),
                  false};
    }
  }

  CudaExecutor executor_;
  double working_bytes_;
  std::vector<DeviceBuffer<std::byte>> kept_;
  DeviceBuffer<Weight> table_;
  GraphView graph_;
  EdgeLists edges_{};
  Shortener shortener_;
  int most_seen_ = VertexGroup::kSize;  ///< Of the vertices, by any one cell.
};

}  // namespace

std::shared_ptr<DeviceRouter> make_router(const RouterJob& job, const CudaExecutor& executor,
                                          const Monitor& monitor) {
  const BitGrid& blocked = job.graph.checker().blocked();
  const double side = WeightMatrix::padded(job.graph.size());
  double bytes =
      side * side * sizeof(Weight) +
      static_cast<double>(leap_field_bytes(blocked.extent()) + blocked.words().size_bytes() +
                          std::span(job.nearby.groups).size_bytes());
  for (std::int32_t v = 0; v < job.graph.size(); ++v)
    bytes += static_cast<double>(job.graph.kept_edges(v).size_bytes());
  if (bytes + kLeastWorkingBytes > job.room_bytes) return nullptr;
  return std::make_shared<CudaRouter>(job, job.room_bytes - bytes, executor, monitor);
}

}  // namespace prm::cuda
