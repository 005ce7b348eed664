#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/base/monitor.hpp"
#include "kernels/base/thread_pool.hpp"
#include "kernels/collision/ball.hpp"
#include "kernels/collision/box_distance.hpp"
#include "kernels/model/bit_grid.hpp"

// Marks the entries of a grid that lie within a round robot's radius of obstacle boxes.

namespace prm {

/// What the entries of a grid stand for: along each axis, entry i is the stretch from
/// `i * pitch + low` to `i * pitch + high`, in cells of the map.
struct EntrySpan {
  double pitch;
  double low;
  double high;
};

inline constexpr EntrySpan kCellCentre{1, 0.5, 0.5};
inline constexpr EntrySpan kAnyOfCell{1, 0, 1};
/// With its ends swapped, a stretch is as far from a box as its farthest point.
inline constexpr EntrySpan kAllOfCell{1, 1, 0};

/// Finds the entries of a grid that lie within the ball's radius of a box. Boxes are in cells.
class Stamp {
 public:
  Stamp(const Ball& ball, EntrySpan span) : ball_(ball), span_(span) {}

  /// Returns `squared` less the squared gap, along one axis, between that entry and the box.
  double left_at(int axis, int entry, const Bounds& box, double squared) const {
    const double at = entry * span_.pitch;
    const double gap = ball_.cell[axis] * std::max({box.low[axis] - (at + span_.high),
                                                    at + span_.low - box.high[axis], 0.0});
    return squared - gap * gap;
  }

  /// The range of entries along an axis, within `begin` up to `end`, whose squared gap to the box
  /// is below `squared`.
  std::pair<int, int> within(int axis, const Bounds& box, double squared, int begin,
                             int end) const {
    if (squared <= 0) return {};
    const double reach = std::sqrt(squared) / ball_.cell[axis];
    const auto entry = [&](double at) {
      return std::clamp(at / span_.pitch, begin - 1.0, end + 0.0);
    };
    const double last = entry(box.high[axis] + reach - span_.low);
    const int above = static_cast<int>(last) + int{static_cast<int>(last) < last};
    return {static_cast<int>(entry(box.low[axis] - reach - span_.high) + 1), above};
  }

  /// Sets the entries near every box that `for_each_box(visit)` visits. Each thread takes a band of
  /// rows.
  template <class ForEachBox>
  void set_near(ForEachBox for_each_box, BitGrid& grid, ThreadPool& threads,
                const Monitor& monitor) const {
    const std::int64_t rows = grid.extent().ny;
    const std::int64_t bands = threads.size();
    threads.for_each(bands, [&](std::int64_t band, int /*worker*/) {
      for_each_box([&](const Bounds& box) {
        monitor.check();
        set_near(box, band * rows / bands, (band + 1) * rows / bands, grid);
      });
    });
  }

 private:
  void set_near(const Bounds& box, int first_row, int end_row, BitGrid& grid) const {
    const Extent extent = grid.extent();
    const double squared = ball_.radius * ball_.radius;
    const std::pair rows = within(1, box, squared, first_row, end_row);
    if (rows.first >= rows.second) return;
    for (auto [z, end_z] = within(2, box, squared, 0, extent.nz); z < end_z; ++z) {
      // The rows alongside the box all have the same run.
      double before = 0;
      std::pair<int, int> run;
      for (int y = rows.first; y < rows.second; ++y) {
        const double left = left_at(2, z, box, left_at(1, y, box, squared));
        if (std::exchange(before, left) != left) run = within(0, box, left, 0, extent.nx);
        grid.set_run({run.first, y, z}, run.second);
      }
    }
  }

  Ball ball_;
  EntrySpan span_;
};

}  // namespace prm
