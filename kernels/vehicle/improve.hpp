#pragma once

#include "kernels/vehicle/drive.hpp"

namespace prm {

/// Lowers the cost of a collision-free drive by taking shortcuts and moving its poses, and keeps it
/// collision-free. A positive `clearance`, in cells, adds a cost for driving closer than that to an
/// obstacle. The amount of work does not depend on a clock, so the result is the same on every
/// machine.
void improve_drive(Drive& drive, const VehicleSpace& space, double clearance,
                   const Monitor& monitor);

}  // namespace prm
