#pragma once

#include "app/pipeline/resources.hpp"
#include "kernels/backend/backend.hpp"
#include "kernels/roadmap/connectivity.hpp"

namespace prm {

struct Edges {
  Graph graph;  ///< Empty unless the roadmap stores one.
  Connectivity connectivity;
};

/// Tests the pairs of the roadmap's nodes that its contents and the allotment call for. The
/// matrices, if it has them, go to `on_rows` as they are made. Lanes are the graph as they are.
Edges connect_nodes(const RoadmapData& roadmap, std::optional<Graph> lanes, Scene& scene,
                    const Allotment& allotment, const RowConsumer& on_rows, ThreadPool& threads,
                    const Monitor& monitor);

}  // namespace prm
