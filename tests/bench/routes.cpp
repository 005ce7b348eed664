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
#include "kernels/search/graph_search.hpp"
#include "tests/bench/routes_bulk.hpp"
#include "tests/bench/routes_lengths.hpp"
#include "tests/bench/routes_ompl.hpp"
#include "tests/bench/routes_shaping.hpp"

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

Roadmap build(const Context& context, const Map& map, const std::vector<OptionValue>& options) {
  BuildJob job{.map = map, .settings = make_settings(options).build};
  job.map.waypoints.clear();
  job.settings.sampling.nodes = 1;  // The planner has vertices of its own.
  job.settings.connect = {Connect::Kind::kNearest, 1};
  return build_roadmap(context, std::move(job)).roadmap;
}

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
std::string length_columns(const Roadmap& roadmap, const QueryList& list, int& failures) {
  const Routes routes = roadmap.plan_all(list.queries);
  int solved = 0;
  double sum = 0;
  double worst = 0;
  for (std::int64_t i = 0; i < routes.size(); ++i) {
    if (!solves(routes[i], list.queries[i], roadmap->map)) {
      ++failures;
      continue;
    }
    const double optimum_m = list.optimum_m[i];
    const double ratio = routes[i].length_m == optimum_m ? 1 : routes[i].length_m / optimum_m;
    ++solved;
    sum += ratio;
    worst = std::max(worst, ratio);
  }
  return fmt::format("{} | {} | {:.4f} | {:.5f}",
                     roadmap.planner().router().search().graph().size(), solved, sum / solved,
                     worst);
}

/// On a fresh roadmap: the first query, preparing the index, and queries after that.
std::string time_columns(const Map& map, std::span<const Query> queries) {
  const Roadmap roadmap = build(Context({BackendChoice::kCpu, 1}), map, {});
  const double start = thread_seconds();
  roadmap.plan(queries[queries.size() / 2]);
  const double first_s = thread_seconds() - start;
  roadmap.prepare();
  const double prepare_s = thread_seconds() - start;
  const double bytes = roadmap.planner().router().search().graph().memory().used_bytes();
  QueryTiming timing;
  std::vector<Route> routes(queries.size());
  const double began = thread_seconds();
  for (std::size_t i = 0; i < queries.size(); ++i) routes[i] = roadmap.plan(queries[i]);
  timing.seconds = thread_seconds() - began;
  for (std::size_t i = 0; i < queries.size(); ++i) {
    if (routes[i].status != RouteStatus::kOk) continue;
    ++timing.solved;
    timing.colliding += int{!solves(routes[i], queries[i], map)};
  }
  return fmt::format("{:.0f} | {:.2f} | {:.0f} | {}", 1e3 * first_s, prepare_s, bytes / 1e6,
                     timing.columns(queries.size()));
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
  const Context context({BackendChoice::kCpu});
  int failures = 0;
  std::string times;
  fmt::print(
      "| Scenario | Queries | Default: vertices | solved | mean | worst "
      "| `shortest`: vertices | solved | mean | worst |\n"
      "|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n");
  for (const fs::path file : maps) {
    const Map map = read_map(file, {}, context.threads()).map;
    const Roadmap usual = build(context, map, {});
    const Roadmap shortest = build(context, map, {{"preset", "shortest"}});
    for (const fs::path& scenario : scenarios_of(file)) {
      QueryList list = read_queries(scenario, map);
      if (map.extent().nz > 1) list.queries.resize(std::min(list.queries.size(), kQueriesIn3d));
      const std::string name = scenario.stem().string();
      fmt::print("| {} | {} | {} | {} |\n", name, list.queries.size(),
                 length_columns(usual, list, failures), length_columns(shortest, list, failures));
      std::fflush(stdout);
      const std::vector<Query> sample = evenly_spaced(list.queries);
      times += fmt::format("| {} | {} | {} |\n", name, time_columns(map, sample),
                           ompl_columns(map, sample));
    }
  }
  fmt::print(
      "\n| Scenario | prm: first query, ms | index, s | MB | us | solved | colliding | OMPL: us | "
      "solved | colliding |\n"
      "|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n{}",
      times);
  return failures == 0 ? 0 : 1;
}

}  // namespace
}  // namespace prm::bench

int main(int argc, char** argv) try {
  if (argc < 2 || argv[1][0] == '-') {
    fmt::print(stderr,
               "usage: routes_bench MAP...        MovingAI maps with their scenarios beside them\n"
               "       routes_bench bulk MAP...   random queries, waypoints and a matrix, on the "
               "GPU and the CPU\n"
               "       routes_bench shaping MAP...   what a clearance does to smooth routes\n"
               "       routes_bench lengths MAP...   matrices against plans; MAP may be 'noise'\n"
               "       routes_bench roadmap MAP...   queries on the roadmap\n");
    return 2;
  }
  if (std::string_view(argv[1]) == "bulk")
    return prm::bench::run_bulk(std::span(argv + 2, argc - 2));
  if (std::string_view(argv[1]) == "shaping")
    return prm::bench::run_shaping(std::span(argv + 2, argc - 2));
  if (std::string_view(argv[1]) == "lengths")
    return prm::bench::run_lengths(std::span(argv + 2, argc - 2));
  if (std::string_view(argv[1]) == "roadmap")
    return prm::bench::run_roadmap(std::span(argv + 2, argc - 2));
  return prm::bench::run(std::span(argv + 1, argc - 1));
} catch (const std::exception& error) {
  fmt::print(stderr, "routes_bench: {}\n", error.what());
  return 1;
}
