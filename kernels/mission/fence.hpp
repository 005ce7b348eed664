#pragma once

#include <span>
#include <vector>

#include "kernels/mission/flight.hpp"

namespace prm {

/// Zones as an autopilot takes them: without heights or holes.
struct Fence {
  /// Each has one ring, in which no corner follows itself.
  std::vector<Zone> shapes;
  /// The zones that the flight passes over or under, which as a fence would forbid it. They point
  /// into those that the fence was made from.
  std::vector<const Zone*> left_out;
};

/// A zone with a hole that holds the whole flight becomes that hole, to keep in.
Fence fence_around(const Flight& flight, std::span<const Zone> zones, const Monitor& monitor);

}  // namespace prm
