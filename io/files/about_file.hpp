#pragma once

#include <filesystem>

#include "kernels/model/error.hpp"

namespace prm {

/// Runs `work`, and puts "PATH: " before the message of any Error that it throws.
template <class Work>
decltype(auto) about_file(const std::filesystem::path& path, Work&& work) {
  try {
    return work();
  } catch (const Error& error) {
    if (error.failure() == Failure::kCancelled) throw;
    throw Error(error.failure(), path.string() + ": " + error.what());
  }
}

}  // namespace prm
