#include "app/cli/console.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <limits>
#include <system_error>

namespace prm {
namespace {

/// Short work shows no bar.
constexpr double kFirstBarSeconds = 0.4;
constexpr double kBarStepSeconds = 0.1;
constexpr int kBarCells = 30;

/// A line that wrapped could not be drawn over.
int terminal_columns() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Console::Console(const std::atomic<bool>& cancel)
    : logger_("prm", std::make_shared<spdlog::sinks::stderr_sink_st>()),
      monitor_{&cancel, [this](std::string_view stage, double done) { draw_bar(stage, done); },
               [this](std::string_view message) { log(spdlog::level::info, message); },
               [this](std::string_view message) { log(spdlog::level::warn, message); }},
      next_bar_s_(::isatty(STDERR_FILENO) != 0 ? kFirstBarSeconds
                                               : std::numeric_limits<double>::infinity()) {
  logger_.set_pattern("%n: %l: %v");
}

void Console::be_verbose() {
  logger_.set_level(spdlog::level::debug);
  logger_.set_pattern("%T.%e %n: %l: %v");
}

void Console::print(std::string_view result) {
  const std::scoped_lock lock(mutex_);
  erase_bar();
  while (!result.empty()) {
    const ssize_t written = ::write(STDOUT_FILENO, result.data(), result.size());
    if (written >= 0) {
      result.remove_prefix(written);
    } else if (errno == EAGAIN) {  // The reader made the pipe non-blocking.
      pollfd output{STDOUT_FILENO, POLLOUT, 0};
      ::poll(&output, 1, -1);
    } else {
      throw Error(Failure::kRuntime, "cannot write the results to standard output: " +
                                         std::generic_category().message(errno));
    }
  }
}

void Console::log(spdlog::level::level_enum level, std::string_view message) {
  const std::string line = printable(message);
  const std::scoped_lock lock(mutex_);
  erase_bar();
  logger_.log(level, spdlog::string_view_t(line));
}

void Console::draw_bar(std::string_view stage, double share_done) {
  const std::scoped_lock lock(mutex_);
  if (!logger_.should_log(spdlog::level::info) || running_.seconds() < next_bar_s_) return;
  next_bar_s_ = running_.seconds() + kBarStepSeconds;
  const double share = std::clamp(share_done, 0.0, 1.0);
  const std::string filled(static_cast<std::size_t>(share * kBarCells), '#');
  const std::string bar =
      fmt::format("{:>9} [{:.<{}}] {:3.0f}%", stage, filled, kBarCells, 100 * share);
  std::fputs(("\r" + bar.substr(0, terminal_columns() - 1) + "\033[K").c_str(), stderr);
  bar_is_drawn_ = true;
}

void Console::erase_bar() {
  if (bar_is_drawn_) std::fputs("\r\033[K", stderr);
  bar_is_drawn_ = false;
}

std::string printable(std::string_view text) {
  std::string safe(text);
  std::ranges::replace_if(safe, [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
  return safe;
}

}  // namespace prm
