#include "kernels/search/route_table.hpp"

#include <optional>

#include "kernels/search/many_sources.hpp"

namespace prm {

RouteTable::RouteTable(const VisibilityGraph& graph, NearbyView nearby, ThreadPool& threads,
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
    ManySources& search = searches[worker] ? *searches[worker] : searches[worker].emplace(graph);
    search.reset();
    for (int source = 0; source < std::min(kSources, graph.size() - first); ++source) {
      search.seed(source, {first + source, 0});
    }
    // The table is symmetric, so the sources may as well be columns.
    Weight* column = weights_.data() + first;
    for (const SourceWeights& weights : search.spread(monitor)) {
      std::ranges::copy(weights.from, std::exchange(column, column + stride_));
    }
  });
}

Passage RouteTable::pair_up(std::span<const Edge> entries, std::span<const Edge> exits, Cell goal,
                            Passage best) const {
  if (exits.empty()) return best;
  for (const Edge entry : entries) {
    if (entry.weight + graph_.metric()(graph_.vertices()[entry.to].cell, goal) > best.weight())
      continue;
    const Weight* row = from(entry.to);
    std::uint64_t onward = Passage::kNone;
    for (const Edge exit : exits) {
      onward = std::min(onward, Passage::between(row[exit.to]) + Passage::exit(exit));
    }
    best.key = std::min(best.key, Passage::entry(entry) + onward);
  }
  return best;
}

Path RouteTable::find(Cell start, Cell goal) const {
  thread_local QueryEnd entries;
  thread_local QueryEnd exits;
  entries.reset(columns_, {nearby_.begin(start), nearby_.end(start)}, {start, goal},
                graph_.metric());
  exits.reset(columns_, {nearby_.begin(goal), nearby_.end(goal)}, {goal, start}, graph_.metric());
  const auto least_bound = [&] { return std::max(entries.least_bound(), exits.least_bound()); };
  if (least_bound() >= kFar) return {};
  // A pivot right behind one end gives nearly exact bounds at the other. Without sweeps an end's
  // list holds so many vertices that it does not see, that no pivot is worth its time.
  if (graph_.sweeps()) {
    const Weight* behind_start = from(entries.excess(from(exits.nearest())).vertex);
    const Weight* behind_goal = from(exits.excess(behind_start).vertex);
    exits.tighten(behind_start, entries.excess(behind_start).weight);
    entries.tighten(behind_goal, exits.excess(behind_goal).weight);
    if (least_bound() >= kFar) return {};
  }

  Passage best;
  Ellipse ellipse(least_bound());
  do {
    const std::size_t old_entries = entries.look(graph_, ellipse);
    const std::size_t old_exits = exits.look(graph_, ellipse);
    best = pair_up(entries.edges().subspan(old_entries), exits.edges(), goal, best);
    best =
        pair_up(entries.edges().first(old_entries), exits.edges().subspan(old_exits), goal, best);
  } while (ellipse.grow(best));
  if (!best.exists()) return {};

  Path path;
  path.reserve(32);
  path.push_back(goal);
  trace_back(
      best, from(best.first()), graph_.vertices().data(), graph_.metric(),
      [&](std::int32_t vertex) { return graph_.kept_edges(vertex).data(); },
      [&](std::int32_t vertex) { path.push_back(graph_.vertices()[vertex].cell); });
  path.push_back(start);
  std::ranges::reverse(path);
  return path;
}

}  // namespace prm
