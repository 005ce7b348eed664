#pragma once

#include "kernels/lanes/plane_graph.hpp"

// Turns the skeleton's cell-by-cell steps into straight edges, and spaces nodes along them.

namespace prm::lanes {

/// Turns a skeleton's steps into long straight lanes with clean junctions. Nodes that were
/// connected stay connected, and a lane loses little of its clearance.
void straighten(PlaneGraph& graph, double spacing_m);

/// The distance that a new node must keep from other edges, and a new edge from other nodes. It is
/// a robot's width, or less if the spacing would then leave no room for a diagonal.
double least_gap_m(const Floor& floor, double spacing_m);

/// Splits long edges into pieces of about `spacing_m`, so that robots have nodes at which to join
/// them.
void subdivide(PlaneGraph& graph, double spacing_m);

}  // namespace prm::lanes
