// The part of MapRouter that makes matrices. Where the LengthRule leaves an entry in doubt, its
// route is planned.

#include <limits>
#include <tuple>

#include "kernels/collision/plain_walk.hpp"
#include "kernels/model/morton.hpp"
#include "kernels/planning/map_router.hpp"
#include "kernels/roadmap/connectivity.hpp"

namespace prm {
namespace {

/// Roughly how much longer the graph's path is than the route, near each end, in steps of the grid.
constexpr double kDetourOfGraph = 1.5;
/// A thinned graph may lack a small obstacle's corners. So a long detour is planned if its ends lie
/// within kNearInSpacings spacings of the vertices, and at most kSmallObstacleCells blocked cells
/// part them.
constexpr double kNearInSpacings = 6;
constexpr int kSmallObstacleCells = 12;

/// Whether the segment crosses only a small obstacle. The answer is the same from either end, since
/// the segment touches the same cells.
bool crosses_few_cells(const BitGrid& blocked, Cell a, Cell b) {
  int crossed = 0;
  return !plain_walk_collides(
      a, b, [&](Cell cell) { return blocked.test(cell) && ++crossed > kSmallObstacleCells; });
}

/// The vertices of the graph's largest connected part, ascending.
std::vector<std::int32_t> main_part(const SearchGraph& graph, const CpuExecutor& executor,
                                    const Monitor& monitor) {
  graph.keep_all_edges(executor);
  Components components(graph.size());
  std::vector<Edge> scratch;
  for (std::int32_t v = 0; v < graph.size(); ++v) {
    monitor.check();
    for (const Edge edge : graph.edges(v, scratch)) {
      if (edge.to < v) components.join(v, edge.to);
    }
  }
  std::vector<std::int32_t> sizes(graph.size() + 1);
  for (std::int32_t v = 0; v < graph.size(); ++v) ++sizes[components.of(v)];
  const auto largest = std::ranges::max_element(sizes) - sizes.begin();
  std::vector<std::int32_t> part;
  for (std::int32_t v = 0; v < graph.size(); ++v) {
    if (components.of(v) == largest) part.push_back(v);
  }
  return part;
}

/// Whether the cell has an edge to any vertex of `part`. The vertices near the cell are tried
/// first.
bool joins_any(const VisibilityGraph& graph, Cell cell, std::span<const std::int32_t> part) {
  const auto key_of = [&](std::int32_t v) { return morton_key(graph.vertices()[v].cell); };
  const std::size_t near =
      std::ranges::lower_bound(part, morton_key(cell), {}, key_of) - part.begin();
  for (std::size_t i = 0; i < part.size(); ++i) {
    const std::size_t beside = i % 2 == 0 ? near + i / 2 : near + part.size() - 1 - i / 2;
    const Vertex& vertex = graph.vertices()[part[beside % part.size()]];
    if (vertex.is_within_reach({cell}) && vertex.is_tangent(cell) &&
        !graph.checker().collides(cell, vertex.cell))
      return true;
  }
  return false;
}

/// Moves an end's entry along the grid until it joins that part of the graph. Otherwise each of its
/// pairs would cost a search of the grid.
void lead_to(std::span<const std::int32_t> part, const MapRouter& router, LengthEnd& end,
             const Monitor& monitor) {
  const VisibilityGraph& graph = router.finder().graph();
  const auto way_to = [&](std::int32_t v) {
    return graph.metric()(end.entry, graph.vertices()[v].cell);
  };
  if (part.empty() || joins_any(graph, end.entry, part)) return;
  const Cell nearest = graph.vertices()[std::ranges::min(part, {}, way_to)].cell;
  for (const Cell turn : router.finder().find_on_grid(end.entry, nearest, {}, monitor).path) {
    end.way_m += PathMetric{router.grid().spacing_m()}(std::exchange(end.entry, turn), turn);
    if (joins_any(graph, turn, part)) return;
  }
}

/// The rows or the columns of a matrix. A point's entry is its anchor, or a cell on its way to the
/// graph's main part if the anchor sees no vertex of that.
struct MatrixSide {
  MatrixSide(Router::Places places, std::span<const std::int32_t> part, const MapRouter& router,
             const CpuExecutor& executor, const Monitor& monitor)
      : anchors(places.size()), ends(places.size()), entries(places.size()) {
    const auto enter = [&](std::int64_t i) {
      if (places[i]) anchors[i] = router.grid().anchor(*places[i]);
      // What is weighed for an end without an anchor goes unused, so any cell will do.
      if (!anchors[i]) return;
      LengthEnd& end = ends[i] = {*places[i], *anchors[i],
                                  distance(*places[i], router.grid().place(*anchors[i])), true};
      lead_to(part, router, end, monitor);
      end.sees_as_entry = end.entry == *anchors[i];
      entries[i] = end.entry;
    };
    executor.for_each(std::ssize(places), enter, 256);
  }

