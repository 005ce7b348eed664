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

namespace prm {

struct GivenGraph;

/// The settings needed to repeat a run, by name.
using SettingsRecord = std::map<std::string, std::variant<std::int64_t, double, std::string>>;

/// Which forms of the edges a roadmap stores.
struct Contents {
  bool matrices = true;  ///< D and N
  bool steps = false;
  bool graph = false;

  friend bool operator==(Contents, Contents) = default;
};

/// The cells of a roadmap's map at its build, which an update can bring back.
struct BuiltCells {
  BitGrid occupied;
  BitGrid unknown;
};

/// A roadmap without its matrices, which only ever pass by in row blocks.
struct RoadmapData {
  Map map;  ///< Its waypoints are the roadmap's.
  RobotModel robot;
  SettingsRecord settings;
  Contents contents;
  RoadmapRules rules;       ///< They stand in `settings` too.
  std::vector<Cell> nodes;  ///< The cells that hold them; for one off the map, the nearest.
  /// Where each node lies. Empty if all lie at their cells' centres.
  std::vector<Point> positions;
  Graph graph;  ///< Empty unless `contents.graph`.
  WaypointRoutes routes;
  std::int64_t edge_count = 0;  ///< Of the graph where there is one, else the free pairs of N.
  std::int64_t component_count = 0;
  /// Per node, 1 if the robot may not enter it. Empty unless the map was updated or the graph
  /// given.
  std::vector<std::uint8_t> disabled;
  /// The drawn edges that are closed, and that an update may reopen: a < b, in row order.
  std::vector<NodePair> closed_lanes;
  /// All nodes and edges of a given graph or of one-way lanes. `graph` holds the open ones.
  std::shared_ptr<const GivenGraph> given;
  std::vector<double> yaws_rad;             ///< Per node of a vehicle's roadmap.
  std::shared_ptr<const BuiltCells> built;  ///< Null stands for the cells of `map`.

  Point position(std::size_t node) const {
    return positions.empty() ? map.geometry.centre(nodes[node]) : positions[node];
  }
  bool is_disabled(std::size_t node) const { return !disabled.empty() && disabled[node] != 0; }
};

/// Where a build's results go. All calls come from the thread that started the build.
class RoadmapSink {
 public:
  virtual ~RoadmapSink() = default;

  /// The map, settings, contents and nodes are final; the rest is not yet known.
  virtual void begin(const RoadmapData& roadmap) = 0;
  /// Every row once, in order, if `contents.matrices`.
  virtual void rows(const RowBlock& block) = 0;
  virtual void finish(const RoadmapData& roadmap) = 0;
};

}  // namespace prm
