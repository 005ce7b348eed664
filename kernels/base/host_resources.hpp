#pragma once

#include <cstdint>
#include <filesystem>

namespace prm {

// Finds how many cores and how much memory this process may use, also in a container. `root` is
// where /proc and /sys are looked for; tests point it at files of their own.

/// The cores of the affinity mask, or fewer if a cgroup's CPU quota pays for fewer.
int usable_cores(const std::filesystem::path& root = "/");

/// Bytes that can be allocated without swapping or throttling: `MemAvailable`, or less if that is
/// what a cgroup has left below its limit or its `memory.high`.
std::uint64_t available_memory(const std::filesystem::path& root = "/");

}  // namespace prm
