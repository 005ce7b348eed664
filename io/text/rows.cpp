#include "io/text/rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "io/text/fields.hpp"
#include "io/text/headings.hpp"
#include "kernels/base/angles.hpp"
#include "kernels/model/ground.hpp"

namespace prm {
namespace {

/// Whether rows of three bare numbers would also make sense as an id, x and y.
bool could_start_with_ids(std::span<const GivenRow> rows, const Map& map) {
  std::set<double> ids;
  std::size_t on_map = 0;
  for (const GivenRow& row : rows) {
    const GivenPoint& point = row.points[0];
    const bool is_id = point.x >= 0 && point.x == std::floor(point.x) && ids.insert(point.x).second;
    if (!is_id || !row.has_bare_third || !row.name.empty()) return false;
    on_map += column_under(map, {point.y, *point.z}).has_value();
  }
  return 2 * on_map > rows.size();
}

/// Litchi numbers its modes, and KML names them.
void apply_height_mode(std::string_view text, const RowFacts& row, GivenPoint& point) {
  const std::string mode = lower_case(text);
  if (mode.empty()) return;
  if (mode == "absolute") {
    point.datum = Datum::kMap;
  } else if (parse_number(mode) == 0) {
    point.datum = Datum::kHome;
  } else if (parse_number(mode) == 1 || mode == "relativetoground" || mode == "clamptoground") {
    point.datum = Datum::kGround;
    if (mode == "clamptoground") point.z = 0;
  } else {
    row.reject(
        fmt::format("the altitude mode is {}; give 0 for above take-off, 1 for above the "
                    "ground, or absolute",
                    excerpt(text)));
  }
}

}  // namespace

void RowFacts::reject(std::string_view message) const {
  throw Error(Failure::kInput, fmt::format("{} {}: {}", counted, line, message));
}

void GivenRow::describe(const Columns& columns, std::span<const std::string> fields) {
  const auto field = [&](std::optional<std::size_t> column) {
    return column && *column < fields.size() ? fields[*column] : "";
  };
  if (columns.name) name = field(columns.name);
  heading = field(columns.heading);
  goal_heading = field(columns.goal_heading);
  goal_heading_style = columns.goal_heading_style;
  const auto z = parse_number(field(columns.quaternion[0]));
  const auto w = parse_number(field(columns.quaternion[1]));
  if (z && w && std::isfinite(*z * *w)) quaternion_yaw = wrapped(2 * angle_of(*w, *z));
  route = field(columns.route);
  hold = field(columns.hold);
  heading_style = columns.heading_style;
  hold_unit_s = columns.hold_unit_s;
  has_titles = true;
  for (std::size_t index = 0; index < points.size(); ++index) {
    points[index].unit = columns.unit;
    points[index].datum = columns.datums[index];
    apply_height_mode(field(columns.height_mode), *this, points[index]);
  }
}

void RowPlacer::add(GivenRow row) {
  if (reading_) return hand_on(row);
  held_.push_back(std::move(row));
  if (held_.size() == kRowsJudged) flush();
}

void RowPlacer::flush() {
  if (held_.empty()) return;
  if (!map_.has_poses) settle_third_numbers();
  settle_unit();
  const auto is_from_home = [](const GivenRow& row) { return row.points[0].datum == Datum::kHome; };
  if (map_.extent().nz > 1 && std::ranges::any_of(held_, is_from_home)) {
    monitor_.note("heights above take-off count from the ground under the first point");
  }
  for (const GivenRow& row : held_) hand_on(row);
  held_.clear();
}

void RowPlacer::settle_third_numbers() {
  const auto has_heading = [&](const GivenRow& row) {
    return row.has_bare_third && std::ranges::any_of(row.points, [&](const GivenPoint& point) {
             return point.z && leaves_layer(*point.z, map_);
           });
  };
  const auto first = std::ranges::find_if(held_, has_heading);
  if (first == held_.end()) return;
  if (kind_ == TableKind::kPoints && could_start_with_ids(held_, map_)) {
    first->reject(
        "its three numbers could be an id, x and y, or x, y and a heading; name the columns, as in "
        "the header id,x,y or x,y,yaw");
  }
  thirds_are_headings_ = true;
  monitor_.note(
      fmt::format("the map is 2D and the third number of line {} is no z of it, so each third "
                  "number is taken as a heading and ignored; the header x,y,yaw keeps it",
                  first->line));
}

void RowPlacer::settle_unit() {
  std::vector<GivenPoint> points;
  for (const GivenRow& row : held_) {
    std::copy_n(row.points.begin(), points_per_row(kind_), std::back_inserter(points));
  }
  const Reading order = held_.front().has_titles ? Reading::kLonLat : Reading::kLatLon;
  try {
    reading_ = reading_of(points, map_, way_out_, order);
  } catch (const Error& error) {
    held_.front().reject(error.what());
  }
}

void RowPlacer::hand_on(const GivenRow& row) {
  TableRow placed{row};
  for (std::size_t index = 0; index < points_per_row(kind_); ++index) {
    GivenPoint point = read_as(row.points[index], *reading_);
    if (row.has_bare_third && point.z && (thirds_are_headings_ || leaves_layer(*point.z, map_)))
      point.z.reset();
    placed.points[index] = place_in_row(point, row, map_, home_);
    placed.unit = point.unit;
    if (!home_) home_ = placed.points[index];
    if (map_.has_poses) placed.points[index].z = yaw_of(row, index, point.unit);
  }
  on_row_(placed);
}

double RowPlacer::yaw_of(const GivenRow& row, std::size_t index, Unit unit) const {
  TableRow own{row, {}, unit};
  if (row.has_bare_third) {
    own.heading = fmt::format("{}", row.points[index].z.value_or(NAN));
    own.heading_style = {HeadingStyle::kYaw, kDegreesPerRadian};
  } else if (index == 1) {
    own.heading = row.goal_heading;
    own.heading_style = row.goal_heading_style;
  }
  if (own.heading.empty() && row.quaternion_yaw && kind_ == TableKind::kPoints)
    return *row.quaternion_yaw;
  const double yaw = yaw_in_row(own, map_);
  if (kind_ == TableKind::kQueries && index == 0 && std::isnan(yaw))
    row.reject("a vehicle's start needs a yaw; give sx, sy, syaw, gx, gy[, gyaw]");
  return yaw;
}

Point place_in_row(const GivenPoint& point, const RowFacts& row, const Map& map,
                   std::optional<Point> home) {
  std::optional<Point> placed;
  try {
    placed = point.on(map, home);
  } catch (const Error& error) {
    row.reject(error.what());
  }
  if (placed) return *placed;
  row.reject(
      fmt::format("the map is 3D, so give a height as well: {} in the map's own datum, or "
                  "agl above the ground",
                  point.unit == Unit::kDegrees ? "alt" : "z"));
}

}  // namespace prm
