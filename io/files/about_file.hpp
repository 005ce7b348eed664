#pragma once

#include <filesystem>

#include "kernels/base/error.hpp"
#include "kernels/base/monitor.hpp"

namespace prm {

/// Runs `work`, and puts "PATH: " before the message of any Error that lacks it.
template <class Work>
decltype(auto) about_file(const std::filesystem::path& path, Work&& work) {
  try {
    return work();
  } catch (const Error& error) {
    const std::string prefix = path.string() + ": ";
    const std::string message = error.what();
    if (error.failure() == Failure::kCancelled || message.starts_with(prefix)) throw;
    throw Error(error.failure(), prefix + message);
  }
}

/// A monitor that does the same for its notes and warnings. The given one must outlive it.
inline Monitor monitor_of_file(const std::filesystem::path& path, const Monitor& monitor) {
  const auto named = [file = path.string()](std::string_view text) {
    return (text.starts_with(file) ? "" : file + ": ") + std::string(text);
  };
  return {.cancel = monitor.cancel,
          .on_note = [&monitor, named](std::string_view text) { monitor.note(named(text)); },
          .on_warning = [&monitor, named](std::string_view text) { monitor.warn(named(text)); }};
}

}  // namespace prm
