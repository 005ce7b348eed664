#pragma once

#include "io/hdf5/file.hpp"
#include "io/maps/formats.hpp"

/// `/surface/ground` and `/surface/top` of a map in prm's own layout: a survey's true heights.
namespace prm {

bool has_surface(const hdf5::Group& root);

/// Gives them to the map that was read from that file. They count in the file's own placement, and
/// move with the cells where the request's overrides have moved those. Throws kInput unless they
/// hold a height, or NaN, for each column.
void read_surface(const hdf5::Group& root, const Placement& stated, Map& map,
                  const MapReading& request);

/// Does nothing for a map without them.
void write_surface(const hdf5::Group& root, const Map& map);

}  // namespace prm
