#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "io/text/columns.hpp"
#include "kernels/base/monitor.hpp"
#include "kernels/model/map.hpp"

namespace prm {

struct TableRow {
  std::int64_t line = 0;
  std::string name;
  std::array<Point, 2> points;  ///< The second is a query's goal.
  bool in_degrees = false;
  std::string heading;  ///< This and `hold` are as written, and may be empty.
  std::string hold;
};

using RowVisitor = std::function<void(const TableRow&)>;

/// Whether `z` lies above or below a 2D map, so that a bare third number is a heading.
bool leaves_layer(double z, const Map& map);

/// Hands over each row of a table as people and spreadsheets save it (see docs/formats.md).
/// Throws kInput, naming the line, for anything that is wrong or could be read in two ways, and
/// for a table without rows. It may do so after the last row.
/// Without `headings`, a bare third number is always z.
void parse_table(std::string_view text, TableKind kind, const Map& map, const Monitor& monitor,
                 const RowVisitor& on_row, bool headings = true);

}  // namespace prm
