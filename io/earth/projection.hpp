#pragma once

#include "kernels/model/map.hpp"

/// Between degrees and the world of a map that has a georeference. The last bits of a sine differ
/// between machines, so results are rounded: metres to the millimetre, degrees to nine decimals.
namespace prm {

/// The most by which a point moves on its way to degrees and back.
inline constexpr double kDegreesRoundingM = 1e-3;

bool is_on_earth(Place place);
Point middle_of(const Map& map);

/// Throws kInput for a place that is not on Earth, or so far from the map that it is a mistake.
Point to_world(Place place, const Map& map);
/// For a place without a height: the world's z is 0.
Point to_world(double lat_deg, double lon_deg, const Map& map);
Place to_place(Point world, const Georeference& georeference);

/// The world's direction of true east at that place, of length 1. Throws as `to_world` does.
Point east_at(double lat_deg, double lon_deg, const Map& map);

/// From the map's middle, in degrees of arc: a rough measure, for telling near from far.
double degrees_from(const Map& map, Place place);

/// The world's metres per true metre there. UTM's are up to a thousandth off.
double scale_at(Point world, const Georeference& georeference);

}  // namespace prm
