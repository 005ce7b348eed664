#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "kernels/model/map.hpp"

namespace prm {

/// What the user says about a map in place of what its file says. Empty members change nothing.
struct MapOverrides {
  std::string dataset;  ///< An HDF5 path or a MATLAB variable, such as "s.map".
  std::string axes;     ///< The array's axes as its own language writes them, such as "xyz".
  std::vector<double> resolution;    ///< One value, or x, y[, z].
  std::vector<double> origin;        ///< The outer corner of cell 0: x, y[, z].
  std::optional<double> threshold;   ///< Blocked above it.
  std::optional<double> free_value;  ///< Only this value is free.
  Georeference georeference;
  std::optional<Altitude> flatten;  ///< The map becomes 2D, of what lies between these world z.

  /// Throws kUsage, naming the option. read_map calls it too.
  void validate() const;
  /// As a command line would give them; empty if there are none.
  std::string as_flags() const;
};

/// The reverse of `MapOverrides::as_flags`: each option's key and value.
std::vector<std::pair<std::string, std::string>> split_map_flags(const std::string& flags);

/// The world axis (0 is x) that each letter of `--axes` names. Throws kUsage unless the letters
/// are x, y and perhaps z, once each.
std::vector<int> parse_axes(std::string_view letters);

}  // namespace prm
