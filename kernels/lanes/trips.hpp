#pragma once

#include <map>
#include <set>
#include <vector>

#include "kernels/lanes/plane_graph.hpp"

namespace prm::lanes {

/// The shortest ways between the docks, which the lanes are fitted to. The more docks and nodes
/// there are, the fewer docks stand for all, and on a huge graph none does.
class Trips {
 public:
  Trips(const PlaneGraph& graph, double spacing_m);

  bool empty() const { return docks_.size() < 2; }
  /// Finds the ways again, on the graph as it is now.
  void update(const std::set<Edge>& forbidden = {});

  /// The mean of each way's length over what it was at first. Very short ones count less.
  double stretch() const;
  /// What a new edge between two nodes would take off the stretch.
  double gain_of(Edge edge) const;
  /// For each edge that a way takes, with its lower end first: what a metre of it adds.
  std::map<Edge, double> loads() const;

 private:
  struct Tree {
    std::vector<double> lengths_m;  ///< To each node.
    std::vector<std::int32_t> previous;
    std::vector<double> weights;  ///< Per dock.
  };

  std::int32_t index_of(Spot node) const;

  const PlaneGraph& graph_;
  std::vector<Spot> docks_;
  std::vector<Tree> trees_;
  std::vector<Spot> nodes_;
  std::vector<std::int32_t> dock_nodes_;
};

}  // namespace prm::lanes
