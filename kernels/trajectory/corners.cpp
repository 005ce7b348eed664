#include "kernels/trajectory/corners.hpp"

#include <numeric>

#include "kernels/collision/convex_edges.hpp"

namespace prm {

Corners::Corners(BitGridView blocked, const Monitor& monitor)
    : columns_(divide_up(blocked.extent.nx, kWidth)),
      rows_(divide_up(blocked.extent.ny, kHeight)),
      starts_(columns_ * rows_ + 1) {
  const std::vector<ConvexEdge> edges = convex_edges(blocked, monitor);
  const auto start_of = [&](const ConvexEdge& edge) -> std::uint32_t& {
    return starts_[edge.y / kHeight * columns_ + edge.x / kWidth];
  };
  for (const ConvexEdge& edge : edges) ++start_of(edge);
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  corners_.resize(edges.size());
  for (const ConvexEdge& edge : edges) {
    const auto away_from = [&](Cell a, Cell b) -> std::int8_t {
      return blocked.test(a) || blocked.test(b) ? -1 : 1;
    };
    const Cell beyond{edge.x, edge.y, 0};
    corners_[--start_of(edge)] = {edge.x, edge.y, away_from(beyond, beyond - Cell{0, 1, 0}),
                                  away_from(beyond, beyond - Cell{1, 0, 0})};
  }
}

}  // namespace prm
