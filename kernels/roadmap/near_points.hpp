#pragma once

#include "kernels/base/executor.hpp"
#include "kernels/model/roadmap_data.hpp"
#include "kernels/roadmap/graph_budget.hpp"

namespace prm {

/// The pairs that `knn` or `radius` tries among nodes that need not lie at their cells' centres,
/// without lengths. Of two nodes equally far, the one with the lower index is the nearer.
Graph pairs_of_near_points(const RoadmapData& roadmap, Connect connect, const GraphBudget& budget,
                           CpuExecutor executor);

}  // namespace prm
