#include "tests/bench/routes_lengths.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstdio>

#include "app/pipeline/build.hpp"
#include "io/maps/read_map.hpp"
#include "kernels/backend/collision_world.hpp"
#include "kernels/collision/collision_checker.hpp"
#include "kernels/sampling/random.hpp"
#include "tests/bench/routes_timing.hpp"
#include "tests/support/reference.hpp"

namespace prm::bench {
namespace {

constexpr std::size_t kTimedPoints = 500;
/// Of those, so many are compared with `plan`, each with all others of its group.
constexpr std::size_t kComparedPoints = 240;
constexpr std::size_t kGroup = 12;
/// In cells: every other group lies within this distance of its first point, or twice that, and so
/// on.
constexpr int kNearest = 3;
/// Dijkstra on the grid runs from the first point of so many groups, on maps of up to so many
/// cells.
constexpr std::size_t kGridSources = 6;
constexpr std::int64_t kMostGridCells = 1 << 22;
constexpr double kRadiusInCells = 2;

/// "noise" stands for 64 x 64 x 32 cells, a fifth of them blocked at random.
Map map_named(const std::string& name, ThreadPool& threads) {
  if (name != "noise") {
    Map map = read_map(name, {}, threads).map;
    map.waypoints.clear();
    return map;
  }
  const Extent extent{64, 64, 32};
  Map map{BitGrid(extent), BitGrid(extent)};
  for (std::int64_t i = 0; i < extent.cells(); ++i) {
    if (Random(7)(i) % 5 == 0) map.occupied.set(extent.cell(i));
  }
  return map;
}

Roadmap roadmap_on(const Context& context, const Map& map, const RobotModel& robot = {},
                   std::int64_t nodes = 1) {
  BuildJob job{.map = map};
  job.settings.robot = robot;
  job.settings.sampling.nodes = nodes;
  return build_roadmap(context, std::move(job)).roadmap;
}

std::vector<Point> near_and_far_points(const Roadmap& roadmap, std::size_t count, bool in_groups) {
  const BitGrid& blocked = roadmap.world().blocked();
  const Extent extent = blocked.extent();
  const Random random(1);
  std::vector<Cell> cells;
  for (std::uint64_t draw = 0; cells.size() < count; draw += 4) {
    const std::size_t group = cells.size() / kGroup;
    Cell cell = extent.cell(static_cast<std::int64_t>(random(draw) % extent.cells()));
    if (in_groups && group % 2 == 1 && cells.size() % kGroup > 0) {
      const int reach = kNearest << group / 2 % 5;
      const auto offset = [&](int k) {
        return static_cast<int>(random(draw + k) % (2 * reach + 1)) - reach;
      };
      cell = cells[group * kGroup] + Cell{offset(1), offset(2), extent.nz > 1 ? offset(3) : 0};
    }
    if (extent.contains(cell) && !blocked.test(cell)) cells.push_back(cell);
  }
  std::vector<Point> points(count);
  std::ranges::transform(cells, points.begin(),
                         [&](Cell cell) { return roadmap->map.geometry.centre(cell); });
  return points;
}

struct Ratios {
  double sum = 0;
  double worst = 0;
  int count = 0;

  void add(double length_m, double reference_m) {
    if (reference_m == 0 || (std::isinf(length_m) && std::isinf(reference_m))) return;
    sum += length_m / reference_m;
    worst = std::max(worst, length_m / reference_m);
    ++count;
  }
  std::string columns() const {
    return count > 0 ? fmt::format("{:.4f} | {:.3f}", sum / count, worst) : " | ";
  }
};

/// A matrix on a fresh roadmap, held against `plan`.
struct Matrix {
  Matrix(const Roadmap& roadmap, std::span<const Point> points) {
    std::vector<float> lengths(points.size() * points.size());
    const double began = thread_seconds();
    roadmap.measure(points, points, 0, lengths.data());
    seconds = thread_seconds() - began;
    for (std::size_t i = 0; i < kComparedPoints; ++i) {
      for (std::size_t j = i / kGroup * kGroup; j < i; ++j)
        over_plan.add(lengths[i * points.size() + j],
                      roadmap.plan_all({{Query{points[j], points[i]}}}).lengths_m()[0]);
    }
    query_s = (thread_seconds() - began - seconds) / over_plan.count;
  }

