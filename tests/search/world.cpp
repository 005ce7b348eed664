#include "tests/search/world.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <utility>

#include "kernels/backend/collision_world.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/scenes.hpp"

namespace prm {

Map drawn_map(std::initializer_list<std::string_view> rows) {
  const Extent extent{static_cast<int>(rows.begin()->size()), static_cast<int>(rows.size()), 1};
  Map map = scenes::map_of(BitGrid(extent));
  for (const Cell cell : scenes::all_cells(extent)) {
    if (rows.begin()[cell.y][cell.x] == '#') map.occupied.set(cell);
    if (rows.begin()[cell.y][cell.x] == '?') map.unknown.set(cell);
  }
  return map;
}

World::World(Map drawn, const RobotModel& model, int thread_count, const SearchOptions& options)
    : map(std::move(drawn)),
      threads(thread_count),
      cells(std::make_shared<CollisionWorld>(map, model, make_cpu_backend(threads), threads,
                                             Monitor{})),
      checker(cells->checker(threads, {})),
      robot(make_robot(map, model, *cells, threads)),
      router(robot->grid(threads, {}),
             [this](const std::shared_ptr<Backend>& backend, const Monitor& monitor) {
               return cells->scene_of(router.grid().checker()->blocked(), backend, monitor);
             },
             options, threads, {}),
      planner(map, model, cells->blocked(), *robot, router, threads) {}

std::vector<Query> World::random_queries(int count, std::uint64_t seed) const {
  const std::vector<Cell> ends = scenes::random_cells(map.extent(), 2 * count, seed);
  std::vector<Query> queries(count);
  for (int i = 0; i < count; ++i)
    queries[i] = {map.geometry.centre(ends[i]), map.geometry.centre(ends[count + i])};
  return queries;
}

std::vector<float> World::lengths(std::span<const Point> points, std::span<const Point> targets,
                                  const Planner::Gpu& gpu) const {
  std::vector<float> all;
  const auto keep = [&](std::int64_t first_row, std::span<float> rows) {
    EXPECT_EQ(first_row * targets.size(), all.size());
    all.insert(all.end(), rows.begin(), rows.end());
  };
  planner.measure(points, targets, 0, {keep}, {}, gpu);
  return all;
}

void expect_valid(const Route& route, const Query& query, const Map& map, const BitGrid& blocked) {
  ASSERT_EQ(name_of(route.status), "ok");
  const std::vector<Point>& points = route.points;
  ASSERT_FALSE(points.empty());
  EXPECT_EQ(points.front(), query.start);
  EXPECT_EQ(points.back(), query.goal);
  const auto on_centre = [&](Point point) {
    return distance(point, map.geometry.centre(*map.locate(point))) < 1e-7;
  };
  double length_m = 0;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const auto a = map.locate(points[i - 1]);
    const auto b = map.locate(points[i]);
    ASSERT_TRUE(a && b);
    if (on_centre(points[i - 1]) && on_centre(points[i])) {
      EXPECT_FALSE(reference::collides(blocked, *a, *b)) << *a << " to " << *b;
    } else if (*a != *b) {
      EXPECT_GT(reference::distance(reference::cells_of(blocked), {1, 1, 1},
                                    map.geometry.to_cells(points[i - 1]),
                                    map.geometry.to_cells(points[i]), 1e-3),
                1e-7);
    }
    EXPECT_TRUE(i == 1 || on_centre(points[i - 1]));
    EXPECT_GT(distance(points[i - 1], points[i]), 1e-7);
    length_m += distance(points[i - 1], points[i]);
  }
  EXPECT_DOUBLE_EQ(route.length_m, length_m);
}

}  // namespace prm
