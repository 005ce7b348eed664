#pragma once

#include "io/render/figure.hpp"
#include "kernels/model/route.hpp"

namespace prm {

/// Draws a vehicle's outline along its route: faintly on the way, and boldly at the ends and
/// wherever it changes direction.
void draw_footprints(Figure& figure, const Route& route, const Vehicle& vehicle);
/// Draws over the route's line where the vehicle reverses.
void draw_reversing(Figure& figure, const Route& route);
LegendEntry reversing_entry();

}  // namespace prm
