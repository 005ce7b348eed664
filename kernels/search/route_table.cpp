#include "kernels/search/route_table.hpp"

#include <optional>

#include "kernels/search/many_sources.hpp"

namespace prm {
namespace {

/// With no more entries than this, trying all is quicker than pruning them with a pivot.
constexpr std::size_t kFewEntries = 4;

}  // namespace

RouteTable::RouteTable(const SearchGraph& graph, NearbyView nearby, ThreadPool& threads,
                       const Monitor& monitor)
    : graph_(graph),
      nearby_(nearby),
      columns_(VertexColumns::of(graph.vertices())),
      stride_(divide_up(graph.size(), kSources) * kSources),
      lease_(graph.memory().lease(bytes_for(graph.size()))),
      weights_(stride_ * graph.size()) {
  std::vector<std::optional<ManySources>> searches(threads.size());
  threads.for_each(stride_ / kSources, [&](std::int64_t batch, int worker) {
    const auto first = static_cast<std::int32_t>(batch * kSources);
    if (worker == 0) monitor.progress("table", static_cast<double>(first) / graph.size());
    ManySources& search =
        searches[worker] ? *searches[worker] : searches[worker].emplace(graph.reversed());
    search.reset();
    for (int source = 0; source < std::min(kSources, graph.size() - first); ++source) {
      search.seed(source, {first + source, 0});
    }
    // The ways from a source in the reversed graph are those into it, so they make a column.
    Weight* column = weights_.data() + first;
    for (const SourceWeights& weights : search.spread(monitor)) {
      std::ranges::copy(weights.from, std::exchange(column, column + stride_));
    }
  });
}

Passage RouteTable::pair_up(std::span<const Edge> entries, std::span<const Edge> exits, Cell goal,
                            Passage best) const {
  if (entries.empty() || exits.empty()) return best;
  // The exit nearest to the goal is a pivot: no way from a vertex to the goal is lighter than that
  // to the pivot, less its excess. Only on an undirected graph is its row also its column.
  const bool has_pivot = entries.size() > kFewEntries && &graph_.reversed() == &graph_;
  const Weight* pivot = from(has_pivot ? std::ranges::min(exits, {}, &Edge::weight).to : 0);
  std::int64_t excess = has_pivot ? -std::int64_t{kFar} : kFar;
  for (std::size_t i = 0; has_pivot && i < exits.size(); ++i)
    excess = std::max(excess, std::int64_t{pivot[exits[i].to]} - exits[i].weight);
  const auto at_least = [&](Edge entry) {
    const Weight straight = graph_.metric().at_least(graph_.vertices()[entry.to].cell, goal);
    return entry.weight +
           std::max<std::int64_t>(straight, has_pivot ? pivot[entry.to] - excess : 0);
  };
  const auto try_entry = [&](Edge entry) {
    if (at_least(entry) > best.weight()) return;
    const Weight* row = from(entry.to);
    std::uint64_t onward = Passage::kNone;
    for (const Edge exit : exits)
      onward = std::min(onward, Passage::between(row[exit.to]) + Passage::exit(exit));
    best.key = std::min(best.key, Passage::entry(entry) + onward);
  };
  if (has_pivot && !best.exists()) try_entry(std::ranges::min(entries, {}, at_least));
  std::ranges::for_each(entries, try_entry);
  return best;
}

Way RouteTable::find(const GraphEnd& start, const GraphEnd& goal) const {
  thread_local QueryEnd entries;
  thread_local QueryEnd exits;
  const WeightMetric& metric = graph_.metric();
  const Cell end = goal.point.cell;
  entries.reset(columns_, nearby_, start, end, metric);
  exits.reset(columns_, nearby_, goal, start.point.cell, metric);
  const auto least_bound = [&] { return std::max(entries.least_bound(), exits.least_bound()); };
  if (least_bound() >= kFar) return {};
  // A pivot right behind one end gives nearly exact bounds at the other. Without tiles, an end's
  // list holds too many hidden vertices for a pivot to be worth its time.
  if (nearby_.shift < NearbyView::kWholeMap) {
    const Weight* behind_start = from(entries.excess(from(exits.nearest())).vertex);
    const Weight* behind_goal = from(exits.excess(behind_start).vertex);
    exits.tighten(behind_start, entries.excess(behind_start).weight);
    entries.tighten(behind_goal, exits.excess(behind_goal).weight);
    if (least_bound() >= kFar) return {};
  }

  Passage best;
  Ellipse ellipse(std::max(least_bound(), metric(start.point.cell, end)), metric.slack);
  do {
    const std::size_t old_entries = entries.look(graph_, ellipse);
    const std::size_t old_exits = exits.look(graph_, ellipse);
    best = pair_up(entries.edges().subspan(old_entries), exits.edges(), end, best);
    best = pair_up(entries.edges().first(old_entries), exits.edges().subspan(old_exits), end, best);
  } while (ellipse.grow(best));
  if (!best.exists()) return {};

  Way way;
  way.reserve(32);
  trace_back(
      best, from(best.first()),
      [&reversed = graph_.reversed()](std::int32_t v) { return reversed.kept_edges(v).data(); },
      [&](std::int32_t vertex) { way.push_back(vertex); });
  std::ranges::reverse(way);
  return way;
}

}  // namespace prm
