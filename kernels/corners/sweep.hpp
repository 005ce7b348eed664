#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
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
  /// box, and others besides. It looks up the rows for a `step` of 1, and down for -1.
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
      const Light light{source, rows > depth ? 1.0 / (rows - depth) : 0, 1.0 / std::max(rows, 1)};
      for (const Stretch lit : entering) light_row(light, lit, y, leaving, visit);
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

  /// A box that sends out rays, as a row sees it.
  struct Light {
    Stretch source;
    /// One over the rows to its nearest and its farthest side. The first is 0 up to the row next to
    /// it.
    double per_nearest;
    double per_farthest;

    /// The farthest that a ray which enters the row at `x` may get in it.
    double leftmost(double x) const { return x - drift(source.high - x); }
    double rightmost(double x) const { return x + drift(x - source.low); }
    double drift(double aside) const {
      if (per_nearest == 0) return HUGE_VAL;
      return std::max(aside * per_nearest, aside * per_farthest) + kRounding;
    }
  };

  /// Visits the free cells that rays reach from a stretch, and notes where they leave the row.
  template <class Visit>
  void light_row(const Light& light, Stretch lit, int y, std::vector<Stretch>& leaving,
                 Visit& visit) const {
    const auto cell = [&](double x) {
      return static_cast<int>(std::clamp(x + 0.5, 0.0, blocked_.extent.nx - 1.0));
    };
    const std::uint64_t* row = row_at(y);
    const int last = cell(lit.high);
    const int end = std::max(last, cell(light.rightmost(lit.high)));
    for (int x = next(row, cell(lit.low), last, ~0ULL); x <= last;) {
      const double left = light.leftmost(std::max(lit.low, x - 0.5));
      const int first = run_start(row, x, std::min(x, cell(left)));
      const int past = next(row, x, end, 0);
      const double right = light.rightmost(std::min(lit.high, past - 0.5));
      visit(y, first, past - 1);
      unite({std::max(left, first - 0.5), std::min(right, past - 0.5)}, leaving);
      x = next(row, past, last, ~0ULL);
    }
  }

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
