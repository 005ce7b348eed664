#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

// The settings that say how a roadmap is built and how routes are planned on it.

namespace prm {

/// How nodes are chosen.
struct Sampling {
  std::string sampler = "mix";
  std::int64_t nodes = 1900;
  std::uint64_t seed = 0;
  double min_spacing_m = 0;
  /// If set, `nodes` is ignored. There are as many nodes as the map has corner cells, within what
  /// Connect's kAuto can join.
  bool auto_nodes = false;

  /// Whether the sampler gives exactly `nodes` nodes, or every free cell if there are fewer.
  bool is_exact() const {
    return (sampler == "mix" || sampler == "uniform") && min_spacing_m == 0 && !auto_nodes;
  }
};

/// Which pairs of nodes a graph tries.
struct Connect {
  /// kLanes chooses the nodes too, in place of a sampler. kGiven takes both from a file.
  enum class Kind { kAll, kNearest, kRadius, kAuto, kLanes, kGiven };

  Kind kind = Kind::kAll;
  std::int32_t neighbours = 0;
  double radius_m = 0;

  /// Whether the edges are lanes or come from a file, and so follow from no rule on pairs of nodes.
  bool is_drawn() const { return kind == Kind::kLanes || kind == Kind::kGiven; }
  /// What kAuto means for this many nodes: all pairs while they stay under 1 GB even if all are
  /// free, and then ever fewer neighbours. Any other rule means itself.
  Connect for_nodes(std::int64_t nodes) const {
    if (kind != Kind::kAuto) return *this;
    if (nodes <= 10'000) return {Kind::kAll};
    return {Kind::kNearest,
            static_cast<std::int32_t>(std::max<std::int64_t>((1 << 24) / nodes, 16))};
  }
};

/// Where routes run: anywhere in free space, or along the roadmap's edges.
enum class On { kMap, kRoadmap };

/// kShortest spends more time and memory on shorter routes through free space.
enum class Effort { kUsual, kShortest };

/// The settings of a build that later plans and updates go by.
struct RoadmapRules {
  Connect connect;
  On on = On::kMap;  ///< The default of later plans.
  Effort effort = Effort::kUsual;
  double clearance_m = 0;  ///< The default of later plans.
};

}  // namespace prm
