#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/export/export.hpp"
#include "io/export/source.hpp"

/// What the exports for Nav2, LIF and Open-RMF have in common. `reader` names one of them.
namespace prm {

/// Nav2's messages hold ids in 16 bits. Each node takes one, and each edge one per direction.
inline constexpr std::int64_t kNav2Ids = 1 << 16;

/// The open edges that robots are to drive on: all of a given graph, and otherwise as many as
/// Nav2 has ids for.
struct Layout {
  /// It runs one way.
  struct Edge {
    std::int64_t id = 0;
    NodePair ends;
    float speed_limit = 0;
  };

  std::vector<Edge> edges;
  std::int64_t pairs = 0;  ///< Of nodes that they join, one way or both.
  /// No way between two nodes is longer than the roadmap's by more than this factor.
  double stretch = 1;
};

void require_flat_map(const ExportSource& source, std::string_view reader);
/// Refuses a roadmap without an open edge.
Layout layout_of(const ExportSource& source, std::string_view reader);

/// The speed in metres per second that the layout's limits are shares of. Warns if that matters and
/// was not given.
double full_speed_m_s(const ExportSource& source, const Layout& layout,
                      const ExportOptions& options);

/// A waypoint on a node of the layout.
struct Station {
  std::int32_t node = 0;
  std::string name;               ///< No other station has it, and it is valid UTF-8.
  std::optional<double> yaw_rad;  ///< From -pi to pi.
  bool is_dock = false;           ///< Its node is joined to just one other.
};

/// For the first waypoint on each node, in the order of the nodes.
std::vector<Station> stations_of(const ExportSource& source, const Layout& layout);
/// Null for a node without one.
const Station* station_at(const std::vector<Station>& stations, std::int32_t node);

enum class Facing { kAny, kForwards, kBackwards };

/// How a robot must face on an edge to or from a dock, so as to have the dock's yaw there. Any way
/// will do on an edge that does not lie along such a yaw.
Facing facing_on(const Layout::Edge& edge, const std::vector<Station>& stations,
                 const ExportSource& source);

}  // namespace prm