  double seconds;
  double query_s;
  Ratios over_plan;
};

Ratios plan_over_grid_steps(const Roadmap& roadmap, std::span<const Point> points) {
  const Map& map = roadmap->map;
  Ratios ratios;
  for (std::size_t group = 0; group < kGridSources && map.extent().cells() <= kMostGridCells;
       ++group) {
    const Point start = points[group * kGroup];
    const std::vector<double> best = reference::by_grid_steps(
        roadmap.world().blocked(), map.geometry.resolution(), *map.locate(start));
    std::vector<Query> queries;
    for (const Point goal : points.first(kComparedPoints)) queries.push_back({start, goal});
    const Routes routes = roadmap.plan_all(queries);
    for (std::size_t i = 0; i < queries.size(); ++i)
      ratios.add(routes.lengths_m()[i], best[map.extent().index(*map.locate(points[i]))]);
  }
  return ratios;
}

}  // namespace

int run_lengths(std::span<char*> maps) {
  const Context context({BackendChoice::kCpu, 1});
  fmt::print(
      "| Map | Matrix of 500, s | over `plan`: mean | worst | `plan`, us | over grid steps: mean | "
      "worst "
      "| Radius of 2 cells: matrix on whole cells, s | true, s | over `plan`: mean | worst |\n"
      "|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n");
  for (const std::filesystem::path file : maps) {
    const Map map = map_named(file, context.threads());
    const Roadmap roadmap = roadmap_on(context, map);
    const std::vector<Point> points = near_and_far_points(roadmap, kTimedPoints, true);
    const Matrix plain(roadmap, points);
    fmt::print("| {} | {:.2f} | {} | {:.0f} | {} ", file.stem().string(), plain.seconds,
               plain.over_plan.columns(), 1e6 * plain.query_s,
               plan_over_grid_steps(roadmap, points).columns());
    std::fflush(stdout);

    RobotModel robot{.robot_radius_m = kRadiusInCells * map.geometry.resolution().x};
    // A map that leaves such a robot little room says nothing about it.
    if (20 * (map.extent().cells() - blocked_cells(map, robot, context.threads()).count()) <
        map.extent().cells()) {
      fmt::print("| | | | |\n");
      continue;
    }
    const Roadmap rounded = roadmap_on(context, map, robot);
    const std::vector<Point> roomy = near_and_far_points(rounded, kTimedPoints, true);
    robot.continuous = true;
    const Matrix exact(roadmap_on(context, map, robot), roomy);
    fmt::print("| {:.2f} | {:.2f} | {} |\n", Matrix(rounded, roomy).seconds, exact.seconds,
               exact.over_plan.columns());
  }
  return 0;
}

int run_roadmap(std::span<char*> maps) {
  constexpr std::size_t kOnOneThread = 5000;
  constexpr std::size_t kInBulk = 1'000'000;
  const Context one_thread({BackendChoice::kCpu, 1});
  const Context any({});
  const bool has_gpu = any.backend({}) != any.cpu();
  fmt::print(
      "| Map | Radius, cells | Solved, of those on the map | Length over that on the map | One "
      "thread: on the map, us | "
      "on the roadmap, us | off centre, us | GPU: us a query | again "
      "|\n|---|--:|--:|--:|--:|--:|--:|--:|--:|\n");
  bool same = true;
  for (const std::filesystem::path file : maps) {
    const Map map = map_named(file, any.threads());
    for (const double cells : {0.0, kRadiusInCells}) {
      const RobotModel robot{.robot_radius_m = cells * map.geometry.resolution().x,
                             .continuous = cells > 0};
      const Roadmap on_map = roadmap_on(one_thread, map, robot, Sampling{}.nodes);
      const Roadmap on_roadmap = on_map.planning_on(On::kRoadmap);
      const std::vector<Point> points =
          near_and_far_points(on_map, 2 * (has_gpu ? kInBulk : kOnOneThread), false);
      std::vector<Query> queries(points.size() / 2);
      for (std::size_t i = 0; i < queries.size(); ++i)
        queries[i] = {points[2 * i], points[2 * i + 1]};
      const auto timed = [&](const Roadmap& roadmap, double shift_m) {
        roadmap.prepare();
        std::vector<double> lengths_m;
        const double began = thread_seconds();
        for (auto [start, goal] : std::span(queries).first(kOnOneThread)) {
          start.x += shift_m;
          goal.y += shift_m;
          const Route route = roadmap.plan({start, goal});
          lengths_m.push_back(route.points.empty() ? INFINITY : route.length_m);
        }
        return std::pair(1e6 * (thread_seconds() - began) / kOnOneThread, lengths_m);
      };
      const auto [map_us, free_m] = timed(on_map, 0);
      const auto [roadmap_us, along_m] = timed(on_roadmap, 0);
      Ratios longer;
      for (std::size_t i = 0; i < kOnOneThread; ++i) {
        if (std::isfinite(along_m[i])) longer.add(along_m[i], free_m[i]);
      }
      fmt::print(
          "| {} | {} | {:.1f}% | {:.3f} | {:.1f} | {:.1f} | {:.1f} ", file.stem().string(), cells,
          100.0 * longer.count /
              std::ranges::count_if(free_m, [](double m) { return m > 0 && std::isfinite(m); }),
          longer.sum / longer.count, map_us, roadmap_us,
          timed(on_roadmap, map.geometry.resolution().x / 3).first);
      if (has_gpu) {
        const Roadmap fresh =
            roadmap_on(Context({BackendChoice::kCuda}), map, robot, Sampling{}.nodes)
                .planning_on(On::kRoadmap);
        for (int run = 0; run < 2; ++run) {
          const Stopwatch watch;
          const Routes routes = fresh.plan_all(queries);
          fmt::print("| {:.2f} ", 1e6 * watch.seconds() / kInBulk);
          same &= std::ranges::equal(along_m, routes.lengths_m().first(kOnOneThread));
        }
      }
      fmt::print("{}|\n", has_gpu ? "" : "| | ");
      std::fflush(stdout);
    }
  }
  if (has_gpu) fmt::print("\nThe two back ends {}.\n", same ? "agree to the bit" : "DIFFER");
  return same ? 0 : 1;
}

}  // namespace prm::bench
