#pragma once

#include <memory>

#include "kernels/backend/backend.hpp"
#include "kernels/roadmap/node_places.hpp"

namespace prm {

class CollisionChecker;
class CollisionWorld;
class Robot;

/// Tests a roadmap's nodes and their pairs on the host, wherever the nodes lie. For those at their
/// cells' centres it agrees with the back ends. Safe on any thread.
class NodeChecker {
 public:
  /// The roadmap's nodes and the world must outlive it.
  NodeChecker(const RoadmapData& roadmap, CollisionWorld& world, ThreadPool& threads,
              const Monitor& monitor);

  const NodePlaces& places() const { return places_; }
  /// Whether the robot may be at the node.
  bool admits(std::int32_t node) const;
  /// Whether it may go straight from one node to the other.
  bool joins(std::int32_t a, std::int32_t b) const;
  /// Those of the others that it joins to `a`, in their order. It tests them side by side.
  std::vector<std::int32_t> joined(std::int32_t a, std::span<const std::int32_t> others) const;
  /// Per node, 1 unless it is admitted.
  std::vector<std::uint8_t> disabled() const;
  /// The pairs that it does not join, in their order.
  std::vector<NodePair> closed_among(std::span<const NodePair> pairs) const;

 private:
  const RoadmapData& roadmap_;
  const CollisionWorld& world_;
  ThreadPool& threads_;
  Monitor monitor_;
  NodePlaces places_;
  std::shared_ptr<const CollisionChecker> cells_;  ///< Null where the free space decides.
  std::shared_ptr<const Robot> robot_;
  std::vector<bool> is_valid_;  ///< Per entry of the roadmap's `positions`.
};

/// The rows of the roadmap's matrices: the scene's, with those entries redone that concern a node
/// off its cell's centre.
std::unique_ptr<RowSource> rows_of_nodes(const RoadmapData& roadmap, CollisionWorld& world,
                                         Scene& scene, const BlockLayout& layout,
                                         ThreadPool& threads, const Monitor& monitor);

}  // namespace prm
