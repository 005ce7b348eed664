#include "kernels/corners/shorten.hpp"
#include "kernels/cuda/router.cuh"

namespace prm::cuda {
namespace {

/// Less than this beside the table is not worth working in.
constexpr double kLeastWorkingBytes = 16 << 20;
/// What a query takes on the device before its way is traced, and what each vertex of that adds.
constexpr double kBytesPerQuery = 256;
constexpr double kBytesPerVertex = 64;
/// In one launch.
constexpr double kQueriesPerStrength = 2048;

/// List k is items[offsets[k] - offsets[0]:offsets[k + 1] - offsets[0]].
template <class Item>
struct DeviceLists {
  const std::int64_t* offsets;
  std::int64_t count;
  DeviceBuffer<Item> items;
};

/// The edges that enter each vertex, as a CSR matrix.
struct EdgeLists {
  const std::int64_t* offsets;
  const Edge* edges;

  PRM_HD const Edge* operator()(std::int32_t vertex) const { return edges + offsets[vertex]; }
};

/// Reads the ways of some queries from the table.
struct Tracer {
  GraphView graph;
  EdgeLists edges;
  const Cell* ends;
  const Passage* passages;

  /// Calls `visit(item)` for a query's vertices or for the cells of its path, from the goal back.
  template <class Item, class Visit>
  __device__ void walk_back(std::int64_t query, Visit visit) const {
    constexpr bool kAsPath = std::is_same_v<Item, PackedCell>;
    const Passage passage = passages[query];
    if (!passage.exists() && passage.key != kStraight) return;
    if constexpr (kAsPath) visit(ends[2 * query + 1]);
    if (passage.exists()) {
      trace_back(passage, graph.table.row(passage.first()), edges, [&](std::int32_t vertex) {
        if constexpr (kAsPath) {
          visit(graph.vertices[vertex].cell);
        } else {
          visit(vertex);
        }
      });
    }
    if constexpr (kAsPath) visit(ends[2 * query]);
  }
};

template <class Item>
void count_items(const Tracer& tracer, std::int64_t count, std::int64_t* offsets,
                 const CudaExecutor& executor) {
  executor.for_each(count, [=] __device__(std::int64_t i) {
    int size = 0;
    tracer.walk_back<Item>(i, [&](Item) { ++size; });
    offsets[i] = size;
  });
  executor.counts_to_offsets(offsets, count);
}

template <class Item>
void trace(const Tracer& tracer, std::int64_t first, const DeviceLists<Item>& lists,
           const CudaExecutor& executor) {
  executor.for_each(lists.count, [=, offsets = lists.offsets,
                                  items = lists.items.data()] __device__(std::int64_t i) {
    Item* next = items + (offsets[i + 1] - offsets[0]);
    tracer.walk_back<Item>(first + i, [&](Item item) { *--next = item; });
  });
}

/// `sizes` has room for the result's offsets.
DeviceLists<PackedCell> shorten(const DeviceLists<PackedCell>& paths, const Shortener& shortener,
                                std::int64_t* sizes, const CudaExecutor& executor) {
  const std::int64_t* offsets = paths.offsets;
  // Room grows in proportion, so the offsets say where each path's starts.
  const auto room_of = [=] PRM_HD(std::int64_t cells_before, std::int64_t i) {
    return (Shortener::room_for(1) - Shortener::room_for(0)) * cells_before +
           Shortener::room_for(0) * i;
  };
  const auto turn_buffer = executor.allocate<Turn>(room_of(paths.items.size(), paths.count));
  Turn* turns = turn_buffer.data();
  executor.for_each(paths.count, [=, cells = paths.items.data()] __device__(std::int64_t i) {
    const std::int64_t first = offsets[i] - offsets[0];
    Turn* own = turns + room_of(first, i);
    const auto size = static_cast<int>(offsets[i + 1] - offsets[i]);
    for (int k = 0; k < size; ++k) own[k] = {cells[first + k]};
    sizes[i] = size > 2 ? shortener.shorten(own, size, [] {}) : size;
  });
  DeviceLists<PackedCell> result{
      sizes, paths.count,
      executor.allocate<PackedCell>(executor.counts_to_offsets(sizes, paths.count))};
  executor.for_each(paths.count, [=, cells = result.items.data()] __device__(std::int64_t i) {
    const Turn* own = turns + room_of(offsets[i] - offsets[0], i);
    for (std::int64_t at = sizes[i]; at < sizes[i + 1]; ++at) cells[at] = (own++)->cell;
  });
  return result;
}

/// With a field, the pairs that see each other become kStraight.
void reset_passages(const Cell* ends, std::int64_t count, std::optional<LeapFieldView> straight,
                    Passage* passages, const CudaExecutor& executor) {
  const bool tests = straight.has_value();
  const LeapFieldView field = straight.value_or(LeapFieldView{});
  executor.for_each(count, [=] __device__(std::int64_t i) {
    const Cell start = ends[2 * i];
    const Cell goal = ends[2 * i + 1];
    const bool is_straight = tests && (start == goal || !segment_collides(field, start, goal));
    passages[i] = is_straight ? Passage{kStraight} : Passage{};
  });
}

void fill_table(WeightMatrix table, EdgeLists edges, std::int32_t vertices,
                const CudaExecutor& executor) {
  executor.for_each(table.rows * table.stride / 4, [=] __device__(std::int64_t i) {
    reinterpret_cast<uint4*>(table.data)[i] = {kFar, kFar, kFar, kFar};
  });
  executor.for_each(std::int64_t{vertices} * 32, [=] __device__(std::int64_t task) {
    const auto to = static_cast<std::int32_t>(task / 32);
    if (task % 32 == 0) table.row(to)[to] = 0;
    for (const Edge* edge = edges(to) + task % 32; edge < edges(to + 1); edge += 32) {
      if (edge->to != to) table.row(edge->to)[to] = edge->weight;
    }
  });
}

class CudaRouter : public DeviceRouter {
 public:
  /// Uploads the graph. `working_bytes` is what is left beside it and its table.
  CudaRouter(const RouterJob& job, const AnyWalk& walk, Extent extent, double working_bytes,
             const CudaExecutor& executor, const Monitor& monitor)
      : executor_(executor), walk_(walk), extent_(extent), working_bytes_(working_bytes) {
    const SearchGraph& graph = job.graph;
    const SearchGraph& reversed = graph.reversed();
    std::vector<std::int64_t> offsets{0};
    for (std::int32_t v = 0; v < graph.size(); ++v)
      offsets.push_back(offsets.back() + std::ssize(reversed.kept_edges(v)));
    const HostBuffer<Edge> edges(offsets.back());
    for (std::int32_t v = 0; v < graph.size(); ++v)
      std::ranges::copy(reversed.kept_edges(v), edges.data() + offsets[v]);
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
    graph_ = {graph.metric(),
              keep(graph.vertices().data(), graph.size()),
              keep(graph.offsets().data(), graph.offsets().size()),
              graph.size(),
              nearby,
              {table_.data(), side, side}};
    const CudaExecutor watched = executor_.watching(monitor);
    fill_table(graph_.table, edges_, graph.size(), watched);
    close_ways(graph_.table, watched, monitor);
    watched.wait();
  }

