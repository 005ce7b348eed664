#pragma once

#include <memory_resource>
#include <vector>

#include "kernels/cpu/executor.hpp"
#include "kernels/model/bit_grid.hpp"
#include "kernels/search/weights.hpp"

namespace prm {

/// In Morton order.
using Vertices = std::pmr::vector<Vertex>;

/// Every free cell of a 2D grid that meets an obstacle at a corner alone. Routes that turn only
/// there join all that is connected, and none is longer than the best way by grid steps.
Vertices all_corners(BitGridView blocked, std::pmr::memory_resource& memory,
                     const Monitor& monitor);

/// Up to `most` cells beside the edges of obstacles, spread evenly over the map and over the twelve
/// ways that an edge can face.
Vertices spread_corners(BitGridView blocked, std::size_t most, const CpuExecutor& executor,
                        std::pmr::memory_resource& memory);

}  // namespace prm
