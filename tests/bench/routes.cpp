// Route quality and query time on MovingAI benchmarks, as the tables of docs/routes.md.

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>

#include "app/pipeline/build.hpp"
#include "config/settings/options.hpp"
#include "io/maps/read_map.hpp"
#include "io/text/queries.hpp"
#include "kernels/collision/plain_walk.hpp"
#include "kernels/search/planner.hpp"
#include "tests/bench/routes_ompl.hpp"

namespace prm::bench {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kQueriesIn3d = 1000;
constexpr std::size_t kTimedQueries = 500;

/// The scenarios beside a map: NAME.map.scen, NAME.anyangle.scen, NAME.3dmap.3dscen and the like.
std::vector<fs::path> scenarios_of(const fs::path& map) {
  std::vector<fs::path> found;
  for (const fs::path& file : fs::directory_iterator(fs::absolute(map).parent_path())) {
    if (file.filename().string().starts_with(map.stem().string() + '.') &&
        file.extension().string().ends_with("scen")) {
      found.push_back(file);
    }
  }
  if (found.empty()) throw Error(Failure::kInput, map.string() + " has no scenario beside it");
  std::ranges::sort(found);
  return found;
}

class Discard : public RoadmapSink {
  void begin(const RoadmapData& /*roadmap*/) override {}
  void rows(const RowBlock& /*block*/) override {}
  void finish(const RoadmapData& /*roadmap*/) override {}
};

/// A planner on the roadmap that `prm build` makes with these options.
struct Contender {
  Contender(Context& context, const Map& map, std::initializer_list<OptionValue> options)
      : roadmap(build(context, map, options)),
        planner(map, {}, roadmap.nodes, prune(roadmap, context.threads()), context.threads()) {}

  static RoadmapData build(Context& context, const Map& map, std::span<const OptionValue> options) {
    BuildJob job{.map = map, .settings = make_settings(options).build};
    job.settings.store = Store::kGraph;  // The same edges as the matrices hold.
    Discard sink;
    return build_roadmap(context, std::move(job), sink).roadmap.data();
  }
  static SearchGraph prune(const RoadmapData& built, ThreadPool& threads) {
    SearchGraphBuilder builder(built.nodes, built.map.geometry.resolution(), threads);
    builder.add(built.graph);
    return builder.finish();
  }

  RoadmapData roadmap;
  Planner planner;
};

/// Joins the query's ends, and is free by the cell-by-cell walk.
bool solves(const Route& route, const Query& query, const Map& map) {
  if (route.status != RouteStatus::kOk) return false;
  const auto collides = [&](Point a, Point b) {
    return plain_walk_collides(map.locate(a).value(), map.locate(b).value(),
                               [&](Cell cell) { return map.occupied.test(cell); });
  };
  return route.points.front() == query.start && route.points.back() == query.goal &&
         std::ranges::adjacent_find(route.points, collides) == route.points.end();
}

/// The columns of one contender in the table of lengths. Counts the queries that it fails.
std::string length_columns(const Contender& contender, const QueryList& list, int& failures) {
  const std::vector<Route> routes = contender.planner.plan_all(list.queries);
  int solved = 0;
  int on_grid = 0;
  double sum = 0;
  double worst = 0;
  for (std::size_t i = 0; i < routes.size(); ++i) {
    if (!solves(routes[i], list.queries[i], contender.planner.map())) {
      ++failures;
      continue;
    }
    const double optimum_m = list.optimum_m[i];
    const double ratio = routes[i].length_m == optimum_m ? 1 : routes[i].length_m / optimum_m;
    ++solved;
    on_grid += int{routes[i].grid_search};
    sum += ratio;
    worst = std::max(worst, ratio);
  }
  return fmt::format("{} | {} | {:.4f} | {:.5f} | {:.0f}%", contender.roadmap.nodes.size(), solved,
                     sum / solved, worst, 100.0 * on_grid / solved);
}

std::string time_columns(const Planner& planner, std::span<const Query> queries) {
  QueryTiming timing;
  for (const Query& query : queries) {
    const double began = thread_seconds();
    const Route route = planner.plan(query);
    timing.seconds += thread_seconds() - began;
    if (route.status != RouteStatus::kOk) continue;
    ++timing.solved;
    timing.colliding += int{!solves(route, query, planner.map())};
  }
  return timing.columns(queries.size());
}

std::string ompl_columns([[maybe_unused]] const Map& map,
                         [[maybe_unused]] std::vector<Query> queries) {
#ifdef PRM_WITH_OMPL
  for (Query& query : queries) {
    query = {map.geometry.to_cells(query.start), map.geometry.to_cells(query.goal)};
  }
  return plan_with_ompl(map.occupied, Sampling{}.nodes, queries).columns(queries.size());
#else
  return "not installed | |";
#endif
}

std::vector<Query> evenly_spaced(std::span<const Query> queries) {
  const std::size_t count = std::min(queries.size(), kTimedQueries);
  std::vector<Query> sample(count);
  for (std::size_t i = 0; i < count; ++i) sample[i] = queries[i * queries.size() / count];
  return sample;
}

int run(std::span<char*> maps) {
  Context context(RuntimeSettings{});
  int failures = 0;
  std::string times;
  fmt::print(
      "| Scenario | Queries | Default: nodes | solved | mean | worst | grid needed "
      "| `shortest`: nodes | solved | mean | worst | grid needed |\n"
      "|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n");
  for (const fs::path file : maps) {
    const Map map = read_map(file, {}, context.threads()).map;
    const Contender usual(context, map, {});
    const Contender shortest(context, map, {{"preset", "shortest"}});
    for (const fs::path& scenario : scenarios_of(file)) {
      QueryList list = read_queries(scenario, map);
      if (map.extent().nz > 1) list.queries.resize(std::min(list.queries.size(), kQueriesIn3d));
      const std::string name = scenario.stem().string();
      fmt::print("| {} | {} | {} | {} |\n", name, list.queries.size(),
                 length_columns(usual, list, failures), length_columns(shortest, list, failures));
      std::fflush(stdout);
      const std::vector<Query> sample = evenly_spaced(list.queries);
      times += fmt::format("| {} | {} | {} |\n", name, time_columns(usual.planner, sample),
                           ompl_columns(map, sample));
    }
  }
  fmt::print(
      "\n| Scenario | prm: ms | solved | colliding | OMPL: ms | solved | colliding |\n"
      "|---|--:|--:|--:|--:|--:|--:|\n{}",
      times);
  return failures == 0 ? 0 : 1;
}

}  // namespace
}  // namespace prm::bench

int main(int argc, char** argv) try {
  if (argc < 2 || argv[1][0] == '-') {
    fmt::print(stderr,
               "usage: routes_bench MAP...   (MovingAI maps with their scenarios beside them)\n");
    return 2;
  }
  return prm::bench::run(std::span(argv + 1, argc - 1));
} catch (const std::exception& error) {
  fmt::print(stderr, "routes_bench: {}\n", error.what());
  return 1;
}
