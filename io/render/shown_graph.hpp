#pragma once

#include <optional>
#include <vector>

#include "io/render/subject.hpp"
#include "kernels/base/monitor.hpp"
#include "kernels/base/thread_pool.hpp"

namespace prm {

/// The part of a roadmap that is drawn.
struct ShownGraph {
  std::vector<Point> nodes;
  std::vector<NodePair> edges;    ///< They index `nodes`.
  std::vector<NodePair> one_way;  ///< Those of the edges that run only from a to b.
};

enum class Seen { kFromAbove, kInSpace };

/// The nodes that the robot may enter, and few enough of their edges to be told apart: those to
/// near neighbours, less each that passes another node on its way (a Gabriel graph). Lanes and
/// given graphs are readable as they are. Of very many nodes, an even share is shown, and no edge.
ShownGraph shown_graph(const Subject& subject, Seen seen, std::optional<std::int32_t> layer,
                       ThreadPool& threads, const Monitor& monitor);

}  // namespace prm
