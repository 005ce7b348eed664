#include "io/maps/arrays/array_map.hpp"

#include <fmt/core.h>

#include <cmath>

#include "io/text/points.hpp"
#include "kernels/base/limits.hpp"

namespace prm {
namespace {

void warn_of_shades(const ArrayCells& cells, const Monitor& monitor) {
  const auto [lowest, highest] = cells.range();
  if (cells.rule().free_value) {
    if (lowest >= 1) return;
    monitor.warn(
        fmt::format("values between 0 and 1, such as {:g}, count as blocked; --threshold T "
                    "would instead block the values above T",
                    lowest));
  } else if (lowest < std::max(highest, 1.0)) {
    monitor.warn(
        fmt::format("values from {:g} to {:g} all count as blocked; if the low ones are "
                    "free, give --threshold T to block only those above T",
                    lowest, highest));
  }
}

}  // namespace

Arrangement arrangement_of(const Variable& variable, std::string_view usual_axes,
                           const MapOverrides& overrides) {
  variable.require_numeric();
  std::vector<std::uint64_t> shape = variable.shape;
  // Such as netCDF's time axis.
  while (shape.size() > 3 && std::ranges::count(shape, 1) > 0) {
    shape.erase(std::ranges::find(shape, 1));
  }
  if (shape.size() < 2 || shape.size() > 3) {
    throw Error(Failure::kInput,
                fmt::format("{} is not 2D or 3D; reshape it to the map's size", variable.label()));
  }
  std::vector<int> axes = parse_axes(overrides.axes.empty() ? usual_axes : overrides.axes);
  if (shape.size() == 2) std::erase(axes, 2);
  if (axes.size() != shape.size()) {
    throw Error(Failure::kInput, fmt::format("{} is 3D, but --axes is '{}'; name z too",
                                             variable.label(), overrides.axes));
  }

  Arrangement result;
  std::array<std::uint64_t, 3> size{1, 1, 1};
  for (std::size_t index = 0; index < axes.size(); ++index) {
    size[axes[index]] = shape[index];
    result.layout.axes[variable.column_major ? index : axes.size() - 1 - index] = axes[index];
  }
  result.extent = limits::checked_extent(size[0], size[1], size[2]);
  return result;
}

LoadedMap read_array_map(const Variable& variable, const Arrangement& arrangement,
                         const Placement& placement, const ValueRule& usual_rule,
                         const MapRequest& request) {
  const MapOverrides& overrides = request.overrides;
  const bool overridden = overrides.threshold || overrides.free_value;
  const std::unique_ptr<Array> array = variable.open();
  ArrayCells cells(arrangement.extent.cells(),
                   overridden ? ValueRule{overrides.threshold, overrides.free_value} : usual_rule);
  array->read_cells(cells);
  const Geometry geometry = place(placement, request);
  if (!overridden) warn_of_shades(cells, request.monitor);

  LoadedMap loaded{
      .map = cells.arrange(arrangement.extent, arrangement.layout, request.pool, request.monitor),
      .dataset = variable.name,
      .values = cells.rule().describe()};
  loaded.map.geometry = geometry;
  return loaded;
}

std::vector<Waypoint> read_waypoint_array(const Variable& variable, const Map& map) {
  variable.require_numeric();
  if (variable.size() == 0) return {};
  const std::uint64_t columns = variable.shape.empty() ? 0 : variable.shape.back();
  if (variable.shape.size() > 2 || !(columns == 3 || (columns == 2 && map.extent().nz == 1))) {
    throw Error(Failure::kInput,
                fmt::format("{} must have a row of x, y, z for each waypoint", variable.label()));
  }
  const std::uint64_t rows = variable.size() / columns;
  check_waypoint_count(rows);

  const std::vector<double> values = variable.read_all();
  std::vector<Waypoint> waypoints;
  for (std::uint64_t row = 0; row < rows; ++row) {
    const auto at = [&](std::uint64_t column) {
      const double value =
          values[variable.column_major ? column * rows + row : row * columns + column];
      if (std::isfinite(value)) return value;
      throw Error(Failure::kInput, fmt::format("waypoint {} of {} holds {}; mend or remove it",
                                               row + 1, variable.label(), value));
    };
    GivenPoint point{at(0), at(1)};
    if (columns == 3) point.z = at(2);
    waypoints.push_back({*point.on(map)});
  }
  return waypoints;
}

}  // namespace prm
