#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "io/export/source.hpp"

namespace prm {

/// Some of a roadmap's edges, which connect the same nodes as all of them do.
struct Spanner {
  std::vector<NodePair> edges;  ///< a < b, in row order.
  /// The largest factor by which the shortest way between two nodes has grown, as measured.
  double stretch = 1;
};

/// All edges if there are at most `most_edges`; otherwise the spanner of the lowest of several
/// stretches that has so few. None if even a spanning forest has more.
std::optional<Spanner> thin_to_spanner(const ExportSource& source, std::int64_t most_edges);

}  // namespace prm
