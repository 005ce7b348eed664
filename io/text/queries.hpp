#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/base/monitor.hpp"
#include "kernels/model/map.hpp"
#include "kernels/model/route.hpp"

namespace prm {

struct QueryList {
  std::vector<Query> queries;
  std::vector<std::string> names;  ///< Up to the last row of a table that has one.
  /// A MovingAI scenario's published length for each query; empty for a table.
  std::vector<double> optimum_m;
};

/// A table of sx, sy[, sz], gx, gy[, gz], or a MovingAI scenario in 2D or 3D, told apart by
/// content. Throws kInput or kLimit naming the file and the line.
QueryList read_queries(const std::filesystem::path& path, const Map& map,
                       const Monitor& monitor = {});
QueryList parse_queries(std::string_view text, const Map& map, const Monitor& monitor = {});

/// One line of standard input: four or six numbers, as in a table without a header, or two points
/// with units as `parse_given_point` takes them. Throws kInput, or kLimit for a line too long,
/// saying what is wrong.
Query parse_query(std::string_view line, const Map& map, const Monitor& monitor = {});

}  // namespace prm
