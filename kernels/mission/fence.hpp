#pragma once

#include <span>
#include <vector>

#include "kernels/mission/flight.hpp"

namespace prm {

/// A geofence: the map's zones in the form that an autopilot takes, without heights or holes.
struct Fence {
  /// Each shape has one ring, in which no two consecutive corners are equal.
  std::vector<Zone> shapes;
  /// The zones that the flight passes over or under, which as a fence would forbid it. The pointers
  /// refer to the zones that the fence was made from.
  std::vector<const Zone*> left_out;
};

/// Makes the fence for a flight. If the whole flight lies in a hole of a zone, that hole becomes a
/// keep-in shape.
Fence fence_around(const Flight& flight, std::span<const Zone> zones, const Monitor& monitor);

}  // namespace prm
