#include "io/shapes/stops.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace prm {
namespace {

/// A height among the properties stands in for one that the coordinates lack, or give as 0.
GivenRow row_of_stop(const Shape& shape, GivenPoint point, Unit unit, const Map& map) {
  GivenRow row{{.line = std::max<std::int64_t>(shape.number, 1), .counted = shape.counted}};
  const auto& [keys, values] = *shape.properties;
  const bool flat = map.extent().nz == 1;
  Columns columns = columns_beside_position(keys, flat, point.z.value_or(0) == 0, row.line);
  columns.unit = unit;
  if (const std::optional<std::size_t> height = columns.coordinates[2]) {
    point.z = shape.metres_of(keys[*height]);
  } else {
    columns.datums[0] = point.datum;
  }
  if (flat) point.z.reset();
  if (shape.kind == Shape::kLine) columns.name.reset();
  row.points[0] = point;
  row.describe(columns, values);
  return row;
}

}  // namespace

void visit_stops(const ShapeFile& file, const Map& map, const Monitor& monitor,
                 const RowVisitor& on_row) {
  const Unit unit = file.unit_on(map);
  const bool has_points = std::ranges::count(file.shapes, Shape::kPoint, &Shape::kind) > 0;
  std::vector<GivenPoint> points;
  std::vector<const Shape*> stops;
  for (const Shape& shape : file.shapes) {
    if (shape.kind != (has_points ? Shape::kPoint : Shape::kLine)) continue;
    stops.push_back(&shape);
    points.insert(points.end(), shape.rings[0].begin(), shape.rings[0].end());
  }
  if (stops.empty()) {
    throw Error(Failure::kInput,
                fmt::format("it is {} without points or lines; mark each stop with "
                            "a point, or give zones to --keep-out",
                            file.format));
  }
  if (stops.size() < file.shapes.size()) {
    monitor.warn(fmt::format("{} of its {} shapes are no {}, and are left out",
                             file.shapes.size() - stops.size(), file.shapes.size(),
                             has_points ? "points" : "lines"));
  }
  if (unit == Unit::kDegrees && file.crs) {
    check_degrees_are_meant(*file.crs,
                            [&](Reading reading) { return any_on_map(points, reading, map); });
  }
  RowPlacer placer(TableKind::kPoints, map, monitor, on_row, kSettleInGeoJson);
  for (const Shape* shape : stops) {
    for (const GivenPoint& point : shape->rings[0]) {
      monitor.check();
      placer.add(row_of_stop(*shape, point, unit, map));
    }
  }
  placer.flush();
}

}  // namespace prm
