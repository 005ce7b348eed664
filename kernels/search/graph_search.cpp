#include "kernels/search/graph_search.hpp"

namespace prm {

Way GraphSearch::find(const GraphEnd& start, const GraphEnd& goal, const Monitor& monitor) const {
  if (const RouteTable* table = index_.table()) return table->find(start, goal);
  return alone_if_need_be([&] {
    std::unique_ptr<AStar> search;
    if (const std::scoped_lock lock(spare_mutex_); !spare_searches_.empty()) {
      search = std::move(spare_searches_.back());
      spare_searches_.pop_back();
    }
    if (!search) search = std::make_unique<AStar>(graph_, hurry_);
    Way way = search->find(start, goal, index_.landmarks(), monitor);
    const std::scoped_lock lock(spare_mutex_);
    spare_searches_.push_back(std::move(search));
    return way;
  });
}

void GraphSearch::measure(const MatrixPoints& sources, const MatrixPoints& targets,
                          const LengthRule& rule, const Settle& settle, const LengthSink& sink,
                          const std::shared_ptr<Backend>& gpu, const Monitor& monitor) const {
  const WeigherJob job{targets, rule, threads_};
  const auto router = router_on(gpu, monitor);
  std::unique_ptr<Weigher> weigher = router ? router->aim_at(job, monitor) : nullptr;
  float* const on_gpu = weigher ? sink.on_gpu : nullptr;
  if (!weigher) weigher = make_cpu_weigher(graph_, job, monitor);

  SearchMemory& memory = graph_.memory();
  const std::int64_t columns = targets.size();
  const double row_bytes = static_cast<double>(columns) * (sizeof(Weight) + sizeof(float));
  const double fitting = std::min(memory.spare_bytes() / 2, 0x1p27) / row_bytes;
  const auto block_rows = std::min(
      sources.size(), static_cast<std::int64_t>(std::clamp(fitting, double{kSources}, 2048.0)));
  const SearchMemory::Lease lease = memory.lease(block_rows * row_bytes);
  const HostBuffer<float> on_host(on_gpu != nullptr ? 0 : block_rows * columns);
  for (std::int64_t first = 0; first < sources.size(); first += block_rows) {
    monitor.progress("lengths", static_cast<double>(first) / sources.size());
    const std::int64_t rows = std::min(block_rows, sources.size() - first);
    float* const lengths = on_gpu != nullptr ? on_gpu + first * columns : on_host.data();
    const auto settle_here = [&](std::int64_t row, std::int64_t column, Weight weight) {
      return settle(first + row, column, weight);
    };
    weigher->measure(sources.part(first, rows), settle_here, lengths, monitor);
    sink.take(first, std::span(lengths, rows * columns));
  }
}

double GraphSearch::seconds_saved_by_gpu(Workload work, double route_s) const {
  const double vertices = graph_.size();
  if (vertices > RouterJob::kMostVertices) return 0;
  // These times are those of one core, and of a GPU a few times slower than the fastest.
  const double search_s = 5e-8 * vertices + 4e-10 * vertices * degree_;
  const double searches = vertices > RouteTable::kMostVertices ? work.routes
                          : index_.table() != nullptr ? 0
                                                      : std::min(work.routes, vertices / 2);
  const double pairs = work.sources * work.targets;
  const double cpu_s = (searches + work.sources) * search_s + work.routes * route_s + pairs * 4e-8;
  const double table_s = index_.has_router() ? 0 : 0.02 + 3e-13 * vertices * vertices * vertices;
  const double gpu_s = 1e-3 + table_s + work.routes * 5e-7 + pairs * (1e-9 + 3e-13 * vertices);
  return cpu_s / threads_.size() - gpu_s;
}

}  // namespace prm
