#pragma once

#include "kernels/planning/roadmap_graph.hpp"
#include "kernels/planning/robot.hpp"
#include "kernels/roadmap/node_tree.hpp"

namespace prm {

/// A way between an end and a node: straight to `foot`, and from there along an edge.
struct Link {
  std::int32_t node = 0;
  Point foot;
  /// The edge's entry in the graph, or -1 where the foot is the node.
  std::int64_t entry = -1;
  double share = 0;  ///< Of the edge, that lies before the foot.
};

/// How one end of a query joins a roadmap.
struct Join {
  Point point;
  /// Where its links set out: the point, or its cell's centre if it touches a blocked cell.
  Point clear;
  GridPoint on_grid;
  bool is_node = false;
  /// It joins each node that it sees, and those are left for the search to find.
  bool by_sight = false;
  std::vector<Link> links;     ///< Otherwise, by ascending node.
  Nearness reach = kFarthest;  ///< Of `--connect`.
};

/// Joins ends to a roadmap. An end that is a node is that node. Any other joins as one more node
/// would, or on drawn edges at the nearest point of an edge in sight. Safe on any thread.
class Joiner {
 public:
  enum class Role { kStart, kGoal };
  /// In cells: places that lie no further apart are the same, but for rounding.
  static constexpr double kSamePlace = 1e-6;

  /// `walk` is the robot's, and needed only if `joins_by_sight`.
  Joiner(const RoadmapEdges& roadmap, std::shared_ptr<const Robot> robot, AnyWalk walk,
         CpuExecutor executor);

  /// Whether an end's legs may go to any node that it sees, and cost their length.
  static bool joins_by_sight(const RoadmapEdges& roadmap);

  /// The point must be valid.
  Join join(Point point, Role role) const { return join(point, role, by_sight_); }
  /// The same with all its links listed, which needs no `walk`.
  Join listed(Point point, Role role) const { return join(point, role, false); }
  /// Whether the rule joins the two to each other, as it would two more nodes.
  bool are_partners(const Join& start, const Join& goal) const;

 private:
  Join join(Point point, Role role, bool by_sight) const;
  void link_to_nodes(Join& join) const;
  void link_to_edges(Join& join, Role role) const;

  std::shared_ptr<const RoadmapData> data_;
  std::shared_ptr<const Robot> robot_;
  AnyWalk walk_;
  Connect connect_;
  bool by_sight_;
  /// Each node's cell, as its index in the map, and its number. In ascending order.
  std::vector<std::pair<std::int64_t, std::int32_t>> by_cell_;
  NodeTree<CpuExecutor> tree_;  ///< Unless the edges are drawn.
};

}  // namespace prm
