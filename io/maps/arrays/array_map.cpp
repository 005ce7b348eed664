#include "io/maps/arrays/array_map.hpp"

#include <fmt/core.h>

#include <cmath>

#include "io/text/points.hpp"
#include "kernels/model/limits.hpp"

namespace prm {
namespace {

void warn_of_values(const ValueSurvey& survey, const ValueRule& rule, Extent extent,
                    const Monitor& monitor) {
  const auto [lowest, highest, negative, halves] = survey;
  const std::optional<double> threshold = rule.threshold;
  if (rule.free_value) {
    if (lowest >= 1) return;
    return monitor.warn(
        fmt::format("values between 0 and 1, such as {:g}, count as blocked; --threshold T "
                    "would instead block the values above T",
                    lowest));
  }
  if (negative < 0 && threshold.value_or(0) >= 0) {
    monitor.warn(fmt::format(
        "negative values such as {:g} count as unknown, and 0 as free; if they are log-odds, give "
        "--threshold -0.01, which frees those below it and blocks the rest",
        negative));
  } else if (!threshold && lowest < std::max(highest, 1.0)) {
    monitor.warn(
        fmt::format("values from {:g} to {:g} all count as blocked; if the low ones are "
                    "free, give --threshold T to block only those above T",
                    lowest, highest));
  }
  if (100 * halves >= extent.cells() && threshold.value_or(1) >= 0.5) {
    monitor.warn(
        fmt::format("{} cells are exactly 0.5, which often means unexplored, and are free at a "
                    "threshold from 0.5; give --threshold 0.49, or save them as -1, as MATLAB's "
                    "occupancyMatrix(map, 'ternary') does",
                    halves));
  }
}

/// Pictures have white for free space, and some programs 1. Few maps are that full.
void warn_of_inversion(const ValueSurvey& survey, const Map& map, const Monitor& monitor) {
  constexpr double kNearlyWhite = 250;
  const double highest = survey.highest;
  if (highest <= 0 || survey.lowest < 1) return;  // Probabilities get another warning.
  const double blocked = static_cast<double>(map.occupied.count()) / map.extent().cells();
  if (blocked <= (highest >= kNearlyWhite ? 0.5 : 0.9)) return;
  monitor.warn(
      fmt::format("{:.0f}% of the cells count as blocked, since only 0 is free; if {:g} stands for "
                  "free space, give --free-value {:g}",
                  100 * blocked, highest, highest));
}

/// How many maps the array holds if it is likely to be a stack of them, else 0.
std::uint64_t stacked_maps(const Variable& variable, const ArrayGrid& grid,
                           const MapOverrides& overrides) {
  if (variable.long_axes() < 3 || !overrides.axes.empty() || grid.placement.resolution.size() == 3)
    return 0;
  const bool has_one_channel = variable.shape.size() == 4 && variable.shape[0] > 1 &&
                               (variable.shape[1] == 1 || variable.shape[3] == 1);
  if (has_one_channel || (variable.is_tensor && overrides.resolution.size() < 3))
    return variable.shape[map_axes(variable).front()];
  // Few places are taller than they are wide, or very long with a square cross-section.
  std::array sides{grid.extent.nx, grid.extent.ny, grid.extent.nz};
  std::ranges::sort(sides);
  const bool tall = grid.extent.nz > sides[1] && grid.extent.nz >= 32;
  return tall || (sides[0] == sides[1] && sides[2] >= 32 * sides[1]) ? sides[2] : 0;
}

void warn_of_stack(const Variable& variable, const ArrayGrid& grid, const MapReading& request) {
  const std::uint64_t count = stacked_maps(variable, grid, request.overrides);
  if (count == 0) return;
  request.monitor.warn(
      fmt::format("{} is read as one 3D volume, but {} a stack of {} maps; {}, or give --axes if "
                  "it is a volume",
                  variable.label(), variable.is_tensor ? "may be" : "looks like", count,
                  variable.is_tensor ? "make a map of each"
                                     : "save each in a file of its own for `prm batch`"));
}

ClassifiedCells read_on_host(const Variable& variable, const ArrayGrid& grid, const ValueRule& rule,
                             const MapReading& request) {
  const std::unique_ptr<Array> array = variable.open();
  ArrayCells cells(grid.extent.cells(), rule);
  array->read_cells(cells);
  Map map = cells.arrange(grid.extent, grid.layout, request.pool, request.monitor);
  return {std::move(map.occupied), std::move(map.unknown), cells.survey()};
}

}  // namespace

std::vector<std::size_t> map_axes(const Variable& variable) {
  std::vector<std::size_t> kept;
  for (std::size_t index = 0, left = variable.shape.size(); index < variable.shape.size();
       ++index) {
    if (left > 3 && variable.shape[index] == 1) {
      --left;
    } else {
      kept.push_back(index);
    }
  }
  return kept;
}

ArrayGrid grid_of(const Variable& variable, std::string_view usual_axes,
                  const MapOverrides& overrides) {
  variable.require_numeric();
  const std::vector<std::size_t> kept = map_axes(variable);
  if (kept.size() < 2 || kept.size() > 3) {
    throw Error(Failure::kInput,
                fmt::format("{} is not 2D or 3D; reshape it to the map's size", variable.label()));
  }
  std::vector<int> axes = parse_axes(overrides.axes.empty() ? usual_axes : overrides.axes);
  if (kept.size() == 2) std::erase(axes, 2);
  if (axes.size() != kept.size()) {
    throw Error(Failure::kInput, fmt::format("{} is 3D, but --axes is '{}'; name z too",
                                             variable.label(), overrides.axes));
  }

  ArrayGrid result;
  std::array<std::uint64_t, 3> size{1, 1, 1};
  for (std::size_t index = 0; index < axes.size(); ++index) {
    size[axes[index]] = variable.shape[kept[index]];
    result.layout.axes[variable.column_major ? index : axes.size() - 1 - index] = axes[index];
  }
  result.extent = limits::checked_extent(size[0], size[1], size[2]);
  return result;
}

LoadedMap read_array_map(const Variable& variable, const ArrayGrid& grid,
                         const ValueRule& usual_rule, const MapReading& request,
                         const CellReader& read_elsewhere) {
  const MapOverrides& overrides = request.overrides;
  ValueRule rule = usual_rule;
  if (overrides.threshold || overrides.free_value) {
    rule = {overrides.threshold, overrides.free_value, usual_rule.packing};
  }
  request.reserve(grid.extent);
  auto [occupied, unknown, survey] =
      read_elsewhere ? read_elsewhere(rule) : read_on_host(variable, grid, rule, request);
  LoadedMap loaded{
      .map = {std::move(occupied), std::move(unknown), place(grid.placement, request), grid.layout},
      .dataset = variable.name,
      .values = rule.describe()};
  if (!overrides.free_value) warn_of_values(survey, rule, grid.extent, request.monitor);
  warn_of_stack(variable, grid, request);
  if (!rule.threshold && !rule.free_value) warn_of_inversion(survey, loaded.map, request.monitor);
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
