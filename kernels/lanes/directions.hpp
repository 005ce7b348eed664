#pragma once

#include <set>

#include "kernels/lanes/plane_graph.hpp"

// Chooses the directions of one-way lanes.

namespace prm::lanes {

/// Returns the forbidden directions, each as an edge (from, to). A lane becomes one-way only if a
/// short detour replaces its other direction, so every node still reaches all that it reached.
/// Robots keep to the right, and neighbouring lanes run in opposite directions.
std::set<Edge> forbid_directions(const PlaneGraph& graph, double spacing_m);

}  // namespace prm::lanes
