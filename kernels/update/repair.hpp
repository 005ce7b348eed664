#pragma once

#include <span>

#include "kernels/collision/build_leap_field.hpp"
#include "kernels/model/cell_box.hpp"
#include "kernels/model/map.hpp"
#include "kernels/search/vertices.hpp"

/// Brings what was derived from a grid up to date, where it may have changed only in some boxes.
namespace prm {

/// Makes `blocked` what `blocked_cells` gives for this map and a robot of whole cells.
void repair_margin(BitGrid& blocked, const Map& map, const RobotModel& robot,
                   std::span<const CellBox> changed, CpuExecutor executor);

/// A field for the new grid, which must outlive it. Its empty boxes only ever shrink, so walks give
/// the same verdicts as in a new field, but slow down over many repairs.
LeapField<CpuExecutor> repaired_field(const LeapFieldView& earlier, BitGridView blocked,
                                      std::span<const CellBox> changed,
                                      const CpuExecutor& executor);

/// The earlier vertices that are still corners, and some of the corners that are new.
Vertices repaired_vertices(std::span<const Vertex> earlier, const BitGrid& before,
                           const BitGrid& after, std::span<const CellBox> changed,
                           const CpuExecutor& executor, std::pmr::memory_resource& memory);

}  // namespace prm
