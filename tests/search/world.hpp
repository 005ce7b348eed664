#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "kernels/search/planner.hpp"

namespace prm {

/// A 2D map from its rows, the first being y = 0: '#' is occupied, '?' unknown, all else free.
Map drawn_map(std::initializer_list<std::string_view> rows);

/// Every free pair of the nodes.
Graph all_free_edges(const CollisionChecker& checker, std::span<const Cell> nodes,
                     Point resolution);

/// A map with a roadmap of up to `node_count` random nodes, and a planner on it.
struct World {
  explicit World(Map drawn, int node_count = 0, std::uint64_t seed = 0,
                 const RobotModel& robot = {}, int thread_count = 1);

  Route plan(Cell start, Cell goal, double snap_m = 0) const {
    return planner.plan({map.geometry.centre(start), map.geometry.centre(goal)}, snap_m);
  }

  Map map;
  ThreadPool threads;
  std::shared_ptr<const CollisionChecker> checker;
  std::vector<Cell> nodes;
  Planner planner;
};

/// Holds a route against the rules with the slow reference: it joins the points asked for, turns
/// only at cell centres, repeats no point, touches no blocked cell, and is as long as it says.
void expect_valid(const Route& route, const Query& query, const Map& map, const BitGrid& blocked);

}  // namespace prm
