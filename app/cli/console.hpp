#pragma once

#include <spdlog/logger.h>

#include <atomic>
#include <mutex>
#include <string_view>

#include "kernels/base/monitor.hpp"
#include "kernels/base/profile.hpp"

namespace prm {

/// All that the program says: results on standard output, logs and progress on standard error.
/// A message is always one line. Any thread may use it.
class Console {
 public:
  explicit Console(const std::atomic<bool>& cancel);

  void be_quiet() { logger_.set_level(spdlog::level::err); }
  void be_verbose();

  /// Sends a library's notes, warnings and progress here.
  const Monitor& monitor() const { return monitor_; }

  /// Writes at once. Throws kRuntime if nobody reads or the disk is full.
  void print(std::string_view result);

  /// Only with --verbose.
  void detail(std::string_view message) { log(spdlog::level::debug, message); }
  /// Even with --quiet.
  void error(std::string_view message) { log(spdlog::level::err, message); }

 private:
  void log(spdlog::level::level_enum level, std::string_view message);
  void draw_bar(std::string_view stage, double share_done);
  void erase_bar();

  std::mutex mutex_;
  spdlog::logger logger_;
  Monitor monitor_;
  Stopwatch running_;
  double next_bar_s_;
  bool bar_is_drawn_ = false;
};

/// The text with control characters, which a name from a file may hold, made into `?`.
std::string printable(std::string_view text);

}  // namespace prm
