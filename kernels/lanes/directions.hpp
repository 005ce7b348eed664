#pragma once

#include <set>

#include "kernels/lanes/plane_graph.hpp"

namespace prm::lanes {

/// Makes each lane one-way that can be part of a short one-way loop, and returns the directions
/// that are then forbidden. Every node still leads to all that it led to. Robots keep to the right,
/// and neighbouring lanes run in opposite directions.
std::set<Edge> forbid_directions(const PlaneGraph& graph, double spacing_m);

}  // namespace prm::lanes
