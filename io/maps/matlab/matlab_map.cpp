#include <fmt/core.h>

#include "io/maps/matlab/pos_map.hpp"
#include "io/maps/matlab/variables.hpp"

namespace prm {
namespace {

constexpr std::string_view kCells = "Map_Obs";
constexpr std::string_view kAxes = "yxz";

/// "s." for a field of s.
std::string struct_of(const Variable& variable) {
  return variable.name.substr(0, variable.name.rfind('.') + 1);
}

bool is_drone_map(const Variable& variable) {
  return variable.name == struct_of(variable).append(kCells);
}

/// Map_Obs before other arrays, and variables before the fields of structs.
Variable choose_map(const std::vector<Variable>& all, const MapRequest& request) {
  std::string name = request.overrides.dataset;
  if (name.starts_with('/')) name.erase(0, 1);
  std::ranges::replace(name, '/', '.');
  if (!name.empty()) return choose_variable(all, name, request.monitor);

  if (const Variable* cells = find_variable(all, kCells)) return *cells;
  if (std::ranges::count_if(all, is_drone_map) == 1)
    return *std::ranges::find_if(all, is_drone_map);
  std::vector<Variable> top = all;
  std::erase_if(top, [](const Variable& variable) { return !struct_of(variable).empty(); });
  return choose_variable(std::ranges::any_of(top, &Variable::could_be_map) ? top : all, "",
                         request.monitor);
}

/// From the properties of a toolbox's occupancyMap, saved beside its array under their own names.
Placement toolbox_placement(const Variable* cells_per_metre, const Variable* corner) {
  const auto holds = [](const Variable* variable, std::uint64_t count) {
    return variable != nullptr && variable->problem.empty() && variable->size() == count;
  };
  if (!holds(cells_per_metre, 1) || !holds(corner, 2)) return {};
  return {{1 / cells_per_metre->read_all()[0]}, corner->read_all()};
}

ArrayGrid drone_grid(const Variable& cells, const Variable* positions, const MapRequest& request) {
  const MapOverrides& overrides = request.overrides;
  if (positions != nullptr) {
    try {
      ArrayGrid grid = grid_from_positions(*positions, cells);
      if (!overrides.axes.empty()) request.monitor.warn("--axes has no effect: PosMap decides");
      return grid;
    } catch (const Error& error) {
      const bool replaced =
          !overrides.axes.empty() && !overrides.resolution.empty() && !overrides.origin.empty();
      if (error.failure() != Failure::kInput || !replaced) throw;
    }
  }
  ArrayGrid grid = grid_of(cells, kAxes, overrides);
  if (overrides.axes.empty() || overrides.resolution.empty()) {
    throw Error(Failure::kInput,
                fmt::format("{} has no PosMap beside it; give --resolution, and --axes xyz for "
                            "Map_Obs(x, y, z) or --axes yxz for Map_Obs(y, x, z)",
                            cells.label()));
  }
  return grid;
}

}  // namespace

LoadedMap read_matlab_map(const Workspace& workspace, const MapRequest& request) {
  const Variable cells = choose_map(workspace.variables, request);
  const auto beside = [&](const char* name) {
    return find_variable(workspace.variables, struct_of(cells) + name);
  };
  if (!is_drone_map(cells)) {
    ArrayGrid grid = grid_of(cells, kAxes, request.overrides);
    grid.placement = toolbox_placement(beside("Resolution"), beside("GridLocationInWorld"));
    LoadedMap loaded = read_array_map(cells, grid, {}, request);
    loaded.format = workspace.format;
    return loaded;
  }

  const ArrayGrid grid = drone_grid(cells, beside("PosMap"), request);
  LoadedMap loaded = read_array_map(cells, grid, {.free_value = 1}, request);
  loaded.format = workspace.format + ", drone layout";
  if (const Variable* waypoints = beside("WP")) {
    loaded.map.waypoints = read_waypoint_array(*waypoints, loaded.map);
  }
  return loaded;
}

LoadedMap read_matlab(const MapRequest& request) {
  return read_matlab_map(open_workspace(request), request);
}

}  // namespace prm
