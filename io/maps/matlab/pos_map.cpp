#include "io/maps/matlab/pos_map.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <utility>

#include "io/text/fields.hpp"
#include "kernels/model/limits.hpp"

namespace prm {
namespace {

using Position = std::array<double, 3>;
/// The array's axes longer than 1, the fastest first.
using Lengths = std::vector<std::int64_t>;

/// Up to this many rows are all checked.
constexpr std::int64_t kRowsCheckedWhole = 1 << 18;
/// Of more, the line of cells along each axis is, unless it is spread over more rows than this, and
/// so are runs at spots along the grid's diagonal.
constexpr std::int64_t kRowsPerLine = 1 << 20;
constexpr std::int64_t kSpots = 24;
constexpr std::int64_t kRowsPerSpot = 64;

/// Some rows of the positions.
class Sample {
 public:
  Sample(const Array& array, std::int64_t rows, std::int64_t columns, std::vector<Run> wanted) {
    std::ranges::sort(wanted, {}, &Run::first);
    for (const Run& run : wanted) {
      const std::int64_t end = std::min(rows, run.first + run.count);
      if (runs_.empty() || run.first > runs_.back().first + runs_.back().count) {
        runs_.push_back({run.first, 0});
      }
      runs_.back().count = std::max(runs_.back().count, end - runs_.back().first);
    }
    std::vector<Run> in_memory;
    for (std::int64_t column = 0; column < columns; ++column) {
      for (const Run& run : runs_) in_memory.push_back({column * rows + run.first, run.count});
    }
    for (const Run& run : runs_) starts_.push_back(std::exchange(count_, count_ + run.count));
    values_ = array.read_runs(in_memory);
    values_.resize(3 * count_);
  }

  const std::vector<Run>& runs() const { return runs_; }

  /// The row must be one of those wanted.
  Position operator[](std::int64_t row) const {
    const auto run = std::ranges::upper_bound(runs_, row, {}, &Run::first) - 1;
    const std::int64_t index = starts_[run - runs_.begin()] + row - run->first;
    return {values_[index], values_[count_ + index], values_[2 * count_ + index]};
  }

 private:
  std::vector<Run> runs_;
  std::vector<std::int64_t> starts_;  ///< Of each run, within a column of `values_`.
  std::vector<double> values_;
  std::int64_t count_ = 0;
};

/// The world axis along which the two differ most.
int moving_axis(const Position& a, const Position& b) {
  return std::ranges::max({0, 1, 2}, {}, [&](int axis) { return std::abs(a[axis] - b[axis]); });
}

class GridFinder {
 public:
  explicit GridFinder(const Variable& positions)
      : positions_(positions),
        array_(positions.open()),
        rows_(static_cast<std::int64_t>(positions.shape[0])) {}

  /// An axis ends where its coordinate is back at the start, and its length divides what is left.
  Lengths discover_lengths() const {
    Lengths lengths;
    std::int64_t stride = 1;
    while (stride < rows_ && lengths.size() < 2) {
      const std::int64_t left = rows_ / stride;
      std::vector<Run> wanted{{0, 1}, {stride, 1}};
      for (std::int64_t length = 2; length < left && length <= limits::kCellsPerAxis; ++length) {
        if (left % length == 0) wanted.push_back({length * stride, 1});
      }
      const Sample sample = read(wanted);
      const int axis = moving_axis(sample[0], sample[stride]);
      const auto moved = [&](std::int64_t row) {
        return std::abs(sample[row][axis] - sample[0][axis]);
      };
      const auto wrap = std::find_if(wanted.begin() + 2, wanted.end(),
                                     [&](Run run) { return moved(run.first) < moved(stride) / 2; });
      lengths.push_back(wrap == wanted.end() ? left : wrap->first / stride);
      stride *= lengths.back();
    }
    if (stride < rows_) lengths.push_back(rows_ / stride);
    return lengths;
  }

