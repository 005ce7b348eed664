#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <mutex>

#include "app/api/include/prm.h"
#include "app/pipeline/context.hpp"

namespace prm::api {

/// A Context that callers on several threads take turns at. Roadmaps keep theirs alive.
class SharedContext {
 public:
  explicit SharedContext(const RuntimeSettings& settings) : context_(settings) {}

  /// Returns `work(context, monitor)`, once no other is under way.
  template <class Work>
  auto run_exclusive(const Work& work) {
    const std::scoped_lock lock(mutex_);
    monitor_.cancel = cancel_flag();
    return work(context_, monitor_);
  }

  /// The same for work on files: one thread of the whole process may be in HDF5.
  template <class Work>
  auto run_exclusive_with_files(const Work& work) {
    return run_exclusive([&](Context& context, const Monitor& monitor) {
      const std::scoped_lock lock(files_);
      return work(context, monitor);
    });
  }

  /// These need no lock.
  ThreadPool& threads() { return context_.threads(); }
  /// For a call that starts now: the next `cancel` sets it.
  const std::atomic<bool>* cancel_flag();
  void cancel();

  void on_message(prm_message_handler handler, void* user_data);
  void on_progress(prm_progress_handler handler, void* user_data);

 private:
  static inline std::mutex files_;

  Context context_;
  std::mutex mutex_;
  /// Cancelling moves on to the next flag, which the first call to take it clears.
  std::array<std::atomic<bool>, 256> flags_{};
  std::atomic<std::uint32_t> generation_ = 0;
  Monitor monitor_;
};

}  // namespace prm::api

struct prm_context {
  std::shared_ptr<prm::api::SharedContext> shared;
};
