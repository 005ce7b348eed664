#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "kernels/lanes/rulings.hpp"

namespace prm::lanes {

/// Spots joined by straight edges. No change lets an edge collide, or meet another but at its ends.
class PlaneGraph {
 public:
  /// Joins the spots of the skeleton that share a side.
  PlaneGraph(const Floor& floor, const SpotSet& skeleton, std::span<const Spot> stops,
             const Docks& docks, std::span<const Ruled> ruled);

  const Floor& floor() const { return floor_; }
  const Docks& docks() const { return docks_; }
  Ruled ruled(Spot spot) const { return ruled_[spot]; }
  /// Whether the edge runs along a ruled line.
  bool is_ruled(Edge edge) const;
  /// Both ascend, and an edge has its lower end first.
  std::vector<Spot> nodes() const;
  std::vector<Edge> edges() const;
  /// Empty for a spot that is no node.
  std::span<const Spot> neighbours(Spot node) const;
  bool joins(Spot a, Spot b) const;
  /// A stop must stay where it is.
  bool is_stop(Spot node) const { return stops_.contains(node); }
  /// These ascend, and include all that are within reach of the edge.
  std::vector<Edge> edges_near(Edge edge, double reach_m) const;
  /// Whether a node is within reach of the edge, other than its ends and `but`.
  bool passes_a_node(Edge edge, double reach_m, Spot but = -1) const;

  /// Makes the whole change, or none and returns false. A node goes with its last edge.
  bool replace(std::span<const Edge> old_edges, std::span<const Edge> new_edges) {
    return docks_.allow(old_edges, new_edges) && replace_in_berths(old_edges, new_edges);
  }
  /// The same, even where the new edges enter a berth.
  bool replace_in_berths(std::span<const Edge> old_edges, std::span<const Edge> new_edges);
  bool add(Edge edge) { return replace({}, {&edge, 1}); }

  /// The nodes of a shortest way, from `goal` back to `start`, on edges that `may_take` allows.
  /// Empty if it would be longer than `most_m`.
  std::vector<Spot> way_within(Spot start, Spot goal, double most_m,
                               const std::function<bool(Edge)>& may_take = {}) const;
  bool has_way_round(Edge edge, double most_m) const {
    return !way_within(edge.first, edge.second, most_m, [&](Edge e) { return e != edge; }).empty();
  }

 private:
  bool can_add(Edge edge) const;
  void link(Edge edge);
  void unlink(Edge edge);
  /// The tiles under an edge's bounding box.
  std::vector<std::int64_t> tiles_of(Edge edge) const;

  const Floor& floor_;
  const Docks& docks_;
  std::span<const Ruled> ruled_;
  std::set<Spot> stops_;
  std::map<Spot, std::vector<Spot>> neighbours_;
  Extent tiles_;
  std::vector<std::vector<Edge>> edges_of_tile_;
};

}  // namespace prm::lanes
