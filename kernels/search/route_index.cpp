#include "kernels/search/route_index.hpp"

#include "kernels/base/locking.hpp"

namespace prm {

RouteIndex::~RouteIndex() {
  interrupt_ = true;
}

/// Building a table costs about as much as half as many searches as there are vertices.
RouteIndex::Level RouteIndex::level_for(double queries) {
  if (level_ == kTable) return kTable;
  const double all = queries_ += queries;
  return all > 128 + graph_.size() / 2.0 ? kTable : all > 128 ? kLandmarks : kNothing;
}

void RouteIndex::expect(double queries, ThreadPool& threads, const Monitor& monitor) {
  if (const Level level = level_for(queries); level > level_) {
    const auto lock = take_over(monitor);
    build(level, threads, monitor);
  }
}

void RouteIndex::expect_one() {
  const Level level = level_for(1);
  if (level <= level_ || failed_) return;
  const std::scoped_lock lock(background_mutex_);
  if (background_.valid() &&
      background_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
    return;
  background_ = std::async(std::launch::async, [this, level] {
    const std::scoped_lock building(mutex_);
    try {
      ThreadPool alone(1);
      build(level, alone, {&interrupt_});
    } catch (const std::exception&) {
      // Queries go on without the index. Only a build that was interrupted is worth another try.
      failed_ = !interrupt_;
    }
  });
}

/// Interrupts a background build and takes the lock, since the caller can build with more threads.
std::unique_lock<std::timed_mutex> RouteIndex::take_over(const Monitor& monitor) {
  interrupt_ = true;
  const std::shared_ptr<void> resume(nullptr, [this](void*) { interrupt_ = false; });
  return lock_unless_cancelled(mutex_, monitor);
}

void RouteIndex::prepare(ThreadPool& threads, const Monitor& monitor) {
  const auto lock = take_over(monitor);
  build(kTable, threads, monitor);
}

bool RouteIndex::has_room_for_table(double bytes, ThreadPool& threads, const Monitor& monitor) {
  const CpuExecutor executor(threads, monitor);
  const auto fits = [&] { return bytes <= graph_.memory().spare_bytes(); };
  if (!fits() || !graph_.reversed().keep_all_edges(executor)) return false;
  try {
    if (!nearby_) nearby_ = graph_.nearby(executor);
  } catch (const OverBudget&) {
    return false;
  }
  return nearby_ && fits();
}

void RouteIndex::build(Level level, ThreadPool& threads, const Monitor& monitor) {
  if (level <= level_) return;
  const StageTimer timer(monitor.profile, "index", graph_.size(), "vertices");
  const double search_bytes = ManySources::bytes_for(graph_.size());
  if (level == kTable && graph_.size() <= RouteTable::kMostVertices &&
      has_room_for_table(RouteTable::bytes_for(graph_.size()) + threads.size() * search_bytes,
                         threads, monitor)) {
    table_.emplace(graph_, nearby_->view(), threads, monitor);
  }
  if (level_ == kNothing) {
    // A search without landmarks gains from the kept edges too.
    const bool has_edges = !table_ && graph_.keep_all_edges(CpuExecutor(threads, monitor));
    const bool fit = has_edges && 2 * search_bytes <= graph_.memory().spare_bytes();
    landmarks_.emplace(wants_landmarks_ && fit ? find_landmarks(graph_, monitor) : Landmarks());
  }
  level_ = level;
}

void RouteIndex::drop_router() {
  has_router_ = false;
  router_.reset();
  shared_with_gpu_.reset();
  scene_.reset();
}

void RouteIndex::leave_gpu() {
  const auto lock = take_over({});
  drop_router();
}

std::shared_ptr<DeviceRouter> RouteIndex::router_on(const std::shared_ptr<Backend>& gpu,
                                                    ThreadPool& threads, const Monitor& monitor) {
  const auto lock = take_over(monitor);
  if (gpu == gpu_ && router_) return router_;
  drop_router();
  gpu_ = gpu;
  graph_.find_edges_on(gpu, threads, monitor);
  if (graph_.size() > RouterJob::kMostVertices || !has_room_for_table(0, threads, monitor))
    return nullptr;

  const StageTimer timer(monitor.profile, "index", graph_.size(), "vertices");
  scene_ = graph_.scene(gpu, {monitor.cancel});
  SearchMemory& memory = graph_.memory();
  const std::optional<std::uint64_t> own_bytes = gpu->device_memory();
  const double room_bytes =
      own_bytes
          ? std::min(0.9 * static_cast<double>(*own_bytes), memory.limit_bytes())
          : std::clamp(memory.spare_bytes(), 0.0, RouteTable::bytes_for(graph_.size()) + 0x1p28);
  router_ = scene_->load_router({graph_, *nearby_, room_bytes}, monitor);
  if (!router_) scene_.reset();
  if (router_ && !own_bytes) shared_with_gpu_ = memory.lease(room_bytes);
  has_router_ = router_ != nullptr;
  return router_;
}

}  // namespace prm
