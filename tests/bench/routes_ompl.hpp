#pragma once

#include <span>

#include "kernels/model/bit_grid.hpp"
#include "kernels/model/route.hpp"
#include "tests/bench/routes_timing.hpp"

namespace prm::bench {

/// OMPL's PRM* on a roadmap of `nodes` milestones, checking motions at steps of one cell and
/// simplifying each route. Coordinates are in cells, where cell c covers [c, c + 1). Growing the
/// roadmap is not timed, and only a route through the inside of a blocked cell counts as colliding.
QueryTiming plan_with_ompl(const BitGrid& blocked, int nodes, std::span<const Query> queries);

}  // namespace prm::bench
