#pragma once

#include "kernels/vehicle/drive.hpp"

namespace prm {

/// Makes a free drive cheaper, and keeps it free. With a `clearance`, in cells, it also pays for
/// the room that it lacks. The work is fixed, so the result is the same everywhere.
void improve_drive(Drive& drive, const VehicleSpace& space, double clearance,
                   const Monitor& monitor);

}  // namespace prm
