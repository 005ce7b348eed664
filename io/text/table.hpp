#pragma once

#include <string_view>

#include "io/text/rows.hpp"

namespace prm {

/// Hands over each row of a table as people and spreadsheets save it (see docs/points.md).
/// Throws kInput, naming the line, for anything that is wrong or could be read in two ways, and
/// for a table without rows. It may do so after the last row.
/// A line of a stream has no header, and its third number is always z.
void parse_table(std::string_view text, TableKind kind, const Map& map, const Monitor& monitor,
                 const RowVisitor& on_row, bool is_of_stream = false);

}  // namespace prm
