#pragma once

#include <filesystem>

#include "kernels/base/error.hpp"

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

}  // namespace prm
