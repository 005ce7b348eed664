#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/columns.hpp"
#include "io/text/units.hpp"
#include "kernels/base/monitor.hpp"

/// What every format of points has in common: from rows as written to rows on the map.
namespace prm {

/// All of a row but its points.
struct RowFacts {
  std::int64_t line = 0;
  std::string name;
  std::string route;
  std::string heading;  ///< This and `hold` are as written, and may be empty.
  std::string hold;
  HeadingStyle heading_style;
  double hold_unit_s = 1;
  std::string_view counted = "line";  ///< What `line` counts, in a format without lines.

  /// Throws kInput with the row's place before the message.
  [[noreturn]] void reject(std::string_view message) const;
};

struct GivenRow : RowFacts {
  std::array<GivenPoint, 2> points;
  std::string goal_heading;
  HeadingStyle goal_heading_style;
  std::optional<double> quaternion_yaw;
  bool has_titles = false;      ///< Titles such as x and y, under which degrees have x east.
  bool has_bare_third = false;  ///< On a 2D map, its z may be a heading.

  /// Takes all that the columns name but the coordinates, which must be set before. Throws kInput.
  void describe(const Columns& columns, std::span<const std::string> fields);
};

struct TableRow : RowFacts {
  std::array<Point, 2> points;  ///< The second is a query's goal. A vehicle's z is its yaw.
  Unit unit = Unit::kUnstated;  ///< Metres that nothing called so stay unstated.
};

using RowVisitor = std::function<void(const TableRow&)>;

/// Settles what only the rows together can tell, such as their unit, and hands them on in order.
/// Both calls throw kInput, naming the row.
class RowPlacer {
 public:
  RowPlacer(TableKind kind, const Map& map, const Monitor& monitor, const RowVisitor& on_row,
            std::string_view way_out = kSettleInTable)
      : kind_(kind), map_(map), monitor_(monitor), on_row_(on_row), way_out_(way_out) {}

  void add(GivenRow row);
  /// Hands on the rows that are still held back.
  void flush();

 private:
  void settle_third_numbers();
  void settle_unit();
  void hand_on(const GivenRow& row);
  double yaw_of(const GivenRow& row, std::size_t index, Unit unit) const;

  TableKind kind_;
  const Map& map_;
  const Monitor& monitor_;
  const RowVisitor& on_row_;
  std::string_view way_out_;
  std::vector<GivenRow> held_;
  std::optional<Reading> reading_;
  bool thirds_are_headings_ = false;
  std::optional<Point> home_;
};

/// `GivenPoint::on`, for a point that must have a height on a 3D map. Throws kInput naming the row.
Point place_in_row(const GivenPoint& point, const RowFacts& row, const Map& map,
                   std::optional<Point> home = {});

}  // namespace prm
