#pragma once

#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "kernels/model/graph.hpp"
#include "kernels/model/map.hpp"
#include "kernels/model/requests.hpp"
#include "kernels/model/route.hpp"
#include "kernels/model/row_block.hpp"

// A roadmap as plain data, and the interface through which a build hands it over.

namespace prm {

struct GivenGraph;

/// The settings needed to repeat a run, by name.
using SettingsRecord = std::map<std::string, std::variant<std::int64_t, double, std::string>>;

/// Which forms of the edges a roadmap stores.
struct Contents {
  bool matrices = true;  ///< D, the distance of each pair of nodes, and N, whether it collides.
  bool steps = false;
  bool graph = false;

  friend bool operator==(Contents, Contents) = default;
};

/// The cells of a roadmap's map as they were when it was built, which an update can restore.
struct BuiltCells {
  BitGrid occupied;
  BitGrid unknown;
};

/// A roadmap without its matrices. Those are streamed in blocks of rows, and never held here.
struct RoadmapData {
  Map map;  ///< The map also holds the roadmap's waypoints.
  RobotModel robot;
  SettingsRecord settings;
  Contents contents;
  RoadmapRules rules;       ///< These are also recorded in `settings`.
  std::vector<Cell> nodes;  ///< Each node's cell; for a node off the map, the nearest cell.
  /// Where each node lies. Empty if all lie at their cells' centres.
  std::vector<Point> positions;
  Graph graph;  ///< Empty unless `contents.graph`.
  WaypointRoutes routes;
  std::int64_t edge_count = 0;  ///< The graph's edges, or without a graph the free pairs of N.
  std::int64_t component_count = 0;
  /// Per node, 1 if the robot may not enter it. Empty unless the map was updated or the graph
  /// given.
  std::vector<std::uint8_t> disabled;
  /// The lanes or given edges that are closed, and that an update may reopen. Each has a < b, and
  /// they are sorted by a and then b.
  std::vector<NodePair> closed_lanes;
  /// All nodes and edges of a given graph or of one-way lanes. `graph` holds the open ones.
  std::shared_ptr<const GivenGraph> given;
  std::vector<double> yaws_rad;  ///< Per node of a vehicle's roadmap.
  /// The cells at the build; null if they are those of `map`.
  std::shared_ptr<const BuiltCells> built;

  Point position(std::size_t node) const {
    return positions.empty() ? map.geometry.centre(nodes[node]) : positions[node];
  }
  bool is_disabled(std::size_t node) const { return !disabled.empty() && disabled[node] != 0; }
};

/// Where a build's results go. All calls come from the thread that started the build.
class RoadmapSink {
 public:
  virtual ~RoadmapSink() = default;

  /// Is called first, when the map, settings, contents and nodes are final and the rest is not
  /// known.
  virtual void begin(const RoadmapData& roadmap) = 0;
  /// Gets every row of the matrices once, in order, if `contents.matrices`.
  virtual void rows(const RowBlock& block) = 0;
  virtual void finish(const RoadmapData& roadmap) = 0;
};

}  // namespace prm
