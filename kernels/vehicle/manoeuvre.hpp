#pragma once

#include "kernels/vehicle/drive.hpp"

namespace prm {

/// Looks for the parts of a drive that cost far more than getting from their first pose to their
/// last would without obstacles, such as parking or turning round in a street. Each is planned
/// again as a driver would, at full lock for as long as there is room, and replaced if that is
/// cheaper. Returns whether the drive has changed.
bool replan_manoeuvres(Drive& drive, const VehicleSpace& space, const Monitor& monitor);

}  // namespace prm
