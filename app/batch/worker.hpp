#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "app/batch/messages.hpp"

namespace prm {

/// A process that opens files on the batch's behalf, so that a library's crash or hang costs one
/// file. It is a fresh run of this executable, and shares no CUDA or HDF5 state.
///
/// A task throws what it threw in the worker, or kInput if the worker died or ran out of time.
class Worker {
 public:
  struct Terms {
    MapOverrides overrides;
    int threads = 1;
    std::uint64_t memory_limit = 0;
    double timeout_s = 0;  ///< For each task; 0 is no limit.
    /// Called while a task runs; by throwing, it gives the task up.
    std::function<void()> check;
  };

  explicit Worker(Terms terms) : terms_(std::move(terms)) {}
  ~Worker() { stop(); }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  /// Starts the process unless it is alive. It dies with the calling thread, so call this on one
  /// that lasts; the tasks may then run on any.
  void revive();

  Survey survey(const std::filesystem::path& file) { return ask<Survey>(Task::kSurvey, file); }
  DecodedMap decode(const std::filesystem::path& map) {
    return ask<DecodedMap>(Task::kDecode, map);
  }
  StoredRoadmap inspect(const std::filesystem::path& roadmap) {
    return ask<StoredRoadmap>(Task::kInspect, roadmap);
  }

 private:
  template <class Result>
  Result ask(Task task, const std::filesystem::path& file) {
    Result result;
    run(task, file, [&] { result = channel_->receive<Result>(); });
    return result;
  }
  void run(Task task, const std::filesystem::path& file, const std::function<void()>& take_result);
  /// Returns how the process ended, for people.
  std::string stop();

  Terms terms_;
  pid_t pid_ = 0;
  std::optional<Channel> channel_;
};

}  // namespace prm
