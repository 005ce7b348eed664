#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace prm {

enum class TableKind { kPoints = 1, kQueries = 2 };

constexpr std::size_t points_per_row(TableKind kind) {
  return static_cast<std::size_t>(kind);
}

/// Which field of a row holds what.
struct Columns {
  /// x, y and z of the first point, then of the second.
  std::array<std::optional<std::size_t>, 6> coordinates;
  std::optional<std::size_t> name;
  bool in_degrees = false;  ///< The coordinates are longitude, latitude and altitude.
  std::optional<std::size_t> heading;
  std::optional<std::size_t> hold;

  /// Every point has its x and y, and either all have z or none.
  bool complete(TableKind kind) const;

  friend bool operator==(const Columns&, const Columns&) = default;
};

/// The columns that a header's titles name, which may be none. Metres come before degrees. On a
/// `flat` map an altitude is not one of them. Throws kInput, naming the line, for a coordinate that
/// is named twice or has another unit.
Columns columns_named(std::span<const std::string> titles, TableKind kind, bool flat,
                      std::int64_t line);

/// Whether a title, such as "B" or "col2", says nothing of what its column holds.
bool is_placeholder(const std::string& field);

/// Whether a field is a title that columns_named knows.
bool is_column_title(const std::string& field, TableKind kind);

/// `count` coordinates side by side from field `first`. Incomplete if that is no possible count.
Columns columns_in_order(std::size_t first, std::size_t count, TableKind kind);

}  // namespace prm