  Ways find_ways(const GraphEnds& pairs, const Monitor& monitor) override {
    return find<std::int32_t>(pairs, std::nullopt, monitor);
  }
  Paths find_paths(std::span<const Cell> pairs, int rounds, const Monitor& monitor) override {
    const Shortener shortener{std::get<LeapingWalk>(walk_).field, extent_, graph_.metric, rounds};
    return find<PackedCell>({pairs}, shortener, monitor);
  }
  std::unique_ptr<Weigher> aim_at(const WeigherJob& job, const Monitor& monitor) override {
    return make_weigher(graph_, walk_, job, working_bytes_, executor_.watching(monitor));
  }

 private:
  template <class T>
  const T* keep(const T* values, std::size_t count) {
    return reinterpret_cast<const T*>(
        kept_.emplace_back(executor_.upload(std::as_bytes(std::span(values, count)))).data());
  }

  /// A quarter of the working memory goes to the queries of a batch, a quarter to as many of their
  /// ways as fit at once, and the rest to the edges of the ends.
  template <class Item>
  Lists<Item> find(const GraphEnds& pairs, const std::optional<Shortener>& shortener,
                   const Monitor& monitor) {
    const CudaExecutor executor = executor_.watching(monitor);
    const std::int64_t total = pairs.size() / 2;
    const double block_bytes = 2.0 * EdgeScratch::kWarpsPerBlock * most_seen_ * sizeof(Edge);
    const double blocks =
        std::min(std::min(working_bytes_ / 3, 0x1p28) / block_bytes, total / 16.0);
    EdgeScratch scratch{nullptr, most_seen_, static_cast<int>(std::clamp(blocks, 1.0, 4096.0))};
    const auto edges = executor.allocate<Edge>(
        static_cast<std::int64_t>(scratch.blocks * block_bytes / sizeof(Edge)));
    scratch.edges = edges.data();

    Lists<Item> lists(total);
    const auto at_once = static_cast<std::int64_t>(
        std::min(working_bytes_ / 4 / kBytesPerQuery, kQueriesPerStrength * card_strength()));
    const auto most_items = static_cast<std::int64_t>(working_bytes_ / 4 / kBytesPerVertex);
    for (std::int64_t first = 0; first < total; first += at_once) {
      monitor.progress("routes", static_cast<double>(first) / total);
      const std::int64_t count = std::min(at_once, total - first);
      const DeviceEnds ends(pairs.part(2 * first, 2 * count), executor);
      const auto passages = executor.allocate<Passage>(count);
      reset_passages(ends.cells.data(), count,
                     shortener ? std::optional(shortener->field) : std::nullopt, passages.data(),
                     executor);
      find_passages_async(graph_, walk_, ends.view(), scratch, passages.data(), executor);

      const Tracer tracer{graph_, edges_, ends.cells.data(), passages.data()};
      const auto offsets = executor.allocate<std::int64_t>(count + 1);
      count_items<Item>(tracer, count, offsets.data(), executor);
      std::vector<std::int64_t> known(count + 1);
      executor.download(offsets.data(), std::span(known));
      for (std::int64_t done = 0, end = 0; done < count; done = end) {
        const auto past = std::ranges::upper_bound(known, known[done] + most_items);
        end = std::max<std::int64_t>(past - known.begin() - 1, done + 1);
        DeviceLists<Item> found{offsets.data() + done, end - done,
                                executor.allocate<Item>(known[end] - known[done])};
        trace(tracer, done, found, executor);
        const auto sizes = executor.allocate<std::int64_t>(found.count + 1);
        if constexpr (std::is_same_v<Item, PackedCell>) {
          if (shortener->rounds > 0) found = shorten(found, *shortener, sizes.data(), executor);
        }
        download(found, executor, first + done, lists);
      }
    }
    return lists;
  }

