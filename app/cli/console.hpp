#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string_view>

#include "kernels/base/monitor.hpp"
#include "kernels/base/profile.hpp"

namespace spdlog {
class logger;  // NOLINT(readability-identifier-naming)
}

namespace prm {

enum class Verbosity { kQuiet, kNormal, kVerbose };

/// All that the program says: results on standard output, logs and progress on standard error.
/// A message is always one line. Any thread may use it.
class Console {
 public:
  explicit Console(const std::atomic<bool>& cancel);

  void set_verbosity(Verbosity verbosity);

  /// Sends a library's notes, warnings and progress here.
  const Monitor& monitor() const { return monitor_; }

  /// Writes at once. Throws kRuntime if nobody reads or the disk is full.
  void print(std::string_view result);

  void detail(std::string_view message);  ///< Only with --verbose.
  void error(std::string_view message);   ///< Even with --quiet.

 private:
  enum class Level { kDetail, kNote, kWarning, kError };

  void log(Level level, std::string_view message);
  void draw_bar(std::string_view stage, double share_done);
  void erase_bar();

  std::mutex mutex_;
  std::shared_ptr<spdlog::logger> logger_;
  Monitor monitor_;
  Verbosity verbosity_ = Verbosity::kNormal;
  Stopwatch running_;
  double next_bar_s_;
  bool bar_is_drawn_ = false;
};

/// The text with control characters, which a name from a file may hold, made into `?`.
std::string printable(std::string_view text);

}  // namespace prm
