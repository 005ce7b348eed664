#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "io/maps/arrays/values.hpp"
#include "kernels/model/occupancy.hpp"

namespace prm {

/// How stored numbers stand for values, by netCDF's conventions.
struct Packing {
  std::vector<double> missing;
  double lowest_valid = -std::numeric_limits<double>::infinity();
  double highest_valid = std::numeric_limits<double>::infinity();
  double wrap = 0;  ///< Added to a negative number, which makes it unsigned.
  double scale = 1;
  double offset = 0;

  bool scales() const { return scale != 1 || offset != 0; }
  /// None for a number that stands for no value.
  std::optional<double> unpack(double stored) const;
};

/// What an array's values mean. By default 0 is free, above 0 blocked, below 0 or NaN unknown.
struct ValueRule {
  /// Takes the place of 0 as the highest free value. Below 0, it leaves only NaN unknown.
  std::optional<double> threshold;
  /// This alone is free, and all else blocked.
  std::optional<double> free_value;
  /// Comes first, and a cell without a value is unknown.
  std::optional<Packing> packing;

  /// For values of that type, once they are unpacked.
  FreeRange free_range(ElementType type) const;
  std::string describe() const;
};

/// A bit per value, the first in the lowest bit, and a spare word at the end.
struct Classes {
  std::vector<std::uint64_t> blocked;
  std::vector<std::uint64_t> unknown;
  bool any_unknown = false;
  ValueSurvey survey;
};

Classes classify(Values values, std::int64_t count, const ValueRule& rule);

}  // namespace prm
