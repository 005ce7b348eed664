#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "kernels/collision/leap_field.hpp"
#include "kernels/model/bit_grid.hpp"

// Builds the leap field of leap_field.hpp from a grid, on either back end.

namespace prm {

/// Owns the memory behind a LeapFieldView, on the host or the device as `Executor` decides.
template <class Executor>
struct LeapField {
  BitGridView grid;
  Extent bricks;
  typename Executor::template Buffer<std::uint64_t> blocked;
  typename Executor::template Buffer<EmptyBox> boxes;
  typename Executor::template Buffer<std::uint64_t> lines;

  LeapFieldView view() const {
    const std::uint32_t row_bytes = grid.words_per_row() * sizeof(std::uint64_t);
    return {bricks,
            blocked.data(),
            boxes.data(),
            lines.data(),
            reinterpret_cast<const std::uint8_t*>(grid.words),
            row_bytes,
            row_bytes * grid.extent.ny};
  }
};

/// The most memory that building the field of such a map takes.
constexpr std::int64_t leap_field_bytes(Extent cells) {
  return LeapFieldView::bricks_for(cells).cells() * 25;
}

namespace field {

inline constexpr int kQuadrants = 4;
/// The largest side or height of an EmptyBox. Outside the map everything counts as empty.
inline constexpr int kFar = 255;

PRM_HD inline Cell brick_at(Extent bricks, std::uint32_t index) {
  const std::uint32_t row = index / bricks.nx;
  const std::uint32_t z = row / bricks.ny;
  return {static_cast<int>(index - row * bricks.nx), static_cast<int>(row - z * bricks.ny),
          static_cast<int>(z)};
}

PRM_HD inline std::uint64_t blocked_cells(BitGridView grid, Cell brick) {
  const Cell first{brick.x * kBrickPitch, brick.y * kBrickPitch, brick.z};
  const int shift = first.x & 63;
  const bool straddles = shift > 64 - kBrickSide && (first.x >> 6) + 1 < grid.words_per_row();
  const int rows = std::min(int{kBrickSide}, grid.extent.ny - first.y);
  const std::uint64_t* word = grid.words + grid.word_index(first);
  std::uint64_t cells = 0;
  for (int row = 0; row < rows; ++row, word += grid.words_per_row()) {
    const std::uint64_t bits = word[0] >> shift | (straddles ? word[1] << (64 - shift) : 0);
    cells |= (bits & 0xFF) << (kBrickSide * row);
  }
  return cells;
}

/// A line touches the cell at (x, y) when |x * slant - y * (1 - |slant|) - offset| <= 1/2. Here the
/// bound is widened by half a class of slant and of offset, and by more than rounding can lose.
inline std::uint64_t cells_near_line(int line) {
  constexpr float kSlantStep = 2.0F / (kSlants - 1);
  constexpr float kReach = 0.5F + 0.5F / kOffsetsPerCell + 0.06F;
  const int slant_class = line / kOffsets;
  const float slant = static_cast<float>(slant_class) * kSlantStep - 1;
  const float offset =
      (static_cast<float>(line % kOffsets) - (kOffsets - 1) / 2.0F) / kOffsetsPerCell;
  std::uint64_t cells = 0;
  for (int bit = 0; bit < 64; ++bit) {
    const float x = static_cast<float>(bit & 7) - kBrickPitch / 2.0F;
    const float y = static_cast<float>(bit >> 3) - kBrickPitch / 2.0F;
    const float reach = kReach + (fabsf(x) + fabsf(y)) * kSlantStep / 2;
    const bool near = fabsf(x * slant - y * (1 - fabsf(slant)) - offset) <= reach;
    cells |= std::uint64_t{near} << bit;
  }
  return cells;
}

/// The table of cells_near_line() for all lines. It is made once, since it is the same for every
/// map and takes more work than all the rest of a small map's field.
inline std::span<const std::uint64_t> cells_near_lines() {
  static const auto table = [] {
    std::array<std::uint64_t, kSlants * kOffsets> lines{};
    for (int line = 0; line < kSlants * kOffsets; ++line) lines[line] = cells_near_line(line);
    return lines;
  }();
  return table;
}

/// Along one line of bricks, counts the empty ones that start at each, looking against `stride`.
PRM_HD inline void count_runs(const std::uint8_t* __restrict__ empty,
                              std::uint8_t* __restrict__ runs, int stride, int length) {
  int run = kFar;
  for (int i = 0, at = 0; i < length; ++i, at += stride) {
    run = empty[at] * std::min(run + 1, int{kFar});
    runs[at] = run;
  }
}

/// Along one diagonal: a brick's empty square is its two runs plus the square of the brick before.
PRM_HD inline void grow_squares(const std::uint8_t* __restrict__ runs_x,
                                const std::uint8_t* __restrict__ runs_y, int stride,
                                std::uint8_t* __restrict__ sides, int side_stride, int length) {
  int side = kFar;
  for (int i = 0; i < length; ++i) {
    side = std::min(side + 1, int{std::min(runs_x[i * stride], runs_y[i * stride])});
    sides[i * side_stride] = side;
  }
}

/// Stacks the squares above a brick into the box that carries a typical segment furthest: one that
/// climbs a layer in `cells_per_layer`. So flat maps get flat boxes and tall maps get cubes.
/// It does up to kMost bricks side by side, without branches, so that a CPU uses its vectors.
template <int kMost>
PRM_HD void find_boxes(const std::uint8_t* above, int count, int layer_stride, int layers_left,
                       int cells_per_layer, EmptyBox* boxes) {
  std::uint8_t sides[kMost];
  std::uint8_t heights[kMost];
  std::uint8_t grows[kMost];
  std::uint8_t any = 0;
  for (int i = 0; i < count; ++i) {
    sides[i] = above[i];
    any |= heights[i] = grows[i] = above[i] != 0;
  }
  for (int height = 1; any != 0 && height < std::min(layers_left, int{kFar}); ++height) {
    const std::uint8_t too_narrow = std::min(height * cells_per_layer / kBrickPitch, int{kFar});
    above += layer_stride;
    any = 0;
    for (int i = 0; i < count; ++i) {
      const std::uint8_t narrower = above[i] < sides[i] ? above[i] : sides[i];
      any |= grows[i] &= std::uint8_t{narrower == sides[i]} | std::uint8_t{narrower > too_narrow};
      sides[i] = grows[i] != 0 ? narrower : sides[i];
      heights[i] += grows[i];
    }
  }
  for (int i = 0; i < count; ++i) boxes[i] = {std::max<std::uint8_t>(sides[i], 1), heights[i]};
}

/// Per quadrant and mirrored brick, the side of the largest empty square in the brick's own layer.
template <class Executor>
void find_squares(Executor& executor, Extent bricks, const std::uint8_t* empty,
                  std::uint8_t* sides) {
  const int nx = bricks.nx;
  const int ny = bricks.ny;
  const std::int64_t count = bricks.cells();
  // Towards +x, -x, +y and -y.
  const auto run_buffer = executor.template allocate<std::uint8_t>(4 * count);
  std::uint8_t* runs = run_buffer.data();

  executor.for_each(std::int64_t{2} * bricks.nz * (nx + ny), [=] PRM_HD(std::int64_t task) {
    const Cell job = brick_at({nx + ny, bricks.nz, 2}, task);
    const bool along_x = job.x < ny;
    const bool negative = job.z == 1;
    const int stride = along_x ? 1 : nx;
    const int length = along_x ? nx : ny;
    const std::int64_t first =
        bricks.index({along_x ? 0 : job.x - ny, along_x ? job.x : 0, job.y}) +
        (negative ? 0 : (length - 1) * stride);
    count_runs(empty + first, runs + ((along_x ? 0 : 2) + job.z) * count + first,
               negative ? stride : -stride, length);
  });

  const Extent diagonals{nx + ny - 1, bricks.nz, kQuadrants};
  executor.for_each(diagonals.cells(), [=] PRM_HD(std::int64_t task) {
    const Cell job = brick_at(diagonals, task);
    const int flip_x = job.z & 1;
    const int flip_y = job.z >> 1;
    const Cell last{std::min(job.x, nx - 1), std::min(nx + ny - 2 - job.x, ny - 1), job.y};
    const std::int64_t unmirrored = bricks.index(
        {flip_x != 0 ? nx - 1 - last.x : last.x, flip_y != 0 ? ny - 1 - last.y : last.y, last.z});
    grow_squares(runs + flip_x * count + unmirrored, runs + (2 + flip_y) * count + unmirrored,
                 (2 * flip_x - 1) + (2 * flip_y - 1) * nx,
                 sides + job.z * count + bricks.index(last), -1 - nx, std::min(last.x, last.y) + 1);
  });
}

}  // namespace field

/// `grid` lies in the executor's memory, and must outlive the field.
template <class Executor>
LeapField<Executor> build_leap_field(Executor& executor, BitGridView grid) {
  const Extent bricks = LeapFieldView::bricks_for(grid.extent);
  const std::int64_t count = bricks.cells();
  LeapField<Executor> result{grid, bricks, executor.template allocate<std::uint64_t>(count),
                             executor.template allocate<EmptyBox>(field::kQuadrants * count),
                             executor.upload(field::cells_near_lines())};
  const auto empty_buffer = executor.template allocate<std::uint8_t>(count);
  const auto side_buffer = executor.template allocate<std::uint8_t>(field::kQuadrants * count);
  std::uint64_t* blocked = result.blocked.data();
  EmptyBox* boxes = result.boxes.data();
  std::uint8_t* empty = empty_buffer.data();
  std::uint8_t* sides = side_buffer.data();

  executor.for_each(count, [=] PRM_HD(std::int64_t brick) {
    const std::uint64_t cells = field::blocked_cells(grid, field::brick_at(bricks, brick));
    blocked[brick] = cells;
    empty[brick] = cells == 0 ? 1 : 0;
  });
  field::find_squares(executor, bricks, empty, sides);

  const int layer = bricks.nx * bricks.ny;
  const int cells_per_layer = std::max(1, (grid.extent.nx + grid.extent.ny) / (2 * bricks.nz));
  constexpr int kRun = Executor::kSideBySide;
  const int runs = divide_up(layer, kRun);
  const auto stack_run = [=] PRM_HD(std::int64_t task) {
    const int z = static_cast<int>(task) / runs;
    const int first = (static_cast<int>(task) - z * runs) * kRun;
    const int size = kRun == 1 ? 1 : std::min(layer - first, int{kRun});
    for (int quadrant = 0; quadrant < field::kQuadrants; ++quadrant) {
      const std::int64_t box = quadrant * count + std::int64_t{z} * layer + first;
      field::find_boxes<kRun>(sides + box, size, layer, bricks.nz - z, cells_per_layer,
                              boxes + box);
    }
  };
  executor.for_each(std::int64_t{runs} * bricks.nz, stack_run, kRun);
  return result;
}

}  // namespace prm
