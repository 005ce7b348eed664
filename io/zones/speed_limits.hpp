#pragma once

#include <span>
#include <string>

#include "kernels/base/monitor.hpp"
#include "kernels/base/thread_pool.hpp"
#include "kernels/model/map.hpp"

namespace prm {

/// Gives the map the speed zones of these files, each the YAML of a Nav2 speed mask or a file of
/// shapes with a `speed_limit`, and warns of one that limits no cell. Throws kInput or kLimit.
void add_speed_zones(Map& map, std::span<const std::string> files, ThreadPool& threads,
                     const Monitor& monitor = {}, std::uint64_t memory_limit = 0);

}  // namespace prm
