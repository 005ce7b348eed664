#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "kernels/base/monitor.hpp"
#include "kernels/base/thread_pool.hpp"
#include "kernels/model/map.hpp"

namespace prm {

/// Gives the map the keep-out zones of these files, each a mask in any map format or a file of
/// shapes, and warns of those that miss it. Returns a line on what the files were, without their
/// names. Throws as `read_map` does. May call HDF5.
std::string add_zones(Map& map, std::span<const std::string> files, ThreadPool& threads,
                      const Monitor& monitor = {}, std::uint64_t memory_limit = 0);

}  // namespace prm
