#include "kernels/cuda/router.cuh"

namespace prm::cuda {
namespace {

constexpr int kMostRowsAtOnce = 1024;
/// A walk, against the lightest of calls.
constexpr int kEffort = 2;

/// The weight of the edge between a vertex and one of some cells; kFar for none, and for padding.
__device__ Weight edge_weight(const GraphView& graph, std::int64_t vertex, const Cell* cells,
                              std::int64_t count, std::int64_t index) {
  if (vertex >= graph.size || index >= count) return kFar;
  const Vertex to = graph.vertices[vertex];
  return to.is_tangent(cells[index]) && graph.sees(cells[index], to.cell)
             ? graph.metric(cells[index], to.cell)
             : kFar;
}

void find_exits(const GraphView& graph, const Cell* targets, std::int64_t count, WeightMatrix exits,
                const CudaExecutor& executor) {
  // Neighbouring threads take neighbouring vertices, whose walks are alike.
  const auto weigh = [=] __device__(std::int64_t i) {
    const std::int64_t vertex = i % exits.rows;
    exits.row(vertex)[i / exits.rows] = edge_weight(graph, vertex, targets, count, i / exits.rows);
  };
  executor.for_each(exits.rows * exits.stride, weigh, kEffort);
}

/// Two min-plus products: entries, by the table, by exits.
void weigh_rows(const GraphView& graph, std::span<const Cell> from, const Cell* targets, int count,
                WeightMatrix exits, Weight* rows, const CudaExecutor& executor) {
  const auto sources = std::ssize(from);
  const std::int64_t padded = WeightMatrix::padded(sources);
  const auto source_buffer = executor.upload(from);
  const Cell* cells = source_buffer.data();
  const auto buffer = executor.allocate<Weight>(padded * (2 * exits.rows + exits.columns));
  const WeightMatrix entries{buffer.data(), static_cast<int>(padded), exits.rows};
  const WeightMatrix to_vertices{entries.row(padded), entries.rows, exits.rows};
  const WeightMatrix to_targets{to_vertices.row(padded), entries.rows, exits.columns};

  const auto enter = [=] __device__(std::int64_t i) {
    entries.data[i] = edge_weight(graph, i % entries.columns, cells, sources, i / entries.columns);
    to_vertices.data[i] = kFar;
  };
  executor.for_each(padded * entries.columns, enter, kEffort);
  const auto go_straight = [=] __device__(std::int64_t i) {
    const std::int64_t row = i / to_targets.columns;
    const std::int64_t column = i % to_targets.columns;
    const bool seen = row < sources && column < count && graph.sees(cells[row], targets[column]);
    to_targets.data[i] = seen ? graph.metric(cells[row], targets[column]) : kFar;
  };
  executor.for_each(padded * to_targets.columns, go_straight, kEffort);
  min_plus_async(to_vertices, entries, graph.table, executor);
  min_plus_async(to_targets, to_vertices, exits, executor);
  PRM_CUDA(cudaMemcpy2DAsync(rows, count * sizeof(Weight), to_targets.data,
                             to_targets.stride * sizeof(Weight), count * sizeof(Weight), sources,
                             cudaMemcpyDeviceToHost, executor.stream()));
  executor.wait();
}

class CudaWeigher : public Weigher {
 public:
  CudaWeigher(const GraphView& graph, std::span<const Cell> targets, std::size_t rows_at_once,
              const CudaExecutor& executor)
      : graph_(graph),
        executor_(executor),
        rows_at_once_(rows_at_once),
        targets_(executor.upload(targets)),
        buffer_(
            executor.allocate<Weight>(graph.table.stride * WeightMatrix::padded(targets_.size()))),
        exits_{buffer_.data(), graph.table.rows, WeightMatrix::padded(targets_.size())} {
    find_exits(graph, targets_.data(), targets_.size(), exits_, executor);
  }

  void weigh(std::span<const Cell> sources, Weight* rows, const Monitor& monitor) override {
    for (std::size_t first = 0; first < sources.size(); first += rows_at_once_) {
      weigh_rows(graph_, sources.subspan(first, std::min(rows_at_once_, sources.size() - first)),
                 targets_.data(), static_cast<int>(targets_.size()), exits_,
                 rows + first * targets_.size(), executor_.watching(monitor));
    }
  }

 private:
  GraphView graph_;
  CudaExecutor executor_;
  std::size_t rows_at_once_;
  DeviceBuffer<Cell> targets_;
  DeviceBuffer<Weight> buffer_;
  WeightMatrix exits_;
};

}  // namespace

std::unique_ptr<Weigher> make_weigher(const GraphView& graph, std::span<const Cell> targets,
                                      double room_bytes, const CudaExecutor& executor) {
  const double vertices = graph.table.rows;
  const double columns = WeightMatrix::padded(std::ssize(targets));
  const double rows =
      (room_bytes / sizeof(Weight) - (vertices + 3) * columns) / (2 * vertices + columns);
  if (rows < WeightMatrix::kSide) return nullptr;
  const auto tiles =
      static_cast<std::size_t>(std::min<double>(rows, kMostRowsAtOnce) / WeightMatrix::kSide);
  return std::make_unique<CudaWeigher>(graph, targets, tiles * WeightMatrix::kSide, executor);
}

}  // namespace prm::cuda
