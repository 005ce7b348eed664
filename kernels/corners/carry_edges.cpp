#include "kernels/corners/carry_edges.hpp"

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
    while (next != now.end() && morton_key(next->cell) < morton_key(vertex.cell)) ++next;
    auto same = next;
    while (same != now.end() && same->cell == vertex.cell && *same != vertex) ++same;
    numbers.push_back(same != now.end() && *same == vertex ? same - now.begin() : kGone);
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
  std::vector<std::int32_t> far_reaching;
  std::vector<Cell> cells;  // Of those.
  for (std::int32_t v = 0; v < graph.size(); ++v) {
    if (!is_old[v]) added.push_back(v);
    if (graph.vertices()[v].reach < Vertex::kAnyReach) continue;
    far_reaching.push_back(v);
    cells.push_back(graph.vertices()[v].cell);
  }
  if (added.size() >= carried.size()) return;

  const std::vector<std::vector<Edge>> to_added = edges_to(added, graph, executor);
  const PassingPairs passing(cells, differences.opening);
  const auto carry = [&](std::int64_t i) {
    const std::int32_t from = numbers[carried[i]];
    const Vertex& vertex = graph.vertices()[from];
    const auto cell_of = [&](std::int32_t v) { return graph.vertices()[v].cell; };
    const std::span<const Edge> before = earlier.kept_edges(carried[i]);
    std::vector<Edge> edges;
    edges.reserve(before.size() + to_added[from].size());
    for (const Edge edge : before) {
      const std::int32_t to = numbers[edge.to];
      if (to == kGone || (meets_any(vertex.cell, cell_of(to), differences.closing) &&
                          graph.checker().collides(vertex.cell, cell_of(to)))) {
        continue;
      }
      edges.push_back({to, edge.weight});
    }
    edges.insert(edges.end(), to_added[from].begin(), to_added[from].end());

    if (vertex.reach == Vertex::kAnyReach) {
      const auto place = std::ranges::lower_bound(far_reaching, from) - far_reaching.begin();
      std::vector<std::int32_t> opening = passing.partners(static_cast<std::int32_t>(place), 0);
      for (std::int32_t& to : opening) to = far_reaching[to];
      std::erase_if(opening, [&](std::int32_t to) {
        return to == from || !vertex.may_join(graph.vertices()[to]) ||
               !meets_any(vertex.cell, cell_of(to), differences.opening);
      });
      graph.add_seen({vertex.cell}, opening, edges);
    }

    if (!std::ranges::is_sorted(edges, {}, &Edge::to)) std::ranges::sort(edges, {}, &Edge::to);
    edges.erase(std::ranges::unique(edges, {}, &Edge::to).begin(), edges.end());
    graph.keep(from, edges);
  };
  executor.for_each(std::ssize(carried), carry, 64);
}

}  // namespace prm
