#pragma once

#include <array>
#include <cstdint>
#include <numbers>
#include <optional>
#include <span>
#include <string>

#include "io/text/given_point.hpp"

namespace prm {

enum class TableKind { kPoints = 1, kQueries = 2 };

constexpr std::size_t points_per_row(TableKind kind) {
  return static_cast<std::size_t>(kind);
}

inline constexpr double kDegreesPerRadian = 180 / std::numbers::pi;

/// What the title of an angle says about it.
struct HeadingStyle {
  enum Word { kHeading, kBearing, kYaw };

  Word word = kHeading;
  std::optional<double> unit_deg;
  bool is_from_ros = false;  ///< Its format is one in which a yaw counts from east.
};

/// Which field of a row holds what.
struct Columns {
  /// x, y and z of the first point, then of the second.
  std::array<std::optional<std::size_t>, 6> coordinates;
  Unit unit = Unit::kUnstated;
  std::array<Datum, 2> datums{};           ///< Of each point's z.
  std::optional<std::size_t> height_mode;  ///< It gives each row a datum of its own.
  std::optional<std::size_t> name;
  std::optional<std::size_t> route;  ///< Which route a point is of, in a table of several.
  std::optional<std::size_t> heading;
  HeadingStyle heading_style;
  std::optional<std::size_t> goal_heading;  ///< Of a query, whose `heading` is then its start's.
  HeadingStyle goal_heading_style;
  std::array<std::optional<std::size_t>, 2> quaternion;  ///< Its z and w.
  std::optional<std::size_t> hold;
  double hold_unit_s = 1;

  /// Every point has its x and y, and either all have z or none.
  bool complete(TableKind kind) const;
};

/// The columns that a header's titles name, which may be none. Metres come before degrees, and of
/// several titles for one coordinate the plainest counts. On a `flat` map an altitude is not one of
/// them. Throws kInput, naming the line, for two that are equally plain, or for another unit.
Columns columns_named(std::span<const std::string> titles, TableKind kind, bool flat,
                      std::int64_t line);

/// The same for titles that stand beside a position, such as a GeoJSON point's properties. The only
/// coordinate among them is z, and only if the position `lacks_height`.
Columns columns_beside_position(std::span<const std::string> titles, bool flat, bool lacks_height,
                                std::int64_t line);

/// Whether a title, such as "B" or "col2", says nothing of what its column holds.
bool is_placeholder(const std::string& field);

/// Whether a field is a title that columns_named knows.
bool is_column_title(const std::string& field, TableKind kind);

/// `count` coordinates side by side from field `first`. Incomplete if that is no possible count.
Columns columns_in_order(std::size_t first, std::size_t count, TableKind kind);

}  // namespace prm
