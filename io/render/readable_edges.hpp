#pragma once

#include <span>
#include <vector>

#include "kernels/base/monitor.hpp"
#include "kernels/base/thread_pool.hpp"
#include "kernels/model/roadmap_data.hpp"

namespace prm {

/// Few enough of the roadmap's edges between the `shown` nodes to be told apart: those to near
/// neighbours, less each that passes another node on its way (a Gabriel graph). `blocked` holds the
/// cells that the robot may not enter. Lanes are readable as they are.
std::vector<NodePair> readable_edges(const RoadmapData& roadmap,
                                     std::span<const std::int32_t> shown, const BitGrid& blocked,
                                     ThreadPool& threads, const Monitor& monitor);

}  // namespace prm
