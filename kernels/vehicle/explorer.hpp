#pragma once

#include <memory_resource>
#include <unordered_map>
#include <unordered_set>

#include "kernels/search/graph_search.hpp"
#include "kernels/vehicle/drive.hpp"
#include "kernels/vehicle/pose_graph.hpp"

namespace prm {

/// Connects one end of a vehicle's query to the pose graph, and bridges gaps in that graph. It
/// grows a search tree of short moves, which get shorter as obstacles get nearer. A vehicle that
/// may reverse also moves sideways by shunting, as in parallel parking, so it gets wherever its
/// footprint can slide and turn.
///
/// Every drive that it returns leads away from its own end, so the drives of a goal's explorer must
/// be reversed before they are driven.
class Explorer {
 public:
  enum class End { kStart, kGoal };

  /// `roots` are the poses of this end (several for a goal without a yaw), and `targets` those of
  /// the other end.
  Explorer(End end, std::span<const Pose> roots, std::span<const Pose> targets,
           const VehicleSpace& space, const PoseGraph& graph, const GraphSearch& search);

  /// Connects the end to a few nearby poses of the graph, and returns those edges by ascending
  /// vertex.
  std::vector<Edge> first_edges(const Monitor& monitor);
  /// Connects the end to every pose of the graph that a node in its place would be joined to in N,
  /// and returns those edges.
  std::vector<Edge> edges_as_a_node();

  /// Tries at most `moves` moves, and returns a drive to the other end if one is found. The tree
  /// also grows from each pose that it reaches through the graph, starting with those near the
  /// other tree.
  std::optional<Drive> grow_towards(const Explorer& other, std::int64_t moves,
                                    const Monitor& monitor);
  /// Whether the tree has no move left to try.
  bool is_exhausted() const { return untried_ == 0; }

  /// The drive from this end to a vertex that the explorer has reached.
  Drive drive_to(std::int32_t vertex, const Monitor& monitor) const;

 private:
  /// A pose of the tree. A root has neither a parent nor a vertex.
  struct Branch {
    Pose pose;
    std::int32_t parent = -1;
    std::int32_t vertex = -1;  ///< The graph's vertex at this pose, if the tree restarts there.
    std::int32_t move = 0;     ///< The move that leads here from the parent.
    std::int32_t shunts = 1;   ///< The number of shunts, if that move is sideways.
    std::int32_t level = 0;    ///< Moves from this pose are about 2^level cells long.
    /// The branch's priority, counted in moves. The lowest is expanded first.
    std::uint32_t effort = 0;
    double cost = 0;
    std::uint32_t tried_moves = 0;  ///< A bit for each.
  };
  /// The two orders in which moves are tried. kNearest works outwards from the end. kRarest prefers
  /// the yaws that the tree has seldom had in a region, and so pushes on where a turn is hard or a
  /// loop lies far away.
  enum Order { kNearest, kRarest };
  /// A local path from a branch of the tree to a vertex of the graph.
  struct Landing {
    std::int32_t branch;
    std::int32_t vertex;
    Motion motion;
    double cost;
  };

  std::optional<PricedMotion> link(const Pose& inner, const Pose& outer) const;
  Motion motion_of(const Branch& parent, int move, int shunts) const;
  int level_of(const Pose& pose) const;
  /// Whether no branch of the same level has nearly the same pose.
  bool is_new(const Branch& branch) const {
    return !seen_.contains(space_.square_of(branch.pose, branch.level));
  }
  void add(const Branch& branch);
  /// Tries the next move, and returns whether the tree has gained a branch.
  bool grow(Order order);
  std::int32_t take_move(Order order);
  /// Tries to link a branch with the `tries` nearest unreached vertices within `reach`.
  void land(std::int32_t branch, std::size_t tries, double reach);
  /// Marks the vertices that the latest landings lead to through the graph. Returns one that the
  /// other tree has reached too, or else adds them all as branches.
  std::optional<std::int32_t> spread(const Explorer& other);
  Drive drive_along(std::int32_t branch, const Monitor& monitor) const;

  End end_;
  std::span<const Pose> targets_;
  const VehicleSpace& space_;
  const PoseGraph& graph_;
  const GraphSearch& search_;
  int top_level_;
  std::int32_t roots_;
  std::pmr::vector<Branch> branches_;
  /// The moves in both orders, each packed with its branch into one number.
  std::array<OpenList, 2> open_;
  std::int64_t untried_ = 0;
  std::pmr::unordered_set<std::uint64_t> seen_;
  /// The number of branches that have each yaw in each region.
  std::pmr::unordered_map<std::uint64_t, std::uint32_t> crowds_;
  std::vector<Landing> landings_;
  std::size_t spread_from_ = 0;        ///< The landings from this one on have not been followed.
  std::vector<std::int32_t> reached_;  ///< Per vertex, the landing that leads to it, or -1.
};

}  // namespace prm
