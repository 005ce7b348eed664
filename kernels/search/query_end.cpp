#include "kernels/search/query_end.hpp"

#include "kernels/base/bits.hpp"
#include "kernels/base/wide.hpp"

namespace prm {
namespace {

constexpr int kSize = VertexGroup::kSize;
using Weights = QueryEnd::Weights;

// Each of these is one loop over a group, which stays a loop so that it becomes vector code.

PRM_WIDE Weight weigh(const VertexColumns& group, std::uint32_t members, const Cell end,
                      const Cell other, const WeightMetric metric, Weights& __restrict weights) {
  Weight least = kFar;
#pragma GCC unroll 1
  for (int i = 0; i < kSize; ++i) {
    const Cell cell{group.x[i], group.y[i], group.z[i]};
    const bool tangent =
        is_tangent({group.side_x[i], group.side_y[i], group.side_z[i]}, end - cell);
    const Weight unusable = ((members >> i & Weight{tangent}) - 1) & kFar;
    const Weight edge = metric(end, cell);
    weights.edge[i] = edge | unusable;
    weights.bound[i] = (edge + metric(cell, other)) | unusable;
    least = std::min(least, weights.bound[i]);
  }
  return least;
}

PRM_WIDE std::int32_t most_excess(const Weight* pivot, const Weights& weights) {
  auto most = -static_cast<std::int32_t>(kFar);
#pragma GCC unroll 1
  for (int i = 0; i < kSize; ++i)
    most = std::max(most, static_cast<std::int32_t>(pivot[i] - weights.edge[i]));
  return most;
}

PRM_WIDE Weight raise(const Weight* pivot, Weight excess, Weights& __restrict weights) {
  Weight least = kFar;
#pragma GCC unroll 1
  for (int i = 0; i < kSize; ++i) {
    const Weight bound = weights.edge[i] + (pivot[i] - std::min(pivot[i], excess));
    weights.bound[i] = std::max(weights.bound[i], bound);
    least = std::min(least, weights.bound[i]);
  }
  return least;
}

PRM_WIDE Weight lightest_edge(const Weights& weights) {
  Weight least = kFar;
#pragma GCC unroll 1
  for (const Weight edge : weights.edge) least = std::min(least, edge);
  return least;
}

PRM_WIDE std::uint32_t gained_by(const Ellipse ellipse, const Weights& weights) {
  std::uint32_t members = 0;
#pragma GCC unroll 1
  for (int i = 0; i < kSize; ++i) members |= std::uint32_t{ellipse.gained(weights.bound[i])} << i;
  return members;
}

}  // namespace

std::vector<VertexColumns> VertexColumns::of(std::span<const Vertex> vertices) {
  std::vector<VertexColumns> groups(divide_up<std::size_t>(vertices.size(), kSize));
  for (std::size_t v = 0; v < vertices.size(); ++v) {
    VertexColumns& group = groups[v / kSize];
    const auto [cell, side_x, side_y, side_z, reach] = vertices[v];
    const std::size_t i = v % kSize;
    std::tie(group.x[i], group.y[i], group.z[i]) = std::tuple(cell.x, cell.y, cell.z);
    std::tie(group.side_x[i], group.side_y[i], group.side_z[i]) =
        std::tuple(side_x, side_y, side_z);
  }
  return groups;
}

void QueryEnd::reset(std::span<const VertexColumns> vertices, NearbyView nearby,
                     const GraphEnd& end, Cell other, WeightMetric metric) {
  const Cell cell = end.point.cell;
  end_ = end;
  groups_ = {nearby.begin(cell), end.is_listed ? nearby.begin(cell) : nearby.end(cell)};
  if (weights_.size() < groups_.size()) weights_.resize(groups_.size());
  least_bounds_.resize(groups_.size());
  edges_.clear();
  for (std::size_t g = 0; g < groups_.size(); ++g) {
    least_bounds_[g] = weigh(vertices[groups_[g].first / kSize], groups_[g].members, cell, other,
                             metric, weights_[g]);
  }
}

QueryEnd::Excess QueryEnd::excess(const Weight* pivot) const {
  for (const VertexGroup group : groups_) {
    __builtin_prefetch(pivot + group.first);
    __builtin_prefetch(pivot + group.first + kSize / 2);
  }
  std::pair<std::int32_t, std::size_t> most{-static_cast<std::int32_t>(kFar), 0};
  for (std::size_t g = 0; g < groups_.size(); ++g) {
    most = std::max(most, {most_excess(pivot + groups_[g].first, weights_[g]), g});
  }
  const auto [weight, g] = most;
  int i = 0;
  while (static_cast<std::int32_t>(pivot[groups_[g].first + i] - weights_[g].edge[i]) != weight)
    ++i;
  return {groups_[g].first + (weights_[g].edge[i] < kFar ? i : 0), weight};
}

void QueryEnd::tighten(const Weight* pivot, std::int32_t excess) {
  for (std::size_t g = 0; g < groups_.size(); ++g) {
    least_bounds_[g] = raise(pivot + groups_[g].first, std::max(excess, 0), weights_[g]);
  }
}

std::int32_t QueryEnd::nearest() const {
  std::pair<Weight, std::size_t> least{kFar, 0};
  for (std::size_t g = 0; g < groups_.size(); ++g)
    least = std::min(least, {lightest_edge(weights_[g]), g});
  const auto& edges = weights_[least.second].edge;
  return groups_[least.second].first +
         static_cast<int>(std::ranges::find(edges, least.first) - edges.begin());
}

Weight QueryEnd::least_bound() const {
  if (!end_.edges.empty()) return 0;
  return least_bounds_.empty() ? kFar : std::ranges::min(least_bounds_);
}

std::size_t QueryEnd::look(const SearchGraph& graph, const Ellipse& ellipse) {
  gained_.clear();
  for (std::size_t g = 0; g < groups_.size(); ++g) {
    if (least_bounds_[g] > ellipse.outer()) continue;
    for_each_bit(gained_by(ellipse, weights_[g]),
                 [&](int i) { gained_.push_back(groups_[g].first + i); });
  }
  const std::size_t before = edges_.size();
  if (before == 0) edges_.assign(end_.edges.begin(), end_.edges.end());
  graph.add_seen(end_.point, gained_, edges_);
  return before;
}

}  // namespace prm
