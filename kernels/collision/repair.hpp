#pragma once

#include <span>

#include "kernels/base/executor.hpp"
#include "kernels/collision/build_leap_field.hpp"
#include "kernels/model/cell_box.hpp"
#include "kernels/model/map.hpp"

/// Brings what was derived from a grid up to date, where it may have changed only in some boxes.
namespace prm {

/// Copies a grid on all threads.
BitGrid copy_of(const BitGrid& grid, const CpuExecutor& executor);

/// Makes `blocked` what `blocked_cells` gives for this map and a robot of whole cells.
void repair_margin(BitGrid& blocked, const Map& map, const RobotModel& robot,
                   std::span<const CellBox> changed, CpuExecutor executor);

/// A field for the new grid, which must outlive it. Its empty boxes only ever shrink, so walks give
/// the same verdicts as in a new field, but slow down over many repairs.
LeapField<CpuExecutor> repaired_field(const LeapFieldView& earlier, BitGridView blocked,
                                      std::span<const CellBox> changed,
                                      const CpuExecutor& executor);

}  // namespace prm
