#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "io/maps/arrays/values.hpp"

namespace prm {

enum class Occupancy : std::int8_t { kUnknown = -1, kFree = 0, kBlocked = 1 };

/// What an array's values mean. By default 0 is free, above 0 blocked, below 0 or NaN unknown.
struct ValueRule {
  /// Takes the place of 0 as the highest free value. Below 0, it leaves only NaN unknown.
  std::optional<double> threshold;
  /// This alone is free, and all else blocked.
  std::optional<double> free_value;

  Occupancy of(double value) const;
  std::string describe() const;
};

/// The lowest and highest value above 0.
struct PositiveRange {
  double lowest = std::numeric_limits<double>::infinity();
  double highest = 0;

  void include(const PositiveRange& other) {
    lowest = std::min(lowest, other.lowest);
    highest = std::max(highest, other.highest);
  }
};

/// A bit per value, the first in the lowest bit, and a spare word at the end.
struct Classes {
  std::vector<std::uint64_t> blocked;
  std::vector<std::uint64_t> unknown;
  bool any_unknown = false;
  PositiveRange range;
};

Classes classify(Values values, std::int64_t count, ValueRule rule);

}  // namespace prm