  MatrixPoints points() const { return {{entries}, ends}; }

  std::vector<std::optional<Cell>> anchors;
  std::vector<LengthEnd> ends;
  std::vector<Cell> entries;
};

}  // namespace

void MapRouter::measure(Places sources, Places targets, const LengthSink& sink, const Gpu& gpu,
                        const Monitor& monitor) const {
  const CpuExecutor executor(threads_, monitor);
  // The GPU finds the edges of the main part sooner.
  search().router_on(gpu, monitor);
  const std::vector<std::int32_t> part = finder_.is_complete()
                                             ? std::vector<std::int32_t>()
                                             : main_part(finder_.graph(), executor, monitor);
  const MatrixSide from(sources, part, *this, executor, monitor);
  const MatrixSide to = std::ranges::equal(sources, targets)
                            ? from
                            : MatrixSide(targets, part, *this, executor, monitor);
  const Point cell_m = grid_->spacing_m();
  // Only the ways of a complete graph, between cells, are routes as they stand.
  const double detours_m = finder_.is_complete() && grid_->is_quick()
                               ? 0
                               : 2 * kDetourOfGraph * std::max(cell_m.x, cell_m.y);
  const BitGrid& blocked = grid_->checker()->blocked();
  const double floor_m2 = blocked.extent().nx * cell_m.x * blocked.extent().ny * cell_m.y;
  const double near_m =
      finder_.is_thinned() ? kNearInSpacings * std::sqrt(floor_m2 / finder_.graph().size()) : 0;

  const LengthRule rule{finder_.graph().metric(), detours_m, near_m};

  constexpr double kNoRoute = std::numeric_limits<double>::infinity();
  const auto length_m = [&](std::int64_t s, std::int64_t t, Weight weight) {
    if (!from.anchors[s] || !to.anchors[t])
      return sources[s] && sources[s] == targets[t] ? 0 : kNoRoute;
    Query ends{*sources[s], *targets[t]};
    Cell start = *from.anchors[s];
    Cell goal = *to.anchors[t];
    if (weight < kFar) {
      const LengthRule::Estimate estimate = rule.estimate(from.ends[s], to.ends[t], weight);
      if (!estimate.has_rough_ends && !crosses_few_cells(blocked, start, goal))
        return estimate.length_m;
    } else if (!finder_.connected(start, goal, monitor)) {
      return kNoRoute;
    }
    // A pair is always planned from the same end, so that the matrix is symmetric.
    if (const auto key = [](Point p) { return std::tuple(p.x, p.y, p.z); };
        key(ends.goal) < key(ends.start)) {
      std::swap(ends.start, ends.goal);
      std::swap(start, goal);
    }
    const Route route = route_along(*grid_, ends, finder_.find_alone(start, goal, monitor));
    return route.points.empty() ? kNoRoute : route.length_m;
  };
  search().measure(from.points(), to.points(), rule, length_m, sink, gpu, monitor);
}

}  // namespace prm
