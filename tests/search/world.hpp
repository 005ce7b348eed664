#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "kernels/planning/map_router.hpp"
#include "kernels/planning/planner.hpp"

namespace prm {

/// A 2D map from its rows, the first being y = 0: '#' is occupied, '?' unknown, all else free.
Map drawn_map(std::initializer_list<std::string_view> rows);

inline SearchOptions with_memory(double bytes) {
  return {.memory = std::make_shared<SearchMemory>(bytes)};
}

/// A map with a planner on it.
struct World {
  explicit World(Map drawn, const RobotModel& model = {}, int thread_count = 1,
                 const SearchOptions& options = {});

  /// Between random cells, of which some are blocked.
  std::vector<Query> random_queries(int count, std::uint64_t seed = 7) const;
  std::vector<float> lengths(std::span<const Point> points, std::span<const Point> targets,
                             const Planner::Gpu& gpu = nullptr) const;
  Route plan(Cell start, Cell goal, double snap_m = 0) const {
    return planner.plan({map.geometry.centre(start), map.geometry.centre(goal)}, snap_m);
  }

  Map map;
  ThreadPool threads;
  std::shared_ptr<CollisionWorld> cells;
  std::shared_ptr<const CollisionChecker> checker;
  std::shared_ptr<const RoundRobot> robot;
  MapRouter router;
  Planner planner;
};

/// Holds a route against the rules with the slow reference: it joins the points asked for, turns
/// only at cell centres, repeats no point, touches no blocked cell, and is as long as it says.
void expect_valid(const Route& route, const Query& query, const Map& map, const BitGrid& blocked);

}  // namespace prm
