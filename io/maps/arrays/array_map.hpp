#pragma once

#include <functional>
#include <string_view>

#include "io/maps/arrays/array.hpp"

namespace prm {

/// How an array's memory lies in the world, and where its file places it.
struct ArrayGrid {
  Extent extent;
  SourceLayout layout;
  Placement placement;
};

/// Reads an array's cells where the host cannot.
using CellReader = std::function<ClassifiedCells(const ValueRule&)>;

/// The positions in the variable's shape that are the map's axes: of more than three, those of
/// length 1 go first, such as netCDF's time.
std::vector<std::size_t> map_axes(const Variable& variable);

/// From the variable's shape and `--axes`, or else the format's own order, such as "zyx". It has
/// no placement. Throws kInput unless it is a 2D or 3D array, and kLimit if it is too large.
ArrayGrid grid_of(const Variable& variable, std::string_view usual_axes,
                  const MapOverrides& overrides);

/// Reads the cells by `usual_rule` unless it is overridden. The format's name is the caller's to
/// set.
LoadedMap read_array_map(const Variable& variable, const ArrayGrid& grid,
                         const ValueRule& usual_rule, const MapReading& request,
                         const CellReader& read_elsewhere = nullptr);

/// From a W x 3 array, or W x 2 on a 2D map.
std::vector<Waypoint> read_waypoint_array(const Variable& variable, const Map& map);

}  // namespace prm
