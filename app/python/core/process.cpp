#include "app/python/core/process.hpp"

#include <algorithm>
#include <deque>

#include "app/python/core/exit.hpp"
#include "io/hdf5/handle.hpp"
#include "kernels/backend/backend.hpp"
#include "kernels/base/gpu_original.hpp"
#include "kernels/base/locking.hpp"

namespace prm::python {
namespace {

constexpr std::size_t kKeptContexts = 4;

// A fork copies no threads, so whatever owns some is abandoned there, never used or destroyed.
int forks = 0;
// Not destroyed at exit either, when CUDA may have gone first.
std::deque<Context>* contexts = new std::deque<Context>;
std::timed_mutex hdf5_mutex;
std::atomic<int> cuda_users = 0;
bool cuda_is_inherited = false;

std::unique_ptr<Backend> start_gpu(bool mapped_memory) {
  std::unique_ptr<Backend> gpu;
  with_cuda([&] { gpu = make_cuda_backend(mapped_memory); });
  return gpu;
}

}  // namespace

void with_cuda(const std::function<void()>& work) {
  if (cuda_is_inherited) {
    throw Error(Failure::kUnavailable,
                "CUDA does not work in a process that was forked after it started; start workers "
                "with multiprocessing.get_context(\"spawn\")");
  }
  ++cuda_users;
  try {
    work();
  } catch (const Error& error) {
    // A fork may try for itself, and give the real reason.
    if (error.failure() == Failure::kUnavailable) --cuda_users;
    throw;
  }
}

Context context_for(const RuntimeSettings& settings) {
  const auto kept = std::ranges::find(*contexts, settings, &Context::settings);
  if (kept != contexts->end()) return *kept;
  if (contexts->size() == kKeptContexts) contexts->pop_front();
  return contexts->emplace_back(settings, start_gpu, Context::StartGpu::kWhenNeeded);
}

FileTurn::FileTurn(const Monitor& monitor) : lock_(lock_unless_cancelled(hdf5_mutex, monitor)) {
  H5dont_atexit();  // It counts only before the first other call.
  H5PLget_loading_state(&plugins_);
  hdf5::prepare_library();
  H5PLset_loading_state(0);
}

FileTurn::~FileTurn() {
  H5PLset_loading_state(plugins_);
}

void before_fork() {
  hdf5_mutex.lock();
  if (!cuda_is_inherited) GpuOriginal::move_all_to_host();
}

void after_fork(bool in_child) {
  hdf5_mutex.unlock();
  if (!in_child) return;
  ++forks;
  forget_running_work();
  contexts = new std::deque<Context>;
  cuda_is_inherited = cuda_users > 0;
}

HeldRoadmap::HeldRoadmap(Roadmap roadmap)
    : state_(std::make_unique<State>(State{std::move(roadmap), forks})) {}

HeldRoadmap::~HeldRoadmap() {
  if (state_->forks != forks) std::ignore = state_.release();
}

HeldRoadmap::State& HeldRoadmap::state() {
  if (state_->forks != forks) {
    auto own = std::make_unique<State>(State{state_->home.on(context_for(runtime())), forks});
    std::ignore = std::exchange(state_, std::move(own)).release();
  }
  return *state_;
}

UnknownSpace& HeldRoadmap::unknown_space() {
  State& own = state();
  if (!own.unknown_space) own.unknown_space = std::make_unique<UnknownSpace>(own.home);
  return *own.unknown_space;
}

Roadmap HeldRoadmap::on(const RuntimeSettings& settings) {
  State& own = state();
  if (settings == runtime()) return own.home;
  if (!own.guest || settings != own.guest->context().settings()) {
    own.guest = own.home.on(context_for(settings));
  }
  return *own.guest;
}

}  // namespace prm::python
