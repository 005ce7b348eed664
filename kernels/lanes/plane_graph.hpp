#pragma once

#include <map>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "kernels/lanes/floor.hpp"

namespace prm::lanes {

using Edge = std::pair<Spot, Spot>;

/// Spots joined by straight edges. No change lets an edge collide, or meet another but at its ends.
class PlaneGraph {
 public:
  /// Joins the spots of the skeleton that share a side.
  PlaneGraph(const Floor& floor, const SpotSet& skeleton, std::span<const Spot> stops);

  const Floor& floor() const { return floor_; }
  /// Both ascend, and an edge has its lower end first.
  std::vector<Spot> nodes() const;
  std::vector<Edge> edges() const;
  /// Empty for a spot that is no node.
  std::span<const Spot> neighbours(Spot node) const;
  bool joins(Spot a, Spot b) const;
  /// A stop must stay where it is.
  bool is_stop(Spot node) const { return stops_.contains(node); }

  /// With the nodes numbered as in `nodes`, and without lengths.
  Graph numbered() const;

  /// Makes the whole change, or none and returns false. A node goes with its last edge.
  bool replace(std::span<const Edge> old_edges, std::span<const Edge> new_edges);
  bool add(Edge edge) { return replace({}, {&edge, 1}); }

 private:
  bool can_add(Edge edge) const;
  void link(Edge edge);
  void unlink(Edge edge);
  /// The tiles under an edge's bounding box.
  std::vector<std::int64_t> tiles_of(Edge edge) const;

  const Floor& floor_;
  std::set<Spot> stops_;
  std::map<Spot, std::vector<Spot>> neighbours_;
  Extent tiles_;
  std::vector<std::vector<Edge>> edges_of_tile_;
};

}  // namespace prm::lanes
