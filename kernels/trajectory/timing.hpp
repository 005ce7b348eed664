#pragma once

#include <span>
#include <vector>

#include "kernels/model/geometry.hpp"

// Gives a curve its times and headings, which make it a trajectory.

namespace prm {

/// Seconds from the start at each point of a curve, from rest to rest, as fast as the limits allow.
/// The limit on acceleration covers the tangential and centripetal parts together. Finite
/// differences of the points over these times keep both limits too. `speed_limits` are those of a
/// Route.
std::vector<double> times_along(std::span<const Point> curve, double speed_m_s,
                                double acceleration_m_s2, std::span<const float> speed_limits = {});

/// The direction of travel at each point, in radians from the world's x axis towards its y axis,
/// from -pi to pi. Straight up or down, the heading stays as it was.
std::vector<double> headings_along(std::span<const Point> curve);

}  // namespace prm
