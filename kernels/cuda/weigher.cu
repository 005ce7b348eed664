#include "kernels/cuda/router.cuh"

namespace prm::cuda {
namespace {

/// In one launch.
constexpr int kRowsPerStrength = 8;
/// A walk, against the lightest of calls.
constexpr int kEffort = 2;

/// The weight of the edge between a vertex and one of some ends; kFar for none, and for padding.
template <class Sight>
__device__ Weight edge_weight(const GraphView& graph, const Sight& sight, std::int64_t vertex,
                              const GraphEnds& ends, std::int64_t index) {
  if (vertex >= graph.size || index >= ends.size()) return kFar;
  const GraphEnd end = Sight::end(ends, index);
  if (end.is_listed) {
    std::size_t low = 0;
    for (std::size_t high = end.edges.size(); low < high;) {
      const std::size_t middle = (low + high) / 2;
      end.edges[middle].to < vertex ? low = middle + 1 : high = middle;
    }
    return low < end.edges.size() && end.edges[low].to == vertex ? end.edges[low].weight : kFar;
  }
  const Vertex to = graph.vertices[vertex];
  const GridPoint at = Sight::point(to.cell, graph.offsets, vertex);
  return to.reach > 0 && to.is_tangent(end.point.cell) && sight.sees(end.point, at)
             ? graph.metric(end.point, at)
             : kFar;
}

template <class Sight>
void find_exits(const GraphView& graph, const Sight& sight, const GraphEnds& targets,
                WeightMatrix exits, const CudaExecutor& executor) {
  // Neighbouring threads take neighbouring vertices, whose walks are alike.
  const auto weigh = [=] __device__(std::int64_t i) {
    const std::int64_t vertex = i % exits.rows;
    exits.row(vertex)[i / exits.rows] = edge_weight(graph, sight, vertex, targets, i / exits.rows);
  };
  executor.for_each(exits.rows * exits.stride, weigh, kEffort);
}

/// Two min-plus products: entries, by the table, by exits.
template <class Sight>
void weigh_rows(const GraphView& graph, const Sight& sight, const GraphEnds& sources,
                const GraphEnds& targets, WeightMatrix exits, Weight* rows,
                const CudaExecutor& executor) {
  const std::int64_t padded = WeightMatrix::padded(sources.size());
  const auto buffer = executor.allocate<Weight>(padded * (2 * exits.rows + exits.columns));
  const WeightMatrix entries{buffer.data(), static_cast<int>(padded), exits.rows};
  const WeightMatrix to_vertices{entries.row(padded), entries.rows, exits.rows};
  const WeightMatrix to_targets{to_vertices.row(padded), entries.rows, exits.columns};

  const auto enter = [=] __device__(std::int64_t i) {
    entries.data[i] = edge_weight(graph, sight, i % entries.columns, sources, i / entries.columns);
    to_vertices.data[i] = kFar;
  };
  executor.for_each(padded * entries.columns, enter, kEffort);
  const auto go_straight = [=] __device__(std::int64_t i) {
    const std::int64_t row = i / to_targets.columns;
    const std::int64_t column = i % to_targets.columns;
    if (row >= sources.size() || column >= targets.size()) return;
    const GraphEnd from = Sight::end(sources, row);
    const GraphEnd to = Sight::end(targets, column);
    if (!from.is_listed && !to.is_listed && sight.sees(from.point, to.point))
      to_targets.data[i] = graph.metric(from.point, to.point);
  };
  executor.for_each(padded * to_targets.columns,
                    [=] __device__(std::int64_t i) { to_targets.data[i] = kFar; });
  min_plus_async(to_vertices, entries, graph.table, executor);
  min_plus_async(to_targets, to_vertices, exits, executor);
  executor.for_each(padded * to_targets.columns, go_straight, kEffort);
  const std::size_t row_bytes = targets.size() * sizeof(Weight);
  PRM_CUDA(cudaMemcpy2DAsync(rows, row_bytes, to_targets.data, to_targets.stride * sizeof(Weight),
                             row_bytes, sources.size(), cudaMemcpyDeviceToHost, executor.stream()));
  executor.wait();
}

class CudaWeigher : public Weigher {
 public:
  CudaWeigher(const GraphView& graph, const AnyWalk& walk, const GraphEnds& targets,
              std::int64_t rows_at_once, const CudaExecutor& executor)
      : graph_(graph),
        walk_(walk),
        executor_(executor),
        rows_at_once_(rows_at_once),
        anywhere_(graph.offsets != nullptr || !targets.offsets.empty()),
        targets_(targets, executor),
        buffer_(
            executor.allocate<Weight>(graph.table.stride * WeightMatrix::padded(targets.size()))),
        exits_{buffer_.data(), graph.table.rows, WeightMatrix::padded(targets.size())} {
    with_sight(walk, anywhere_, [&](const auto& sight) {
      find_exits(graph, sight, targets_.view(), exits_, executor);
    });
  }

  void weigh(const GraphEnds& sources, Weight* rows, const Monitor& monitor) override {
    const CudaExecutor executor = executor_.watching(monitor);
    const DeviceEnds all(sources, executor);
    for (std::int64_t first = 0; first < sources.size(); first += rows_at_once_) {
      const GraphEnds some =
          all.view().part(first, std::min(rows_at_once_, sources.size() - first));
      with_sight(walk_, anywhere_ || !sources.offsets.empty(), [&](const auto& sight) {
        weigh_rows(graph_, sight, some, targets_.view(), exits_,
                   rows + first * targets_.cells.size(), executor);
      });
    }
  }

 private:
  GraphView graph_;
  AnyWalk walk_;
  CudaExecutor executor_;
  std::int64_t rows_at_once_;
  bool anywhere_;
  DeviceEnds targets_;
  DeviceBuffer<Weight> buffer_;
  WeightMatrix exits_;
};

}  // namespace

std::unique_ptr<Weigher> make_weigher(const GraphView& graph, const AnyWalk& walk,
                                      const GraphEnds& targets, double room_bytes,
                                      const CudaExecutor& executor) {
  const double vertices = graph.table.rows;
  const double columns = WeightMatrix::padded(targets.size());
  // The sources are taken to list as many edges as the targets.
  room_bytes -= 2 * static_cast<double>(targets.edges.size_bytes());
  const double rows =
      (room_bytes / sizeof(Weight) - (vertices + 11) * columns) / (2 * vertices + columns);
  if (rows < WeightMatrix::kSide) return nullptr;
  const int most_rows = std::max(kRowsPerStrength * card_strength(), WeightMatrix::kSide);
  const auto tiles =
      static_cast<std::int64_t>(std::min<double>(rows, most_rows) / WeightMatrix::kSide);
  return std::make_unique<CudaWeigher>(graph, walk, targets, tiles * WeightMatrix::kSide, executor);
}

}  // namespace prm::cuda
