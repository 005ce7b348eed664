#pragma once

#include <memory_resource>
#include <unordered_set>

#include "kernels/search/graph_search.hpp"
#include "kernels/vehicle/drive.hpp"
#include "kernels/vehicle/pose_graph.hpp"

namespace prm {

/// Finds the ways from one end of a query to the graph's poses, and on from those where the graph
/// has no edge. It grows a tree of small moves, the finer the less room there is. A vehicle that
/// may reverse also moves sideways by shunting, so it gets wherever its footprint can slide and
/// turn.
///
/// All its drives lead outwards, so those of a goal are driven backwards in time.
class Explorer {
 public:
  enum class End { kStart, kGoal };

  /// `roots` are the end's poses, and `targets` those of the other end.
  Explorer(End end, std::span<const Pose> roots, std::span<const Pose> targets,
           const VehicleSpace& space, const PoseGraph& graph, const GraphSearch& search);

  /// Looks for ways onto the graph near the end, and returns them as edges in ascending order.
  std::vector<Edge> first_edges(const Monitor& monitor);
  /// Joins the end to each pose of the graph as N would, and returns those edges.
  std::vector<Edge> edges_as_a_node();

  /// Tries so many moves at most, and returns a drive to the other end if it finds one. The tree
  /// now also grows from each pose that the graph leads to, first where the other tree is near.
  std::optional<Drive> grow_towards(const Explorer& other, std::int64_t moves,
                                    const Monitor& monitor);
  bool is_exhausted() const { return open_.empty(); }

  /// To a pose of the graph that it has reached.
  Drive drive_to(std::int32_t vertex, const Monitor& monitor) const;

 private:
  /// A pose of the tree. A root has neither a parent nor a vertex.
  struct Branch {
    Pose pose;
    std::int32_t parent = -1;
    std::int32_t vertex = -1;  ///< Where it sets out from the graph.
    std::int32_t move = 0;     ///< From the parent.
    std::int32_t shunts = 1;   ///< Of a move to the side.
    std::int32_t level = 0;    ///< Its moves are about 2 to this power long.
    std::uint32_t effort = 0;
    double cost = 0;
  };
  /// A way from the tree onto the graph.
  struct Landing {
    std::int32_t branch;
    std::int32_t vertex;
    Motion motion;
    double cost;
  };

  std::optional<VehicleSpace::Priced> link(const Pose& inner, const Pose& outer) const;
  Motion motion_of(const Branch& parent, int move, int shunts) const;
  int level_of(const Pose& pose) const;
  /// Whether the tree has no such pose yet.
  bool is_new(const Branch& branch) const { return !seen_.contains(key_of(branch)); }
  std::uint64_t key_of(const Branch& branch) const;
  void add(const Branch& branch);
  /// Tries the next move, and returns whether the tree has gained a branch.
  bool grow();
  /// Tries so many of the graph's poses that lie near a branch.
  void land(std::int32_t branch, std::size_t tries, double reach);
  /// Follows the graph from the latest landings, and returns one that the other tree has reached.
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
  OpenList open_;  ///< Moves not yet tried, each a branch and a move in one number.
  std::pmr::unordered_set<std::uint64_t> seen_;
  std::vector<Landing> landings_;
  std::size_t spread_from_ = 0;        ///< The landings from this one on have not been followed.
  std::vector<std::int32_t> reached_;  ///< Per vertex, the landing that leads to it, or -1.
};

}  // namespace prm
