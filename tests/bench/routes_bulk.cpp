#include "tests/bench/routes_bulk.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstdio>

#include "app/pipeline/build.hpp"
#include "io/maps/read_map.hpp"
#include "kernels/sampling/random.hpp"

namespace prm::bench {
namespace {

constexpr std::size_t kQueries = 1'000'000;
/// The CPU gets fewer, or the run would take minutes a map.
constexpr std::size_t kQueriesOnCpu = 50'000;
constexpr std::size_t kWaypoints = 1000;
constexpr std::size_t kMatrixPoints = 10'000;
constexpr std::size_t kMatrixRowsOnCpu = 500;

std::vector<Point> free_points(const Map& map, std::size_t count) {
  const Random random(1);
  std::vector<Point> points;
  for (std::uint64_t draw = 0; points.size() < count; ++draw) {
    const Cell cell =
        map.extent().cell(static_cast<std::int64_t>(random(draw) % map.extent().cells()));
    if (!map.occupied.test(cell) && !map.unknown.test(cell))
      points.push_back(map.geometry.centre(cell));
  }
  return points;
}

template <class Work>
double seconds_of(const Work& work) {
  const Stopwatch watch;
  work();
  return watch.seconds();
}

/// Each job gets a roadmap of its own, so that it pays for the planner.
struct Figures {
  Figures(const Context& context, const Map& map, std::span<const Query> queries,
          std::span<const Point> rows, std::span<const Point> columns)
      : matrix(rows.size() * columns.size()) {
    const auto fresh = [&] { return build_roadmap(context, {.map = map}).roadmap; };
    Roadmap roadmap = fresh();
    routes_s = seconds_of([&] { routes = roadmap.plan_all(queries); });
    again_s = seconds_of([&] { roadmap.plan_all(queries); });
    roadmap = fresh();
    const auto keep = [&](std::int64_t first, std::span<float> block) {
      std::ranges::copy(block, &matrix[first * columns.size()]);
    };
    matrix_s = seconds_of([&] { roadmap.measure(rows, columns, 0, {keep}); });
  }

  Routes routes;
  std::vector<float> matrix;
  double routes_s;
  double again_s;
  double matrix_s;
};

/// The whole stage, with the tour.
double waypoint_seconds(const Context& context, Map map, std::span<const Point> points) {
  for (const Point point : points) map.waypoints.push_back({point});
  const Profile profile = build_roadmap(context, {.map = std::move(map)}).profile;
  return std::ranges::find(profile.stages(), "routes", &Stage::name)->seconds;
}

/// Over the pairs of the first rows and the last columns.
double matrix_over_plan(const Context& context, const Map& map, std::span<const Point> points,
                        std::span<const float> matrix) {
  constexpr std::size_t kSide = 100;
  std::vector<Query> queries(kSide * kSide);
  const auto column = [&](std::size_t k) { return points.size() - 1 - k % kSide; };
  for (std::size_t k = 0; k < queries.size(); ++k)
    queries[k] = {points[k / kSide], points[column(k)]};
  const Routes routes = build_roadmap(context, {.map = map}).roadmap.plan_all(queries);
  double sum = 0;
  int count = 0;
  for (std::size_t k = 0; k < queries.size(); ++k) {
    const double length_m = routes.lengths_m()[k];
    if (length_m == 0 || std::isinf(length_m)) continue;
    sum += matrix[k / kSide * points.size() + column(k)] / length_m;
    ++count;
  }
  return sum / count;
}

}  // namespace

int run_bulk(std::span<char*> maps) {
  const Context gpu({BackendChoice::kCuda});
  const Context cpu({BackendChoice::kCpu});
  fmt::print("{}, and {} threads\n\n", gpu.backend({})->device(), cpu.threads().size());
  fmt::print(
      "| Map | GPU: us a query | prepared | CPU: us a query | prepared | 1,000 waypoints, s "
      "| Matrix of 10,000, s | 500 of its rows on the CPU, s | Matrix over plan |\n"
      "|---|--:|--:|--:|--:|--:|--:|--:|--:|\n");
  bool same = true;
  for (const std::filesystem::path file : maps) {
    Map map = read_map(file, {}, cpu.threads()).map;
    map.waypoints.clear();
    const std::vector<Point> points = free_points(map, 2 * kQueries);
    std::vector<Query> queries(kQueries);
    for (std::size_t i = 0; i < kQueries; ++i) queries[i] = {points[2 * i], points[2 * i + 1]};
    const auto columns = std::span(points).first(kMatrixPoints);

    const Figures fast(gpu, map, queries, columns, columns);
    const Figures slow(cpu, map, std::span(queries).first(kQueriesOnCpu),
                       columns.first(kMatrixRowsOnCpu), columns);
    same &=
        std::ranges::equal(slow.routes.lengths_m(), fast.routes.lengths_m().first(kQueriesOnCpu)) &&
        std::ranges::equal(slow.matrix, std::span(fast.matrix).first(slow.matrix.size()));
    fmt::print("| {} | {:.2f} | {:.2f} | {:.1f} | {:.1f} | {:.2f} | {:.2f} | {:.2f} | {:.4f} |\n",
               file.stem().string(), 1e6 * fast.routes_s / kQueries, 1e6 * fast.again_s / kQueries,
               1e6 * slow.routes_s / kQueriesOnCpu, 1e6 * slow.again_s / kQueriesOnCpu,
               waypoint_seconds(gpu, map, columns.first(kWaypoints)), fast.matrix_s, slow.matrix_s,
               matrix_over_plan(gpu, map, columns, fast.matrix));
    std::fflush(stdout);
  }
  fmt::print("\nThe two back ends {}.\n", same ? "agree to the bit" : "DIFFER");
  return same ? 0 : 1;
}

}  // namespace prm::bench
