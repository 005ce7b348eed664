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
                const GraphEnds& targets, WeightMatrix exits, WeightMatrix to_targets,
                const CudaExecutor& executor) {
  const std::int64_t padded = to_targets.rows;
  const auto buffer = executor.allocate<Weight>(padded * 2 * exits.rows);
  const WeightMatrix entries{buffer.data(), to_targets.rows, exits.rows};
  const WeightMatrix to_vertices{entries.row(padded), entries.rows, exits.rows};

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
}

/// An entry that the host must settle. It gets the entry's weight, and gives back its length.
struct Doubt {
  std::uint32_t entry;
  Weight weight;
  float length_m;
};

/// Turns weights into lengths, and returns the entries that the rule leaves in doubt.
std::vector<Doubt> apply_rule(const LengthRule& rule, const LengthEnd* sources, std::int64_t rows,
                              std::span<const LengthEnd> targets, WeightMatrix weights,
                              float* lengths, const CudaExecutor& executor) {
  const std::int64_t columns = std::ssize(targets);
  unsigned count = 0;
  const auto counter = executor.upload(std::span<const unsigned>(&count, 1));
  const auto list = executor.allocate<Doubt>(rows * columns);
  executor.for_each(rows * columns, [=, listed = counter.data(),
                                     doubts = list.data()] __device__(std::int64_t entry) {
    const Weight weight = weights.row(entry / columns)[entry % columns];
    const float length = rule.length_m(sources[entry / columns], targets[entry % columns], weight);
    lengths[entry] = length;
    if (isnan(length))
      doubts[atomicAdd(listed, 1)] = {static_cast<std::uint32_t>(entry), weight, 0};
  });
  executor.download(counter.data(), std::span(&count, 1));
  std::vector<Doubt> doubts(count);
  executor.download(list.data(), std::span(doubts));
  return doubts;
}

void put_settled(std::span<const Doubt> settled, float* lengths, const CudaExecutor& executor) {
  const auto list = executor.upload(settled);
  executor.for_each(list.size(), [=, doubts = list.data()] __device__(std::int64_t i) {
    lengths[doubts[i].entry] = doubts[i].length_m;
  });
}

class CudaWeigher : public Weigher {
 public:
  CudaWeigher(const GraphView& graph, const AnyWalk& walk, const WeigherJob& job,
              std::int64_t rows_at_once, const CudaExecutor& executor)
      : graph_(graph),
        walk_(walk),
        rule_(job.rule),
        threads_(job.threads),
        executor_(executor),
        rows_at_once_(rows_at_once),
        columns_(job.targets.size()),
        anywhere_(graph.offsets != nullptr || !job.targets.on_graph.offsets.empty()),
        targets_(job.targets.on_graph, executor),
        ends_(executor.upload(job.targets.ends)),
        buffer_(executor.allocate<Weight>(graph.table.stride * WeightMatrix::padded(columns_))),
        exits_{buffer_.data(), graph.table.rows, WeightMatrix::padded(columns_)} {
    with_sight(walk, anywhere_, [&](const auto& sight) {
      find_exits(graph, sight, targets_.view(), exits_, executor);
    });
  }

  void measure(const MatrixPoints& sources, const Settle& settle, float* rows,
               const Monitor& monitor) override {
    const CudaExecutor executor = executor_.watching(monitor);
    const DeviceEnds all(sources.on_graph, executor);
    const auto ends = executor.upload(sources.ends);
    for (std::int64_t first = 0; first < sources.size(); first += rows_at_once_) {
      const std::int64_t count = std::min(rows_at_once_, sources.size() - first);
      const int padded = WeightMatrix::padded(count);
      const auto buffer = executor.allocate<Weight>(padded * exits_.stride);
      const WeightMatrix weights{buffer.data(), padded, exits_.columns};
      with_sight(walk_, anywhere_ || !sources.on_graph.offsets.empty(), [&](const auto& sight) {
        weigh_rows(graph_, sight, all.view().part(first, count), targets_.view(), exits_, weights,
                   executor);
      });
      const auto lengths = executor.allocate<float>(count * columns_);
      std::vector<Doubt> doubts =
          apply_rule(rule_, ends.data() + first, count, std::span(ends_.data(), columns_), weights,
                     lengths.data(), executor);
      const auto settle_one = [&](std::int64_t i) {
        Doubt& doubt = doubts[i];
        doubt.length_m =
            settle(first + doubt.entry / columns_, doubt.entry % columns_, doubt.weight);
      };
      CpuExecutor(threads_, monitor).for_each(std::ssize(doubts), settle_one, 64);
      put_settled(doubts, lengths.data(), executor);
      PRM_CUDA(cudaMemcpyAsync(rows + first * columns_, lengths.data(),
                               lengths.size() * sizeof(float), cudaMemcpyDefault,
                               executor.stream()));
      executor.wait();
    }
  }

 private:
  GraphView graph_;
  AnyWalk walk_;
  LengthRule rule_;
  ThreadPool& threads_;
  CudaExecutor executor_;
  std::int64_t rows_at_once_;
  std::int64_t columns_;
  bool anywhere_;
  DeviceEnds targets_;
  DeviceBuffer<LengthEnd> ends_;
  DeviceBuffer<Weight> buffer_;
  WeightMatrix exits_;
};

}  // namespace

std::unique_ptr<Weigher> make_weigher(const GraphView& graph, const AnyWalk& walk,
                                      const WeigherJob& job, double room_bytes,
                                      const CudaExecutor& executor) {
  const GraphEnds& targets = job.targets.on_graph;
  const double vertices = graph.table.rows;
  const double columns = WeightMatrix::padded(targets.size());
  // The sources are taken to list as many edges as the targets.
  room_bytes -= 2 * static_cast<double>(targets.edges.size_bytes());
  // Beside its exits, a target takes 25 words. An entry takes a weight, a length and a Doubt.
  const double rows =
      (room_bytes / sizeof(Weight) - (vertices + 25) * columns) / (2 * vertices + 5 * columns);
  if (rows < WeightMatrix::kSide) return nullptr;
  const int most_rows = std::max(kRowsPerStrength * card_strength(), WeightMatrix::kSide);
  const auto tiles =
      static_cast<std::int64_t>(std::min<double>(rows, most_rows) / WeightMatrix::kSide);
  return std::make_unique<CudaWeigher>(graph, walk, job, tiles * WeightMatrix::kSide, executor);
}

}  // namespace prm::cuda
