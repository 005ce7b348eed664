#pragma once

#include <map>
#include <set>
#include <vector>

#include "kernels/lanes/plane_graph.hpp"

namespace prm::lanes {

/// The shortest paths between the docks, which the lanes are fitted to. To bound the work, only a
/// sample of the docks is used. It shrinks as the graph grows, and is empty on a huge graph.
class Trips {
 public:
  Trips(const PlaneGraph& graph, double spacing_m);

  bool empty() const { return docks_.size() < 2; }
  /// Finds the paths again on the graph as it is now, without the `forbidden` directions.
  void update(const std::set<Edge>& forbidden = {});

  /// The mean ratio of a path's length to its length at construction. Very short paths count less.
  double stretch() const;
  /// How much a new edge between two nodes would lower `stretch()`.
  double gain_of(Edge edge) const;
  /// Returns the load of each edge that a path uses: how much a metre of it adds to `stretch()`. An
  /// edge has its lower end first.
  std::map<Edge, double> loads() const;

 private:
  /// The shortest paths from one dock.
  struct Tree {
    std::vector<double> lengths_m;  ///< From the dock to each node.
    std::vector<std::int32_t> previous;
    std::vector<double> weights;  ///< What a metre of the path to each dock adds to the stretch.
  };

  std::int32_t index_of(Spot node) const;

  const PlaneGraph& graph_;
  std::vector<Spot> docks_;
  std::vector<Tree> trees_;
  std::vector<Spot> nodes_;
  std::vector<std::int32_t> dock_nodes_;
};

}  // namespace prm::lanes
