// The part of MapRouter that makes matrices. An entry is the weight of the graph's way, which is
// neither shortened nor checked on the grid. Only where that could matter is the route planned.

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
/// An entry is planned if the detours near its ends may exceed kMostDoubt of the straight line,
constexpr double kMostDoubt = 0.1;
/// unless the entry is within kNearlyStraight times the length of that line anyway.
constexpr double kNearlyStraight = 1.05;
/// A thinned graph may lack a small obstacle's corners. So an entry is also planned if its ends lie
/// within kNearInSpacings spacings of the vertices, at most kSmallObstacleCells blocked cells part
/// them, and the graph's path is over kLongDetour times the straight line.
constexpr double kNearInSpacings = 6;
constexpr int kSmallObstacleCells = 12;
constexpr double kLongDetour = 1.15;

/// Whether the segment crosses only a small obstacle. The answer is the same from either end, since
/// the segment touches the same cells.
bool crosses_few_cells(const BitGrid& blocked, Cell a, Cell b) {
  int crossed = 0;
  return !plain_walk_collides(
      a, b, [&](Cell cell) { return blocked.test(cell) && ++crossed > kSmallObstacleCells; });
}

/// How a point of a matrix reaches the graph.
struct MatrixEnd {
  std::optional<Point> place;
  std::optional<Cell> anchor;
  /// The anchor, or a cell on its way to the graph's main part if it sees no vertex of that.
  Cell entry;
  double way_m = 0;  ///< From the place to the entry.
};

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
void lead_to(std::span<const std::int32_t> part, const MapRouter& router, MatrixEnd& end,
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

struct MatrixSide {
  MatrixSide(Router::Places places, std::span<const std::int32_t> part, const MapRouter& router,
             const CpuExecutor& executor, const Monitor& monitor)
      : ends(places.size()), entries(places.size()) {
    const auto enter = [&](std::int64_t i) {
      MatrixEnd& end = ends[i] = {places[i]};
      if (end.place) end.anchor = router.grid().anchor(*end.place);
      // What is weighed for an end without an anchor goes unused, so any cell will do.
      if (!end.anchor) return;
      end.entry = *end.anchor;
      end.way_m = distance(*end.place, router.grid().place(end.entry));
      lead_to(part, router, end, monitor);
      entries[i] = end.entry;
    };
    executor.for_each(std::ssize(places), enter, 256);
  }

  std::vector<MatrixEnd> ends;
  std::vector<Cell> entries;
};

}  // namespace

void MapRouter::measure(Places sources, Places targets, const LengthConsumer& consumer,
                        const Gpu& gpu, const Monitor& monitor) const {
  const CpuExecutor executor(threads_, monitor);
  const WeightMetric metric = finder_.graph().metric();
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

  constexpr double kNoRoute = std::numeric_limits<double>::infinity();
  const auto planned_m = [&](const MatrixEnd* a, const MatrixEnd* b) {
    // Always from the same end, so that the matrix is symmetric.
    const auto key = [](Point p) { return std::tuple(p.x, p.y, p.z); };
    if (key(*b->place) < key(*a->place)) std::swap(a, b);
    const Route route = route_along(*grid_, {*a->place, *b->place},
                                    finder_.find_alone(*a->anchor, *b->anchor, monitor));
    return route.points.empty() ? kNoRoute : route.length_m;
  };
  const auto length_m = [&](const MatrixEnd& a, const MatrixEnd& b, Weight weight) {
    if (!a.anchor || !b.anchor) return a.place && a.place == b.place ? 0 : kNoRoute;
    if (weight >= kFar)
      return finder_.connected(*a.anchor, *b.anchor, monitor) ? planned_m(&a, &b) : kNoRoute;
    const double ways_m = a.way_m + b.way_m;
    const double by_graph_m = weight * metric.unit_m + ways_m;
    const double straight_m = distance(*a.place, *b.place);
    if (ways_m + detours_m > kMostDoubt * straight_m && by_graph_m > kNearlyStraight * straight_m)
      return planned_m(&a, &b);
    if (straight_m < near_m && by_graph_m > kLongDetour * straight_m &&
        crosses_few_cells(blocked, *a.anchor, *b.anchor))
      return planned_m(&a, &b);
    const bool see_each_other =
        weight == metric(a.entry, b.entry) && a.entry == *a.anchor && b.entry == *b.anchor;
    return see_each_other ? straight_m : by_graph_m;
  };
  const auto finish = [&](std::int64_t source, const Weight* weights, float* row) {
    for (std::size_t t = 0; t < targets.size(); ++t)
      row[t] = static_cast<float>(length_m(from.ends[source], to.ends[t], weights[t]));
  };
  search().measure({from.entries}, {to.entries}, finish, consumer, gpu, monitor);
}

}  // namespace prm
