#include "kernels/search/search_graph.hpp"

#include <algorithm>

#include "kernels/collision/tile_walk.hpp"
#include "kernels/sampling/random.hpp"

namespace prm {

SearchGraph::SearchGraph(WeightMetric metric, Vertices vertices, std::vector<Vec> offsets,
                         SceneSource scenes, SearchMemory& memory)
    : metric_(metric),
      memory_(memory),
      vertices_(std::move(vertices)),
      offsets_(std::move(offsets)),
      scenes_(std::move(scenes)),
      rows_(vertices_.size(), &memory) {}

SearchGraph::~SearchGraph() {
  for (const Edge* row : rows_) {
    if (row != nullptr) release(row);
  }
}

std::span<const Edge> SearchGraph::edges(const GraphEnd& end, std::vector<Edge>& scratch) const {
  if (end.is_listed) return end.edges;
  scratch.clear();
  find_seen(end.point, scratch);
  return scratch;
}

void SearchGraph::add_seen(const GridPoint& from, std::span<const std::int32_t> vertices,
                           std::vector<Edge>& edges) const {
  const auto add_for = [&]<class Walk>(const Walk& walk) {
    if (!from.is_centre() || !offsets_.empty()) {
      for (const std::int32_t v : vertices) {
        if (!collides(walk, from, point(v))) edges.push_back({v, metric_(from, point(v))});
      }
      return;
    }
    constexpr std::size_t kAtOnce = std::is_same_v<Walk, LeapingWalk> ? kTile * kTile : kTile;
    thread_local std::array<Cell, kAtOnce> cells;
    for (std::size_t first = 0; first < vertices.size(); first += kAtOnce) {
      const auto some = vertices.subspan(first, std::min(kAtOnce, vertices.size() - first));
      for (std::size_t i = 0; i < some.size(); ++i) cells[i] = vertices_[some[i]].cell;
      const Tile hits = test_tile(walk, {{&from.cell, 1}, {cells.data(), some.size()}});
      for (std::size_t i = 0; i < some.size(); ++i) {
        if ((hits[i / kTile] >> i % kTile & 1) == 0)
          edges.push_back({some[i], metric_(from.cell, cells[i])});
      }
    }
  };
  if (!vertices.empty()) std::visit(add_for, walk());
}

NearbyVertices SearchGraph::everywhere(std::span<const std::int32_t> vertices) const {
  NearbyVertices nearby{.groups = std::pmr::vector<VertexGroup>(&memory_)};
  for (const std::int32_t v : vertices) {
    const std::int32_t member = v % VertexGroup::kSize;
    if (nearby.groups.empty() || nearby.groups.back().first != v - member)
      nearby.groups.push_back({v - member});
    nearby.groups.back().members |= 1U << member;
  }
  nearby.offsets = {0, static_cast<std::int32_t>(nearby.groups.size())};
  return nearby;
}

std::span<const Edge> SearchGraph::find_and_keep(std::int32_t vertex,
                                                 std::vector<Edge>& scratch) const {
  scratch.clear();
  find_edges(vertex, scratch);
  keep(vertex, scratch);
  return scratch;
}

void SearchGraph::keep(std::int32_t vertex, std::span<const Edge> edges) const {
  const std::size_t bytes = (edges.size() + 1) * sizeof(Edge);
  if (memory_.spare_bytes() < static_cast<double>(bytes)) return;
  auto* row = static_cast<Edge*>(memory_.allocate(bytes, alignof(Edge)));
  row->weight = edges.size();
  std::ranges::copy(edges, row + 1);
  if (const Edge* none = nullptr; !rows_[vertex].compare_exchange_strong(none, row)) release(row);
}

void SearchGraph::release(const Edge* row) const {
  memory_.deallocate(const_cast<Edge*>(row), (row->weight + 1) * sizeof(Edge), alignof(Edge));
}

bool SearchGraph::keep_all_edges(const CpuExecutor& executor) const {
  std::atomic<bool> all = true;
  const auto find = [&](std::int32_t vertex) {
    if (has_kept(vertex) || !all) return;
    std::vector<Edge> scratch;
    find_and_keep(vertex, scratch);
    if (!has_kept(vertex)) all = false;
  };
  executor.for_each(size(), find, 256);
  return all;
}

double SearchGraph::estimated_degree(const CpuExecutor& executor) const {
  // A vertex is picked by its place, so after an update it is mostly one whose edges are known.
  constexpr std::uint64_t kSamples = 64;
  const Random random(0);
  const std::uint64_t highest = ~0ULL / std::max<std::uint64_t>(size(), kSamples) * kSamples;
  std::vector<std::int32_t> samples;
  for (std::int32_t v = 0; v < size(); ++v) {
    const auto [x, y, z] = vertices_[v].cell;
    if (random(std::int64_t{z} << 40 | std::int64_t{y} << 20 | x) <= highest) samples.push_back(v);
  }
  std::atomic<std::size_t> sum = 0;
  executor.for_each(std::ssize(samples), [&](std::int64_t i) {
    std::vector<Edge> scratch;
    sum += edges(samples[i], scratch).size();
  });
  return static_cast<double>(sum) / std::max(static_cast<double>(samples.size()), 1.0);
}

}  // namespace prm
