#pragma once

#include <vector>

#include "app/pipeline/roadmap.hpp"

namespace prm {

/// A roadmap after a change of its map, and how it differs from the one before. All lists ascend.
struct Update {
  Roadmap roadmap;
  std::vector<std::int32_t> closed_nodes;
  std::vector<std::int32_t> opened_nodes;
  /// With a < b. Those of the graph where there is one, else the free pairs of N. A vehicle's
  /// lead from a to b.
  std::vector<NodePair> closed_edges;
  std::vector<NodePair> opened_edges;
  /// The waypoints that the tour reached, and now does not.
  std::vector<std::int32_t> cut_off_waypoints;
};

/// Whether a route that was planned on another state of the map can still be followed. A vehicle's
/// has a yaw for each z.
bool is_still_free(std::span<const Point> route, const Roadmap& roadmap,
                   const Monitor& monitor = {});

}  // namespace prm
