#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "kernels/model/bit_grid.hpp"

namespace prm {

/// Finds all cells that are visible from a cell of a 2D grid, by shadow casting. It agrees with the
/// segment test, and its time depends on the rows in view, not on the size of the map.
///
/// Slopes are ratios of integers below 2^18. So equal ones are equal as doubles, and unequal ones
/// differ by far more than rounding: every decision is exact.
class Sweep {
 public:
  explicit Sweep(BitGridView blocked) : blocked_(blocked) {}

  /// Calls `visit(y, first_x, last_x)` for each run of cells in view of a free cell. With a `skew`
  /// of 1 it leaves out the cells with dx * dy > 0, and with -1 those with dx * dy < 0.
  template <class Visit>
  void scan(Cell from, int skew, Visit visit) {
    const std::uint64_t* row = row_at(from.y);
    const int first = run_start(row, from.x, 0);
    const int last = next(row, from.x, blocked_.extent.nx - 1, 0) - 1;
    visit(from.y, first, last);
    for (const int step : {1, -1}) {
      Beam beam{2.0 * (first - from.x) - 1, 2.0 * (last - from.x) + 1, 1};
      if (skew * step > 0) beam.high = kJustAboveZero;
      if (skew * step < 0) beam.low = -kJustAboveZero;
      for (beams_.push_back(beam); !beams_.empty();) {
        beam = beams_.back();
        beams_.pop_back();
        const int y = from.y + step * beam.rows;
        if (y >= 0 && y < blocked_.extent.ny) cross_row(beam, from.x, y, visit);
      }
    }
  }

  /// Calls `visit(y, first_x, last_x)` for runs that hold every cell in view of some point of the
  /// box, and a few more. It looks up the rows for a `step` of 1, and down for -1.
  template <class Visit>
  void scan(const CellBox& box, int step, Visit visit) const {
    // With a rim of one cell, every ray leaves from a free cell even if the box is blocked.
    const auto [low, high] = grown(box, {1, 1, 0}, blocked_.extent);
    const Stretch source{low.x - 0.5, high.x + 0.5};
    const int depth = high.y - low.y + 1;
    std::vector<Stretch> entering;
    std::vector<Stretch> leaving;
    for (int rows = 0, y = step > 0 ? low.y : high.y; y >= 0 && y < blocked_.extent.ny;
         ++rows, y += step) {
      if (rows < depth) {
        entering.insert(std::ranges::lower_bound(entering, source.low, {}, &Stretch::low), source);
      } else if (entering.empty()) {
        return;
      }
      // How far a ray from the box may move sideways in this row, if it has moved `aside` so far.
      const double per_nearest = rows > depth ? 1.0 / (rows - depth) : 0;
      const double per_farthest = 1.0 / std::max(rows, 1);
      const auto drift = [&](double aside) {
        return rows <= depth ? blocked_.extent.nx
                             : std::max(aside * per_nearest, aside * per_farthest) + kRounding;
      };
      const std::uint64_t* row = row_at(y);
      for (const Stretch lit : entering) {
        const int from = std::max(static_cast<int>(lit.low + 0.5), 0);
        const int to = std::min(static_cast<int>(lit.high + 0.5), blocked_.extent.nx - 1);
        for (int x = next(row, from, to, ~0ULL); x <= to;) {
          const double left = std::max(lit.low, x - 0.5);
          const double onward_left = left - drift(source.high - left);
          const int end =
              static_cast<int>(std::min(lit.high + std::max(drift(lit.high - source.low), 0.0) + 1,
                                        blocked_.extent.nx - 1.0));
          const int first =
              run_start(row, x, static_cast<int>(std::clamp(onward_left, 0.0, 1.0 * x)));
          const int past = next(row, x, end, 0);
          const double right = std::min(lit.high, past - 0.5);
          visit(y, first, past - 1);
          unite({std::max(onward_left, first - 0.5),
                 std::min(right + drift(right - source.low), past - 0.5)},
                leaving);
          x = next(row, past, to, ~0ULL);
        }
      }
      std::swap(entering, leaving);
      leaving.clear();
    }
  }

 private:
  static constexpr double kJustAboveZero = 0x1p-18;
  static constexpr double kRounding = 1e-7;

  /// The rays with low < dx / |dy| < high, about to enter the row that is `rows` away.
  struct Beam {
    double low;
    double high;
    int rows;
  };

  /// The part of the line between two rows that rays cross, along x.
  struct Stretch {
    double low;
    double high;
  };

  /// Appends a stretch, and merges it with those before that it does not lie beyond.
  static void unite(Stretch stretch, std::vector<Stretch>& all) {
    if (stretch.low > stretch.high) return;
    for (; !all.empty() && all.back().high >= stretch.low; all.pop_back())
      stretch = {std::min(stretch.low, all.back().low), std::max(stretch.high, all.back().high)};
    all.push_back(stretch);
  }

  template <class Visit>
  void cross_row(Beam beam, int from_x, int y, Visit& visit) {
    const double enter = beam.rows - 0.5;
    const double leave = beam.rows + 0.5;
    const std::uint64_t* row = row_at(y);
    // Looks no further than the beam's sides, where a run may as well end.
    const double left = from_x + std::min(beam.low * enter, beam.low * leave);
    const double right = from_x + std::max(beam.high * enter, beam.high * leave) + 1;
    const int end = static_cast<int>(std::min(right, blocked_.extent.nx - 1.0));
    for (int first = next(row, static_cast<int>(std::max(left, 0.0)), end, ~0ULL); first <= end;) {
      const int past = next(row, first, end, 0);
      const double near = first - from_x - 0.5;
      const double far = past - from_x - 0.5;
      const double low = std::max(beam.low, near / enter);
      const double high = std::min(beam.high, far / enter);
      if (low < high) {
        const int seen_first = static_cast<int>(
            std::max(from_x + low * beam.rows + (1 + kRounding), static_cast<double>(first)));
        const int seen_past = static_cast<int>(
            std::min(from_x + high * beam.rows + (1 - kRounding), static_cast<double>(past)));
        if (seen_first < seen_past) visit(y, seen_first, seen_past - 1);
        const Beam onward{std::max(low, near / leave), std::min(high, far / leave), beam.rows + 1};
        if (onward.low < onward.high) beams_.push_back(onward);
      }
      first = next(row, past, end, ~0ULL);
    }
  }

  const std::uint64_t* row_at(int y) const { return blocked_.words + blocked_.word_index({0, y}); }

  /// The first blocked cell from `x` to `end`, or with `flip` all set the first free; else end + 1.
  static int next(const std::uint64_t* row, int x, int end, std::uint64_t flip) {
    for (; x <= end; x = (x | 63) + 1) {
      const std::uint64_t bits = (row[x >> 6] ^ flip) >> (x & 63);
      if (bits != 0) return std::min(x + std::countr_zero(bits), end + 1);
    }
    return end + 1;
  }
  /// The first cell of the free run that holds `x`, but no less than `least`.
  static int run_start(const std::uint64_t* row, int x, int least) {
    for (; x >= least; x = (x & ~63) - 1) {
      const std::uint64_t bits = row[x >> 6] << (63 - (x & 63));
      if (bits != 0) return std::max(x - std::countl_zero(bits) + 1, least);
    }
    return least;
  }

  BitGridView blocked_;
  std::vector<Beam> beams_;
};

}  // namespace prm
