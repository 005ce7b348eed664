#pragma once

#include "kernels/collision/curtain.hpp"
#include "kernels/collision/leap_field.hpp"
#include "kernels/collision/tiles.hpp"
#include "kernels/cuda/warp.cuh"

namespace prm::cuda {

/// Lets one warp prove most of a tile's collisions without walking the segments. The segments of a
/// tile run side by side, so the obstacle that stops one stops many. The warp samples the undecided
/// segments for a blocked cell, grows a Curtain from that cell, and tests all pairs against it.
template <class Walk>
struct TileShade {
  const Walk& walk;
  /// Lane i holds the node of the tile's row i and that of its column i.
  Cell row;
  Cell column;
  /// Shared memory for the slopes of each column's node.
  Curtain::Slopes* slopes;

  /// Returns a bit for each pair of this lane's row that is proved to collide. Other pairs may
  /// collide too.
  __device__ TileRow hits() const {
    // The search goes on while it has credit. It earns 1 for each pair that it settles, and pays
    // for each step with the number of walks that would take as long.
    constexpr int kMostCredit = 16;
    constexpr int kCostOfLook = 3;
    constexpr int kCostOfCurtain = 24;
    // The multiples of this constant spread evenly over the 32-bit numbers.
    constexpr std::uint32_t kGoldenRatio = 0x9E37'79B9;

    TileRow found = 0;
    std::uint32_t chance = lane() * kGoldenRatio;
    for (int credit = kMostCredit; credit > 0; credit = min(credit, kMostCredit)) {
      const unsigned open_rows = __ballot_sync(kAllLanes, ~found != 0);
      if (open_rows == 0) break;
      chance += kWarp * kGoldenRatio;
      const int r = next_member(open_rows, lane());
      const int c = next_member(~__shfl_sync(kAllLanes, found, r), chance >> 8 & 31);
      const Cell start = of_lane(row, r);
      const Cell way = of_lane(column, c) - start;
      const auto part = [share = static_cast<int>(chance >> 20)](int length) {
        return (length * share + 2048) >> 12;
      };
      const Cell look = start + Cell{part(way.x), part(way.y), part(way.z)};

      const unsigned finders = __ballot_sync(kAllLanes, is_solid(look));
      if (finders == 0) {
        credit -= kCostOfLook;
        continue;
      }
      const int finder = __ffs(finders) - 1;
      const TileRow more = hidden_by(of_lane(look, finder), of_lane(way, finder)) & ~found;
      found |= more;
      credit += sum_of_lanes(__popc(more)) - kCostOfCurtain;
    }
    return found;
  }

 private:
  /// How far a curtain grows from its first cell.
  static constexpr int kMostCells = 127;
  static constexpr int kMostLayers = 32;

  __device__ static int lane() { return static_cast<int>(threadIdx.x); }
  /// Returns the first set bit at or after `first`, wrapping around.
  __device__ static int next_member(unsigned set, int first) {
    return (first + __ffs(__funnelshift_r(set, set, first)) - 1) & 31;
  }
  __device__ static Cell of_lane(Cell cell, int other) {
    return {__shfl_sync(kAllLanes, cell.x, other), __shfl_sync(kAllLanes, cell.y, other),
            __shfl_sync(kAllLanes, cell.z, other)};
  }

  /// Reads the cell from the bricks, in which a run along y is as compact in memory as one along x.
  __device__ bool is_solid(Cell cell) const {
    const int x = static_cast<unsigned>(cell.x) / kBrickPitch;
    const int y = static_cast<unsigned>(cell.y) / kBrickPitch;
    const int bit = kBrickSide * (cell.y - kBrickPitch * y) + cell.x - kBrickPitch * x;
    return (walk.solid_cells(walk.field.offset({x, y, cell.z})) >> bit & 1) != 0;
  }

  /// Counts the solid cells that follow `cell` in that direction, up to `room`.
  __device__ int run_from(Cell cell, int step_x, int step_y, int room) const {
    for (int length = 0;; length += kWarp) {
      const int steps = length + 1 + lane();
      const bool goes_on = steps <= min(room, kMostCells) &&
                           is_solid(cell + Cell{steps * step_x, steps * step_y, 0});
      if (const unsigned ends = ~__ballot_sync(kAllLanes, goes_on); ends != 0)
        return length + __ffs(ends) - 1;
    }
  }

  /// Counts the layers above (`step` 1) or below (-1) in which the whole run from `first` to `last`
  /// is solid too, up to `room`.
  __device__ int layers_from(Cell first, Cell last, int step, int room) const {
    const Cell way = last - first;
    room = min(room, kMostLayers);
    for (int done = 0; done <= way.x + way.y && room > 0; done += kWarp) {
      const Cell cell = first + Cell{min(done + lane(), way.x), min(done + lane(), way.y), 0};
      int layers = 0;
      while (layers < room &&
             __all_sync(kAllLanes, is_solid(cell + Cell{0, 0, step * (layers + 1)}))) {
        ++layers;
      }
      room = layers;
    }
    return room;
  }

  /// Grows a curtain from a solid cell, along x or y, whichever looks wider from the direction
  /// `way`.
  __device__ Curtain curtain_through(Cell cell, Cell way) const {
    const Extent bricks = walk.field.bricks;
    const int left = run_from(cell, -1, 0, cell.x);
    const int right = run_from(cell, 1, 0, bricks.nx * kBrickPitch - 1 - cell.x);
    const int front = run_from(cell, 0, -1, cell.y);
    const int back = run_from(cell, 0, 1, bricks.ny * kBrickPitch - 1 - cell.y);
    const bool along_x = (left + right + 1) * abs(way.y) > (front + back + 1) * abs(way.x);
    const Cell first = cell - (along_x ? Cell{left, 0, 0} : Cell{0, front, 0});
    const Cell last = cell + (along_x ? Cell{right, 0, 0} : Cell{0, back, 0});
    return {first - Cell{0, 0, layers_from(first, last, -1, cell.z)},
            last + Cell{0, 0, layers_from(first, last, 1, bricks.nz - 1 - cell.z)}, along_x};
  }

  /// The pairs of this lane's row that cross the curtain through a solid cell.
  __device__ TileRow hidden_by(Cell cell, Cell way) const {
    const Curtain curtain = curtain_through(cell, way);
    const int far_side = (curtain.along_x ? way.y : way.x) < 0 ? -1 : 1;
    const Curtain::Slopes own = curtain.slopes_from(row, -far_side);
    __syncwarp();
    slopes[lane()] = curtain.slopes_from(column, far_side);
    __syncwarp();
    TileRow hidden = 0;
#pragma unroll
    for (int c = 0; c < kTile; ++c) {
      if (Curtain::is_crossed(own, slopes[c])) hidden |= TileRow{1} << c;
    }
    return hidden;
  }
};

}  // namespace prm::cuda
