#pragma once

#include "kernels/planning/roadmap_graph.hpp"
#include "kernels/planning/robot.hpp"
#include "kernels/roadmap/node_tree.hpp"

// Connects a query's ends, its start and its goal, to the nodes and edges of a roadmap.

namespace prm {

/// A connection between an end and a node: straight to `foot`, and from there along an edge.
struct Link {
  std::int32_t node = 0;
  Point foot;
  /// The edge's entry in the graph, or -1 where the foot is the node.
  std::int64_t entry = -1;
  double share = 0;  ///< The share of the edge that lies before the foot.
};

/// How one end of a query joins a roadmap.
struct Join {
  Point point;
  /// Where the links start: at the point, or at its cell's centre if the point touches a blocked
  /// cell.
  Point clear;
  GridPoint on_grid;
  bool is_node = false;
  /// Whether the end joins every node that it sees. The search then finds those, so only
  /// `Joiner::listed` fills `links`.
  bool by_sight = false;
  std::vector<Link> links;     ///< The end's links, in ascending order of node.
  Nearness reach = kFarthest;  ///< How far the `--connect` rule reaches from this end.
};

/// Joins the ends of queries to a roadmap. An end that lies on a node is that node. Any other end
/// is connected by the roadmap's `--connect` rule, as one more node would be. On lanes or a given
/// graph it joins the nearest point of an edge in sight instead. Any thread may call a Joiner.
class Joiner {
 public:
  enum class Role { kStart, kGoal };
  /// Places within this many cells of each other count as the same, which allows for rounding.
  static constexpr double kSamePlace = 1e-6;

  /// `walk` is the robot's collision test. It is needed only if `joins_by_sight`.
  Joiner(const RoadmapEdges& roadmap, std::shared_ptr<const Robot> robot, AnyWalk walk,
         CpuExecutor executor);

  /// Whether an end may be joined to any node that it sees, at a cost equal to the distance.
  static bool joins_by_sight(const RoadmapEdges& roadmap);

  /// Joins a point, which must be a valid place for the robot.
  Join join(Point point, Role role) const;
  /// Works as `join`, but lists the links of an end that joins by sight too.
  Join listed(Point point, Role role) const;
  /// Whether the `--connect` rule joins the start directly to the goal, as it would two more nodes.
  bool are_partners(const Join& start, const Join& goal) const;

 private:
  bool sees(const GridPoint& from, const GridPoint& to) const;
  void link_to_nodes(Join& join) const;
  void link_to_edges(Join& join, Role role) const;

  std::shared_ptr<const RoadmapData> data_;
  std::shared_ptr<const Robot> robot_;
  AnyWalk walk_;
  Connect connect_;
  bool by_sight_;
  /// A pair for each node, in ascending order: its cell's index in the map, and its own number.
  std::vector<std::pair<std::int64_t, std::int32_t>> by_cell_;
  NodeTree<CpuExecutor> tree_;  ///< Empty for lanes or a given graph.
};

}  // namespace prm
