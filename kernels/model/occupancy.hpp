#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>

#include "kernels/model/bit_grid.hpp"
#include "kernels/model/element_type.hpp"

/// From an array's values to a map's cells, on the host and on a GPU.
namespace prm {

enum class Occupancy : std::int8_t { kUnknown = -1, kFree = 0, kBlocked = 1 };

/// The values that are free, both ends included. Higher ones are blocked. Lower ones and NaN are
/// unknown, unless it blocks all others.
struct FreeRange {
  double lowest = 0;
  double highest = 0;
  bool blocks_all_others = false;

  PRM_HD Occupancy of(double value) const {
    if (value >= lowest && value <= highest) return Occupancy::kFree;
    return value > highest || blocks_all_others ? Occupancy::kBlocked : Occupancy::kUnknown;
  }
};

/// The signs that an array holds something else than its rule takes it for.
struct ValueSurvey {
  double lowest = std::numeric_limits<double>::infinity();  ///< Of the values above 0.
  double highest = 0;
  double negative = 0;      ///< The lowest value other than -1.
  std::int64_t halves = 0;  ///< How many are exactly 0.5.

  PRM_HD void include(const ValueSurvey& other) {
    lowest = std::min(lowest, other.lowest);
    highest = std::max(highest, other.highest);
    negative = std::min(negative, other.negative);
    halves += other.halves;
  }
  PRM_HD void include(double value, std::int64_t copies) {
    if (value > 0) include({value, value, 0, value == 0.5 ? copies : 0});
    if (value < 0 && value != -1) negative = std::min(negative, value);
  }
};

/// A value for each cell, owning nothing.
struct StridedCells {
  const void* values = nullptr;  ///< That of cell 0.
  ElementType type = ElementType::kInt8;
  Extent extent;
  std::array<std::int64_t, 3> strides{};  ///< Along x, y and z, in values.
};

struct ClassifiedCells {
  BitGrid occupied;
  BitGrid unknown;
  ValueSurvey survey;
};

}  // namespace prm