  /// Throws kInput, naming a row, unless the positions are a grid of these lengths.
  ArrayGrid fit(const Lengths& lengths) const {
    const Sample sample = read(rows_to_check(lengths));
    const Position first = sample[0];
    const Position last = sample[rows_ - 1];
    std::vector<int> axes;
    std::array<std::int64_t, 3> size{1, 1, 1};
    Position step{};
    for (std::int64_t stride = 1; const std::int64_t length : lengths) {
      const int axis = moving_axis(first, sample[stride]);
      step[axis] = (last[axis] - first[axis]) / (length - 1);
      if (size[axis] > 1 || !std::isnormal(step[axis])) reject_row(stride, sample[stride], "");
      size[axis] = length;
      axes.push_back(axis);
      stride *= length;
    }

    ArrayGrid grid;
    auto& [extent, layout, placement] = grid;
    // A flat axis is as thick as cells are wide, along x where that is known.
    const double thickness = axes.empty() ? 1 : std::abs(step[std::ranges::min(axes)]);
    Position slack{};
    for (int axis = 0; axis < 3; ++axis) {
      if (size[axis] == 1) axes.push_back(axis);
      layout.reversed[axis] = step[axis] < 0;
      const double side = size[axis] > 1 ? std::abs(step[axis]) : thickness;
      const AxisFit along =
          fit_axis(first[axis], last[axis], side, size[axis], positions_.single_precision);
      slack[axis] = along.slack;
      placement.resolution.push_back(along.resolution);
      placement.origin.push_back(along.origin);
    }
    std::ranges::copy(axes, layout.axes.begin());

    for (const Run& run : sample.runs()) {
      for (std::int64_t row = run.first; row < run.first + run.count; ++row) {
        Position expected = first;
        for (std::int64_t rest = row; const int axis : axes) {
          expected[axis] += static_cast<double>(rest % size[axis]) * step[axis];
          rest /= size[axis];
        }
        check_row(row, sample[row], expected, slack);
      }
    }
    extent = limits::checked_extent(size[0], size[1], size[2]);
    return grid;
  }

 private:
  Sample read(const std::vector<Run>& wanted) const {
    return {*array_, rows_, static_cast<std::int64_t>(positions_.shape[1]), wanted};
  }

  std::vector<Run> rows_to_check(const Lengths& lengths) const {
    if (rows_ <= kRowsCheckedWhole) return {{0, rows_}};
    std::vector<Run> wanted;
    for (std::int64_t stride = 1; const std::int64_t length : lengths) {
      const std::int64_t count = stride * length <= kRowsPerLine ? length : 2;
      for (std::int64_t index = 0; index < count; ++index) wanted.push_back({index * stride, 1});
      stride *= length;
    }
    // The last spot is the last row.
    for (std::int64_t spot = 1; spot <= kSpots; ++spot) {
      std::int64_t row = 0;
      for (std::int64_t stride = 1; const std::int64_t length : lengths) {
        row += (length - 1) * spot / kSpots * stride;
        stride *= length;
      }
      wanted.push_back({row, kRowsPerSpot});
    }
    return wanted;
  }

  void check_row(std::int64_t row, const Position& found, const Position& expected,
                 const Position& slack) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (std::abs(found[axis] - expected[axis]) <= slack[axis]) continue;
      reject_row(row, found, fmt::format(" instead of ({:.13g})", fmt::join(expected, ", ")));
    }
  }

  [[noreturn]] void reject_row(std::int64_t row, const Position& found,
                               std::string_view instead) const {
    throw Error(
        Failure::kInput,
        fmt::format("the spacing of {} is irregular: row {} is ({:.13g}){}; it must list an "
                    "evenly spaced grid along x, y and z, as ndgrid or meshgrid makes it",
                    excerpt(positions_.name), row + 1, fmt::join(found, ", "), instead));
  }

  const Variable& positions_;
  std::unique_ptr<Array> array_;
  std::int64_t rows_;
};

}  // namespace

ArrayGrid grid_from_positions(const Variable& positions, const Variable& cells) {
  cells.require_numeric();
  positions.require_numeric();
  if (cells.size() == 0) throw Error(Failure::kInput, cells.label() + " is empty");
  if (cells.size() > limits::kCells) {
    throw Error(Failure::kLimit,
                fmt::format("{} is past the limit of {} cells; crop the map or use "
                            "larger cells",
                            cells.label(), limits::kCells));
  }
  const std::vector<std::uint64_t>& shape = positions.shape;
  if (shape.size() != 2 || shape[0] != cells.size() || shape[1] < 2 || shape[1] > 3) {
    throw Error(Failure::kInput,
                fmt::format("{} must have a row of x, y, z for each of the {} cells of {}",
                            positions.label(), cells.size(), cells.label()));
  }

  const GridFinder finder(positions);
  if (cells.long_axes() < 2 || cells.long_axes() > 3) return finder.fit(finder.discover_lengths());
  // The cells' own shape nearly always is the grid's, and saves reading more rows.
  Lengths lengths(cells.shape.begin(), cells.shape.end());
  std::erase(lengths, 1);
  try {
    return finder.fit(lengths);
  } catch (const Error& error) {
    if (error.failure() != Failure::kInput) throw;
    return finder.fit(finder.discover_lengths());
  }
}

}  // namespace prm
