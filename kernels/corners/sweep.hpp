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
    const int first = run_start(row, from.x);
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

 private:
  static constexpr double kJustAboveZero = 0x1p-18;
  static constexpr double kRounding = 1e-7;

  /// The rays with low < dx / |dy| < high, about to enter the row that is `rows` away.
  struct Beam {
    double low;
    double high;
    int rows;
  };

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
  static int run_start(const std::uint64_t* row, int x) {
    for (; x >= 0; x = (x & ~63) - 1) {
      const std::uint64_t bits = row[x >> 6] << (63 - (x & 63));
      if (bits != 0) return x - std::countl_zero(bits) + 1;
    }
    return 0;
  }

  BitGridView blocked_;
  std::vector<Beam> beams_;
};

}  // namespace prm
