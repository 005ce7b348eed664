#pragma once

#include <span>
#include <vector>

#include "io/render/canvas.hpp"

namespace prm {

/// Where to draw a disc for each place so that none hides another: at the place if that is still
/// free, else at the nearest free spot of the canvas.
std::vector<Spot> spread_out(std::span<const Spot> places, double radius, const Canvas& canvas);

}  // namespace prm
