#pragma once

#include <atomic>
#include <functional>
#include <string_view>

#include "kernels/base/error.hpp"

namespace prm {

class Profile;

/// Connects a long computation to its caller, for cancelling, progress, messages and timing. Every
/// member is optional.
struct Monitor {
  /// The flag that cancels the work. It may be set from any thread or a signal handler.
  const std::atomic<bool>* cancel = nullptr;
  /// These are called on the thread that started the work.
  std::function<void(std::string_view stage, double share_done)> on_progress;
  std::function<void(std::string_view message)> on_note;
  std::function<void(std::string_view message)> on_warning;
  /// Receives the time of each stage, also on that thread.
  Profile* profile = nullptr;

  /// Throws kCancelled once the flag is set. Safe on any thread.
  void check() const {
    if (cancel != nullptr && cancel->load(std::memory_order_relaxed)) {
      throw Error(Failure::kCancelled, "stopped before the work was done");
    }
  }
  void progress(std::string_view stage, double share_done) const {
    check();
    if (on_progress) on_progress(stage, share_done);
  }
  /// Returns a monitor for one step, whose progress is scaled into the range `from` to `to` of the
  /// whole. It must not outlive this monitor.
  Monitor part(double from, double to) const {
    const auto scaled = [=, this](std::string_view stage, double done) {
      progress(stage, from + done * (to - from));
    };
    return {cancel, scaled, on_note, on_warning, profile};
  }
  void note(std::string_view message) const {
    if (on_note) on_note(message);
  }
  void warn(std::string_view message) const {
    if (on_warning) on_warning(message);
  }
};

}  // namespace prm
