// What the true radius, --clearance and --smooth cost and give, as the tables of docs/robots.md.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <random>
#include <string>

#include "app/pipeline/build.hpp"
#include "io/maps/read_map.hpp"
#include "kernels/backend/collision_world.hpp"
#include "kernels/collision/free_space.hpp"
#include "tests/bench/routes_timing.hpp"

namespace prm::bench {
namespace {

constexpr int kQueries = 2000;
constexpr int kShapedQueries = 100;
constexpr int kRepeats = 3;

template <class Work>
double best_seconds(Work work) {
  double best = HUGE_VAL;
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    const double began = thread_seconds();
    work();
    best = std::min(best, thread_seconds() - began);
  }
  return best;
}

/// Between random legal places.
std::vector<Query> queries_in(const FreeSpace& space, int count) {
  std::mt19937_64 random(1);
  const auto place = [&] {
    for (int tries = 0; tries < 100'000; ++tries) {
      const Vec at = space.centre(
          space.extent().cell(static_cast<std::int64_t>(random() % space.extent().cells())));
      if (space.is_legal(at)) return space.to_world(at);
    }
    throw Error(Failure::kInput, "the map has hardly any room for this robot");
  };
  std::vector<Query> queries(count);
  for (Query& query : queries) query = {place(), place()};
  return queries;
}

double edge_seconds(const Roadmap& roadmap) {
  Scene& scene = roadmap.world().scene(roadmap.context().cpu(), {});
  return best_seconds([&] {
    const auto rows = scene.all_pairs(
        roadmap->nodes, BlockLayout::fitting(std::ssize(roadmap->nodes), true, false, 1e9));
    while (rows->next()) {
    }
  });
}

std::string radius_columns(const Roadmap& rounded, const Roadmap& exact, const FreeSpace& space) {
  const std::vector<Query> queries = queries_in(space, kQueries);
  rounded.prepare();
  exact.prepare();
  const Routes before = rounded.plan_all(queries);
  const Routes after = exact.plan_all(queries);
  std::vector<Query> both_solve;
  int solved = 0;
  double ratios = 0;
  for (int i = 0; i < kQueries; ++i) {
    if (after.status(i) != RouteStatus::kOk) continue;
    ++solved;
    if (space.check(after[i].points).fault != PathCheck::Fault::kNone) {
      throw Error(Failure::kMismatch, "a route breaks the radius");
    }
    if (before.status(i) != RouteStatus::kOk || before.lengths_m()[i] == 0) continue;
    both_solve.push_back(queries[i]);
    ratios += after.lengths_m()[i] / before.lengths_m()[i];
  }
  const auto count = static_cast<double>(both_solve.size());
  const auto query_us = [&](const Roadmap& roadmap) {
    return 1e6 * best_seconds([&] { roadmap.plan_all(both_solve); }) / count;
  };
  return fmt::format("{:.0f}%, {:.0f}% | {:.3f} | {:.0f}, {:.0f} | {:.1f}, {:.1f}",
                     100 * count / kQueries, 100.0 * solved / kQueries, ratios / count,
                     1e3 * edge_seconds(rounded), 1e3 * edge_seconds(exact), query_us(rounded),
                     query_us(exact));
}

std::string shaping_columns(const Roadmap& roadmap, const FreeSpace& space, double clearance_m) {
  std::vector<Route> plain;
  for (const Query& query : queries_in(space.widened(clearance_m), kShapedQueries)) {
    if (Route route = roadmap.plan(query); route.length_m > 0) plain.push_back(std::move(route));
  }
  std::vector<Route> shaped;
  const double seconds = best_seconds([&] {
    shaped = plain;
    roadmap.shape(shaped, {.clearance_m = clearance_m, .speed_m_s = 1.5, .acceleration_m_s2 = 1});
  });
  double ratios = 0;
  int roomy = 0;
  double least_m = HUGE_VAL;
  for (std::size_t i = 0; i < plain.size(); ++i) {
    ratios += shaped[i].length_m / plain[i].length_m;
    roomy += int{*shaped[i].clearance_m >= 0.95 * (space.radius_m() + clearance_m)};
    least_m = std::min(least_m, *shaped[i].clearance_m);
  }
  const auto count = static_cast<double>(plain.size());
  return fmt::format("{:.3f} | {:.0f}% | {:.3f} | {:.2f}", ratios / count, 100 * roomy / count,
                     least_m, 1e3 * seconds / count);
}

void run(double radius_m, std::span<char*> maps) {
  const Context context({.backend = BackendChoice::kCpu, .threads = 1});
  std::string shaping;
  fmt::print("| Map | Solved | Length | Edges, ms | A query, us |\n|---|--:|--:|--:|--:|\n");
  for (const std::filesystem::path file : maps) {
    const Map map = read_map(file, {}, context.threads()).map;
    const auto build = [&](bool continuous) {
      return build_roadmap(context,
                           {.map = map, .settings = {.robot = {false, radius_m, {}, continuous}}})
          .roadmap;
    };
    const Roadmap exact = build(true);
    const FreeSpace space(map, exact->robot);
    fmt::print("| {} | {} |\n", file.stem().string(), radius_columns(build(false), exact, space));
    std::fflush(stdout);
    shaping +=
        fmt::format("| {} | {} |\n", file.stem().string(), shaping_columns(exact, space, radius_m));
  }
  fmt::print(
      "\n| Map | Length | With the room | Least clearance, m | A route, ms "
      "|\n|---|--:|--:|--:|--:|\n{}",
      shaping);
}

}  // namespace
}  // namespace prm::bench

int main(int argc, char** argv) try {
  if (argc < 3 || argv[1][0] == '-') {
    fmt::print(stderr, "usage: robots_bench RADIUS MAP...\n");
    return 2;
  }
  prm::bench::run(std::stod(argv[1]), std::span(argv + 2, argc - 2));
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "robots_bench: {}\n", error.what());
  return 1;
}
