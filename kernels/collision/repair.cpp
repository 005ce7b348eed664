#include "kernels/collision/repair.hpp"

#include "kernels/base/wide.hpp"
#include "kernels/collision/ground_band.hpp"
#include "kernels/collision/inflate.hpp"
#include "kernels/collision/sides.hpp"
#include "kernels/model/regions.hpp"

namespace prm {
namespace {

/// `changed` holds bricks, mirrored as the quadrant's boxes are. Shrinks each box that starts
/// outside them and reaches in.
PRM_WIDE void shrink_boxes(EmptyBox* boxes, const Extent bricks, const CellBox changed) {
  const Cell low = changed.low;
  const Cell high = changed.high;
  for (int z = std::max(low.z - field::kFar, 0); z <= high.z; ++z) {
    for (int y = std::max(low.y - field::kFar, 0); y <= high.y; ++y) {
      EmptyBox* row = boxes + bricks.index({0, y, z});
      // Without branches, it becomes vector code.
      for (int x = std::max(low.x - field::kFar, 0); x <= high.x; ++x) {
        const int gap = std::max(low.x - x, low.y - y);
        const int side = row[x].side;
        const int height = row[x].height;
        const int reaches_layer = int{z + height > low.z};
        row[x].side = (reaches_layer & int{gap > 0}) != 0 ? std::min(side, gap) : side;
        row[x].height = (reaches_layer & int{gap <= 0} & int{z < low.z}) != 0 ? low.z - z : height;
      }
    }
  }
}

template <class T>
void copy_on_threads(const T* values, std::int64_t size, T* copy, const CpuExecutor& executor) {
  constexpr std::int64_t kShare = (1 << 18) / sizeof(T);
  executor.for_each(divide_up(size, kShare), [&](std::int64_t i) {
    std::copy_n(values + i * kShare, std::min(kShare, size - i * kShare), copy + i * kShare);
  });
}

template <class T>
HostBuffer<T> copy_of(const T* values, std::int64_t size, const CpuExecutor& executor) {
  HostBuffer<T> copy(size);
  copy_on_threads(values, size, copy.data(), executor);
  return copy;
}

}  // namespace

BitGrid copy_of(const BitGrid& grid, const CpuExecutor& executor) {
  BitGrid copy = BitGrid::uninitialised(grid.extent());
  copy_on_threads(grid.words().data(), std::ssize(grid.words()), copy.words().data(), executor);
  return copy;
}

void repair_margin(BitGrid& blocked, const Map& map, const RobotModel& robot,
                   std::span<const CellBox> changed, CpuExecutor executor) {
  const Point resolution = map.geometry.resolution();
  for (const CellBox& box : changed) {
    const CellBox source = grown(box, reach_of(robot, resolution), map.extent());
    BitGrid part = obstacles_in(source, map, robot);
    if (robot.has_margin())
      inflate(executor, part.words().data(), part.extent(), Margin::of(robot, resolution));
    paste(part, source.low, box, blocked);
    block_near_sides(blocked, box, map, robot);
  }
  block_other_heights(blocked, map, robot);
}

LeapField<CpuExecutor> repaired_field(const LeapFieldView& earlier, BitGridView blocked,
                                      std::span<const CellBox> changed,
                                      const CpuExecutor& executor) {
  const Extent bricks = earlier.bricks;
  const std::int64_t count = bricks.cells();
  LeapField<CpuExecutor> result{blocked, bricks, copy_of(earlier.blocked, count, executor),
                                copy_of(earlier.boxes, field::kQuadrants * count, executor),
                                copy_of(earlier.lines, std::int64_t{kSlants} * kOffsets, executor)};
  for (const auto [low, high] : changed) {
    // Neighbouring bricks share a row of cells.
    const Cell first{std::max(low.x - 1, 0) / kBrickPitch, std::max(low.y - 1, 0) / kBrickPitch,
                     low.z};
    const Cell last{high.x / kBrickPitch, high.y / kBrickPitch, high.z};
    const Extent part = extent_of({first, last});
    for (std::int64_t i = 0; i < part.cells(); ++i) {
      const Cell brick = first + part.cell(i);
      result.blocked.data()[bricks.index(brick)] = field::blocked_cells(blocked, brick);
    }
    executor.for_each(field::kQuadrants, [&](std::int64_t quadrant) {
      const auto mirrored = [&](Cell brick) {
        return Cell{(quadrant & 1) != 0 ? bricks.nx - 1 - brick.x : brick.x,
                    (quadrant & 2) != 0 ? bricks.ny - 1 - brick.y : brick.y, brick.z};
      };
      EmptyBox* boxes = result.boxes.data() + quadrant * count;
      CellBox box{mirrored(first), mirrored(first)};
      box.include(mirrored(last));
      shrink_boxes(boxes, bricks, box);
      for (std::int64_t i = 0; i < part.cells(); ++i) {
        const Cell brick = first + part.cell(i);
        const bool is_empty = result.blocked.data()[bricks.index(brick)] == 0;
        boxes[bricks.index(mirrored(brick))] = {1, static_cast<std::uint8_t>(is_empty)};
      }
    });
  }
  return result;
}

}  // namespace prm