  template <class Item>
  static void download(const DeviceLists<Item>& found, const CudaExecutor& executor,
                       std::int64_t first, Lists<Item>& lists) {
    const HostBuffer<Item>& store = lists.stores.emplace_back(found.items.size());
    std::vector<std::int64_t> offsets(found.count + 1);
    executor.download(found.offsets, std::span(offsets));
    executor.download(found.items.data(), std::span(store.data(), store.size()));
    for (std::int64_t i = 0; i < found.count; ++i) {
      lists.views.data()[first + i] = {store.data() + (offsets[i] - offsets[0]),
                                       store.data() + (offsets[i + 1] - offsets[0])};
    }
  }

  CudaExecutor executor_;
  AnyWalk walk_;
  Extent extent_;
  double working_bytes_;
  std::vector<DeviceBuffer<std::byte>> kept_;
  DeviceBuffer<Weight> table_;
  GraphView graph_;
  EdgeLists edges_{};
  int most_seen_ = VertexGroup::kSize;  ///< Of the vertices, by any one cell.
};

}  // namespace

std::shared_ptr<DeviceRouter> make_router(const RouterJob& job, const AnyWalk& walk, Extent extent,
                                          const CudaExecutor& executor, const Monitor& monitor) {
  const double side = WeightMatrix::padded(job.graph.size());
  double bytes =
      side * side * sizeof(Weight) + static_cast<double>(std::span(job.nearby.groups).size_bytes());
  for (std::int32_t v = 0; v < job.graph.size(); ++v)
    bytes += static_cast<double>(job.graph.reversed().kept_edges(v).size_bytes());
  if (bytes + kLeastWorkingBytes > job.room_bytes) return nullptr;
  return std::make_shared<CudaRouter>(job, walk, extent, job.room_bytes - bytes, executor, monitor);
}

}  // namespace prm::cuda
