#pragma once

#include <memory_resource>

#include "kernels/base/monitor.hpp"
#include "kernels/model/bit_grid.hpp"
#include "kernels/search/path.hpp"

namespace prm {

/// The shortest way between two free cells by steps along the axes, or none if that is not shorter
/// than `bound_m`, which must be finite. It takes time and memory for each cell within the bound.
Path find_axis_steps(BitGridView blocked, const PathMetric& metric, Cell start, Cell goal,
                     double bound_m, std::pmr::memory_resource& memory, const Monitor& monitor);

}  // namespace prm
