#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kernels/model/geometry.hpp"
#include "kernels/model/graph.hpp"

namespace prm {

/// A graph that was imported from a user's file. The file's nodes and edges come first, in its
/// order, followed by those that attach the waypoints. Each `properties` is a JSON object on one
/// line, or empty; prm only hands it on to exports.
struct GivenGraph {
  /// Nav2 reads ids as unsigned 32-bit numbers.
  static constexpr std::int64_t kLargestId = 0xFFFF'FFFF;

  struct Node {
    std::int64_t id = 0;  ///< No other node has it.
    Point position;
    std::string properties;
  };
  /// An edge runs one way, from `ends.a` to `ends.b`. Several may run between the same two nodes.
  struct Edge {
    std::int64_t id = 0;  ///< No other edge has it.
    NodePair ends;
    float speed_limit = 0;  ///< The edge's own limit, without those of the zones.
    float penalty = 0;
    std::string properties;
  };

  std::vector<Node> nodes;
  std::vector<Edge> edges;
  std::string properties;  ///< The properties of the file as a whole, such as its name.
};

/// These bounds keep every cost finite, and none below its edge's length.
inline bool is_speed_limit(double percent) {
  return percent == 0 || (percent >= 0x1p-7 && percent <= 100);
}
inline bool is_penalty(double penalty) {
  return penalty >= 0 && penalty <= 1e12;
}

}  // namespace prm
