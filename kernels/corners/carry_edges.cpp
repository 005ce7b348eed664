#include "kernels/corners/carry_edges.hpp"

#include <algorithm>
#include <iterator>

#include "kernels/model/morton.hpp"
#include "kernels/update/passing.hpp"

namespace prm {
namespace {

constexpr std::int32_t kGone = -1;

/// Each earlier vertex's number now.
std::vector<std::int32_t> renumber(std::span<const Vertex> earlier, std::span<const Vertex> now) {
  std::vector<std::int32_t> numbers;
  auto next = now.begin();
  for (const Vertex& vertex : earlier) {
    while (next != now.end() && next->cell != vertex.cell &&
           morton_key(next->cell) < morton_key(vertex.cell))
      ++next;
    auto same = next;
    while (same != now.end() && same->cell == vertex.cell && *same != vertex) ++same;
    const bool stays = same != now.end() && *same == vertex;
    numbers.push_back(stays ? same - now.begin() : kGone);
    if (stays) next = same + 1;
  }
  return numbers;
}

/// False for a vertex that may join any other.
bool reaches_any(const Vertex& vertex, std::span<const CellBox> boxes) {
  return vertex.reach < Vertex::kAnyReach &&
         std::ranges::any_of(
             boxes,
             [&](const CellBox& box) {
               return vertex.is_within_reach({box.nearest_to(vertex.cell)});
             });
}

/// Per vertex, its edges to these.
std::vector<std::vector<Edge>> edges_to(std::span<const std::int32_t> vertices,
                                        const VisibilityGraph& graph, const CpuExecutor& executor) {
  std::vector<std::vector<Edge>> from(vertices.size());
  const auto find = [&](std::int64_t i) {
    graph.find_edges(graph.vertices()[vertices[i]], from[i]);
    graph.keep(vertices[i], from[i]);
  };
  executor.for_each(std::ssize(vertices), find, 4096);
  std::vector<std::vector<Edge>> to(graph.size());
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    for (const Edge edge : from[i]) to[edge.to].push_back({vertices[i], edge.weight});
  }
  return to;
}

/// Adds those of `more` that the edges lack, and keeps the edges in ascending order.
void unite(std::vector<Edge>& edges, std::vector<Edge>& more) {
  std::ranges::sort(more, {}, &Edge::to);
  more.erase(std::ranges::unique(more, {}, &Edge::to).begin(), more.end());
  thread_local std::vector<Edge> all;
  all.clear();
  std::ranges::set_union(edges, more, std::back_inserter(all), {}, &Edge::to, &Edge::to);
  std::swap(edges, all);
}

/// Finds the edges that may pass through the boxes where obstacles have gone.
class Openings {
 public:
  Openings(const VisibilityGraph& graph, std::span<const CellBox> boxes,
           const CpuExecutor& executor)
      : graph_(graph),
        vertices_(far_reaching(graph.in_view_of(boxes, executor))),
        cells_(cells_of(vertices_)),
        passing_(cells_, boxes) {}

  /// The vertices to which one may have such an edge, ascending.
  std::vector<std::int32_t> partners(std::int32_t from) const {
    const auto place = std::ranges::lower_bound(vertices_, from);
    if (place == vertices_.end() || *place != from) return {};
    std::vector<std::int32_t> others = passing_.partners(
        static_cast<std::int32_t>(place - vertices_.begin()), 0, [](int /*group*/) { return ~0U; });
    const Vertex vertex = graph_.vertices()[from];
    std::size_t count = 0;
    // A branch on the tangents would be mispredicted.
    for (const std::int32_t other : others) {
      const std::int32_t to = others[count] = vertices_[other];
      count += int{vertex.may_join(graph_.vertices()[to])} & int{to != from};
    }
    others.resize(count);
    return others;
  }

 private:
  std::vector<std::int32_t> far_reaching(std::vector<std::int32_t> vertices) const {
    std::erase_if(vertices,
                  [&](std::int32_t v) { return graph_.vertices()[v].reach < Vertex::kAnyReach; });
    return vertices;
  }
  std::vector<Cell> cells_of(std::span<const std::int32_t> vertices) const {
    std::vector<Cell> cells(vertices.size());
    std::ranges::transform(vertices, cells.begin(),
                           [&](std::int32_t v) { return graph_.vertices()[v].cell; });
    return cells;
  }

  const VisibilityGraph& graph_;
  std::vector<std::int32_t> vertices_;
  std::vector<Cell> cells_;
  PassingPairs passing_;
};

}  // namespace

void carry_edges(const VisibilityGraph& earlier, const VisibilityGraph& graph,
                 const Differences& differences, const CpuExecutor& executor) {
  std::vector<std::int32_t> numbers = renumber(earlier.vertices(), graph.vertices());
  std::vector<std::int32_t> carried;
  std::vector<bool> is_old(graph.size());
  for (std::int32_t v = 0; v < earlier.size(); ++v) {
    // Finding a vertex's short edges anew is quicker than holding it against all others.
    if (reaches_any(earlier.vertices()[v], differences.opening)) numbers[v] = kGone;
    if (numbers[v] == kGone) continue;
    is_old[numbers[v]] = true;
    if (earlier.has_kept(v)) carried.push_back(v);
  }
  std::vector<std::int32_t> added;
  for (std::int32_t v = 0; v < graph.size(); ++v) {
    if (!is_old[v]) added.push_back(v);
  }
  if (added.size() >= carried.size()) return;

  const std::vector<std::vector<Edge>> to_added = edges_to(added, graph, executor);
  const std::vector<std::int32_t> near_closing = graph.in_view_of(differences.closing, executor);
  const Openings openings(graph, differences.opening, executor);
  const auto carry = [&](std::int64_t i) {
    const std::int32_t from = numbers[carried[i]];
    const Cell cell = graph.vertices()[from].cell;
    const bool may_lose = std::ranges::binary_search(near_closing, from);
    thread_local std::vector<Edge> edges;
    edges.clear();
    std::vector<std::int32_t> doubtful = openings.partners(from);
    for (const Edge edge : earlier.kept_edges(carried[i])) {
      const std::int32_t to = numbers[edge.to];
      if (to == kGone) continue;
      if (may_lose && meets_any(cell, graph.vertices()[to].cell, differences.closing)) {
        doubtful.push_back(to);
      } else {
        edges.push_back({to, edge.weight});
      }
    }
    thread_local std::vector<Edge> more;
    more = to_added[from];
    graph.add_seen({cell}, doubtful, more);
    if (!more.empty()) unite(edges, more);
    graph.keep(from, edges);
  };
  executor.for_each(std::ssize(carried), carry, 64);
}

}  // namespace prm
