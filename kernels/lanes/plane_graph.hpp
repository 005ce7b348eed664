#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "kernels/lanes/rulings.hpp"

namespace prm::lanes {

/// The graph of lanes while it is being drawn: spots joined by straight edges. It refuses any
/// change by which an edge would collide, or meet another edge anywhere but at a shared end. Only
/// `add_gate` may break the second rule.
class PlaneGraph {
 public:
  /// Makes a node of each spot of the skeleton, and joins those that share a side.
  PlaneGraph(const Floor& floor, const SpotSet& skeleton, std::span<const Spot> stops,
             const Docks& docks, std::span<const Ruled> ruled);

  const Floor& floor() const { return floor_; }
  const Docks& docks() const { return docks_; }
  Ruled ruled(Spot spot) const { return ruled_[spot]; }
  /// Whether the edge runs along a ruled line.
  bool is_ruled(Edge edge) const;
  /// Nodes and edges come in ascending order, and an edge has its lower end first.
  std::vector<Spot> nodes() const;
  std::vector<Edge> edges() const;
  /// The node's neighbours in ascending order; empty for a spot that is no node.
  std::span<const Spot> neighbours(Spot node) const;
  bool joins(Spot a, Spot b) const;
  /// Whether the node is one of the constructor's `stops`, which callers must not move or remove.
  bool is_stop(Spot node) const { return stops_.contains(node); }
  /// Returns, in ascending order, all edges within `reach_m` of the edge, and perhaps some more.
  std::vector<Edge> edges_near(Edge edge, double reach_m) const;
  /// Whether a node is within reach of the edge, other than its ends and `but`.
  bool passes_a_node(Edge edge, double reach_m, Spot but = -1) const;

  /// Swaps the old edges for the new ones, or changes nothing and returns false. New edges must
  /// respect the berths (Docks::allow). A node is removed with its last edge.
  bool replace(std::span<const Edge> old_edges, std::span<const Edge> new_edges) {
    return docks_.allow(old_edges, new_edges) && replace_in_berths(old_edges, new_edges);
  }
  /// Works as `replace`, but lets the new edges enter berths.
  bool replace_in_berths(std::span<const Edge> old_edges, std::span<const Edge> new_edges);
  bool add(Edge edge) { return replace({}, {&edge, 1}); }
  /// Adds an edge that the caller knows to be free. It may cross another, since it is the only way
  /// between its patches.
  void add_gate(Edge gate) { link(gate); }
  void remove(Edge edge) { replace({&edge, 1}, {}); }

  /// Returns the nodes of a shortest path, from `goal` back to `start`, on edges that `may_take`
  /// allows. The result is empty if the path would be longer than `most_m`.
  std::vector<Spot> way_within(Spot start, Spot goal, double most_m,
                               const std::function<bool(Edge)>& may_take = {}) const;
  /// Whether a path of at most `most_m` joins the edge's ends without using the edge.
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
