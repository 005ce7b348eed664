#pragma once

#include "app/pipeline/resources.hpp"
#include "kernels/backend/backend.hpp"
#include "kernels/roadmap/connectivity.hpp"

namespace prm {

class CollisionWorld;

struct Edges {
  Graph graph;  ///< Empty unless the roadmap stores one.
  Connectivity connectivity;
};

/// Tests the pairs of the roadmap's nodes that its contents and the allotment call for. The
/// matrices, if it has them, go to `on_rows` as they are made. Lanes, and the open edges of a given
/// graph, are the graph as they are.
Edges connect_nodes(const RoadmapData& roadmap, std::optional<Graph> lanes, CollisionWorld& world,
                    Scene& scene, const Allotment& allotment, const RowConsumer& on_rows,
                    ThreadPool& threads, const Monitor& monitor);

/// In place of that, for a roadmap that has matrices and no graph, and whose rows no one waits for.
/// None where the back end, the nodes or the memory call for row blocks.
std::optional<Edges> connect_as_bits(const RoadmapData& roadmap, Scene& scene, MemoryBudget memory,
                                     CollisionBits& collisions, ThreadPool& threads,
                                     const Monitor& monitor);

/// Disables the nodes of the roadmap's given graph where the robot cannot be, closes the edges that
/// it cannot travel, and names both in a warning.
void check_given_graph(RoadmapData& roadmap, CollisionWorld& world, ThreadPool& threads,
                       const Monitor& monitor);

}  // namespace prm
