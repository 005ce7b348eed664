#pragma once

#include "io/hdf5/file.hpp"
#include "io/maps/arrays/array_map.hpp"

namespace prm {

/// What `_FillValue`, `scale_factor` and their kin say, if the dataset has any.
std::optional<Packing> packing_of(const hdf5::Dataset& dataset);

/// The order, direction, resolution and origin of the variable's axes, as far as its dimensions and
/// their coordinate variables tell; the rest is as for any HDF5 dataset. Throws kInput for
/// coordinates that are not evenly spaced, unless the map is `sized` otherwise.
ArrayGrid grid_from_coordinates(const hdf5::File& file, const Variable& variable, bool sized,
                                const MapRequest& request);

}  // namespace prm
