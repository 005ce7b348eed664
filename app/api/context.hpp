#pragma once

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
    cancel_ = false;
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

  /// These need no turn.
  const RuntimeSettings& settings() const { return context_.settings(); }
  ThreadPool& threads() { return context_.threads(); }
  void cancel() { cancel_ = true; }

  void on_message(prm_message_handler handler, void* user_data);

 private:
  static inline std::mutex files_;

  Context context_;
  std::mutex mutex_;
  std::atomic<bool> cancel_ = false;
  Monitor monitor_{.cancel = &cancel_};
};

}  // namespace prm::api

struct prm_context {
  std::shared_ptr<prm::api::SharedContext> shared;
};
