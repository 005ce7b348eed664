#pragma once

#include "kernels/corners/visibility_graph.hpp"
#include "kernels/model/regions.hpp"

namespace prm {

/// Gives `graph` the edges that the graph of the earlier map had found, and tests only the pairs
/// that pass a difference or have a new vertex. They are the edges that it would find by itself.
void carry_edges(const VisibilityGraph& earlier, const VisibilityGraph& graph,
                 const Differences& differences, const CpuExecutor& executor);

}  // namespace prm
