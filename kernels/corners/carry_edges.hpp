#pragma once

#include "kernels/corners/visibility_graph.hpp"
#include "kernels/model/regions.hpp"

namespace prm {

/// Updates a visibility graph after a change of the map. It copies the edges that `earlier` had
/// found into `graph`, and tests only the pairs that pass a changed area in their view, or have a
/// new vertex. The edges are the same as `graph` would find by itself.
void carry_edges(const VisibilityGraph& earlier, const VisibilityGraph& graph,
                 const Differences& differences, const CpuExecutor& executor);

}  // namespace prm
