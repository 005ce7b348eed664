#include "kernels/lanes/plane_graph.hpp"

#include <algorithm>
#include <queue>
#include <tuple>

namespace prm::lanes {
namespace {

/// The side, in cells, of the square tiles by which edges are looked up.
constexpr std::int32_t kTileSide = 16;

/// 1 if `c` lies to the left of the line from `a` to `b`, -1 to its right, and 0 on it.
int side_of(Cell a, Cell b, Cell c) {
  const std::int64_t area =
      std::int64_t{b.x - a.x} * (c.y - a.y) - std::int64_t{b.y - a.y} * (c.x - a.x);
  return int{area > 0} - int{area < 0};
}

bool lies_between(Cell a, Cell b, Cell c) {
  return side_of(a, b, c) == 0 &&
         std::int64_t{a.x - c.x} * (b.x - c.x) + std::int64_t{a.y - c.y} * (b.y - c.y) < 0;
}

/// Whether two different segments share a point that is not an end of both.
bool cross(Cell a, Cell b, Cell c, Cell d) {
  return (side_of(a, b, c) * side_of(a, b, d) < 0 && side_of(c, d, a) * side_of(c, d, b) < 0) ||
         lies_between(a, b, c) || lies_between(a, b, d) || lies_between(c, d, a) ||
         lies_between(c, d, b);
}

}  // namespace

PlaneGraph::PlaneGraph(const Floor& floor, const SpotSet& skeleton, std::span<const Spot> stops,
                       const Docks& docks, std::span<const Ruled> ruled)
    : floor_(floor),
      docks_(docks),
      ruled_(ruled),
      stops_(stops.begin(), stops.end()),
      tiles_{divide_up(floor.extent().nx, kTileSide), divide_up(floor.extent().ny, kTileSide), 1},
      edges_of_tile_(tiles_.cells()) {
  for (Spot at = 0; at < floor.size(); ++at) {
    if (skeleton[at] == 0) continue;
    floor.monitor().check();
    neighbours_.try_emplace(at);
    for (const Spot step : {floor.steps()[0], floor.steps()[2]}) {
      if (skeleton[at + step] != 0) link({at, at + step});
    }
  }
}

std::vector<Spot> PlaneGraph::nodes() const {
  std::vector<Spot> nodes;
  nodes.reserve(neighbours_.size());
  for (const auto& entry : neighbours_) nodes.push_back(entry.first);
  return nodes;
}

std::vector<Edge> PlaneGraph::edges() const {
  std::vector<Edge> edges;
  for (const auto& [node, others] : neighbours_) {
    for (const Spot other : others) {
      if (node < other) edges.emplace_back(node, other);
    }
  }
  return edges;
}

std::span<const Spot> PlaneGraph::neighbours(Spot node) const {
  const auto found = neighbours_.find(node);
  return found == neighbours_.end() ? std::span<const Spot>() : found->second;
}

bool PlaneGraph::joins(Spot a, Spot b) const {
  return std::ranges::binary_search(neighbours(a), b);
}

bool PlaneGraph::is_ruled(Edge edge) const {
  const Cell way = floor_.cell(edge.second) - floor_.cell(edge.first);
  return (way.x == 0 || way.y == 0) &&
         std::ranges::all_of(std::array{0.0, 0.5, 1.0}, [&](double share) {
           return ruled(floor_.between(edge.first, edge.second, share)) != Ruled::kNo;
         });
}

std::vector<Edge> PlaneGraph::edges_near(Edge edge, double reach_m) const {
  const Vec middle = 0.5 * (floor_.place(edge.first) + floor_.place(edge.second));
  const Vec half = magnitudes(middle - floor_.place(edge.first)) + Vec{reach_m, reach_m};
  std::vector<Edge> near;
  for (const std::int64_t tile :
       tiles_of({floor_.nearest(middle - half), floor_.nearest(middle + half)})) {
    for (const auto& [a, b] : edges_of_tile_[tile]) near.emplace_back(std::minmax(a, b));
  }
  std::ranges::sort(near);
  near.erase(std::unique(near.begin(), near.end()), near.end());
  return near;
}

bool PlaneGraph::passes_a_node(Edge edge, double reach_m, Spot but) const {
  const auto is_passed = [&](Spot node) {
    return node != edge.first && node != edge.second && node != but &&
           floor_.gap_m(node, edge) < reach_m;
  };
  return std::ranges::any_of(edges_near(edge, reach_m), [&](Edge other) {
    return is_passed(other.first) || is_passed(other.second);
  });
}

std::vector<Spot> PlaneGraph::way_within(Spot start, Spot goal, double most_m,
                                         const std::function<bool(Edge)>& may_take) const {
  std::map<Spot, Spot> previous;
  // This is A*: the first entry has the most length to spare if it went straight on to the goal.
  std::priority_queue<std::tuple<double, double, Spot, Spot>> open;
  for (open.emplace(0, most_m, start, start); !open.empty() && !previous.contains(goal);) {
    const auto [spare_m, left_m, at, from] = open.top();
    open.pop();
    if (!previous.emplace(at, from).second) continue;
    for (const Spot next : neighbours(at)) {
      const double then_m = left_m - floor_.length_m(at, next);
      if (then_m >= floor_.length_m(next, goal) && (!may_take || may_take({at, next})))
        open.emplace(then_m - floor_.length_m(next, goal), then_m, next, at);
    }
  }
  if (!previous.contains(goal)) return {};
  std::vector way{goal};
  while (way.back() != start) way.push_back(previous[way.back()]);
  return way;
}

bool PlaneGraph::can_add(Edge edge) const {
  const Cell a = floor_.cell(edge.first);
  const Cell b = floor_.cell(edge.second);
  for (const std::int64_t tile : tiles_of(edge)) {
    for (const auto& [c, d] : edges_of_tile_[tile]) {
      if (cross(a, b, floor_.cell(c), floor_.cell(d))) return false;
    }
  }
  return floor_.is_free(edge.first, edge.second);
}

bool PlaneGraph::replace_in_berths(std::span<const Edge> old_edges,
                                   std::span<const Edge> new_edges) {
  floor_.monitor().check();
  for (const Edge& edge : old_edges) unlink(edge);
  std::vector<Edge> added;
  const bool fits = std::ranges::all_of(new_edges, [&](Edge edge) {
    if (joins(edge.first, edge.second)) return true;
    if (!can_add(edge)) return false;
    link(added.emplace_back(edge));
    return true;
  });
  if (fits) return true;
  for (const Edge& edge : added) unlink(edge);
  for (const Edge& edge : old_edges) link(edge);
  return false;
}

void PlaneGraph::link(Edge edge) {
  for (const auto& [from, to] : {edge, Edge(edge.second, edge.first)}) {
    std::vector<Spot>& others = neighbours_[from];
    others.insert(std::ranges::lower_bound(others, to), to);
  }
  for (const std::int64_t tile : tiles_of(edge)) edges_of_tile_[tile].push_back(edge);
}

void PlaneGraph::unlink(Edge edge) {
  for (const Edge& way : {edge, Edge(edge.second, edge.first)}) {
    std::erase(neighbours_[way.first], way.second);
    if (neighbours_[way.first].empty()) neighbours_.erase(way.first);
    for (const std::int64_t tile : tiles_of(edge)) std::erase(edges_of_tile_[tile], way);
  }
}

std::vector<std::int64_t> PlaneGraph::tiles_of(Edge edge) const {
  const Cell a = floor_.cell(edge.first);
  const Cell b = floor_.cell(edge.second);
  std::vector<std::int64_t> tiles;
  for (int y = std::min(a.y, b.y) / kTileSide; y <= std::max(a.y, b.y) / kTileSide; ++y) {
    for (int x = std::min(a.x, b.x) / kTileSide; x <= std::max(a.x, b.x) / kTileSide; ++x) {
      tiles.push_back(tiles_.index({x, y}));
    }
  }
  return tiles;
}

}  // namespace prm::lanes
