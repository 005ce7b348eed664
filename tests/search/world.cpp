#include "tests/search/world.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <utility>

#include "tests/support/reference.hpp"
#include "tests/support/scenes.hpp"

namespace prm {
namespace {

std::vector<Cell> random_nodes(const BitGrid& blocked, int count, std::uint64_t seed) {
  BitGrid taken = blocked;
  std::vector<Cell> nodes;
  for (const Cell cell : scenes::random_cells(blocked.extent(), 4 * count, seed)) {
    if (taken.test(cell) || std::ssize(nodes) == count) continue;
    taken.set(cell);
    nodes.push_back(cell);
  }
  return nodes;
}

SearchGraph pruned(const CollisionChecker& checker, std::span<const Cell> nodes, Point resolution,
                   ThreadPool& threads) {
  SearchGraphBuilder builder(nodes, resolution, threads);
  builder.add(all_free_edges(checker, nodes, resolution));
  return builder.finish();
}

}  // namespace

Map drawn_map(std::initializer_list<std::string_view> rows) {
  const Extent extent{static_cast<int>(rows.begin()->size()), static_cast<int>(rows.size()), 1};
  Map map = scenes::map_of(BitGrid(extent));
  for (const Cell cell : scenes::all_cells(extent)) {
    if (rows.begin()[cell.y][cell.x] == '#') map.occupied.set(cell);
    if (rows.begin()[cell.y][cell.x] == '?') map.unknown.set(cell);
  }
  return map;
}

Graph all_free_edges(const CollisionChecker& checker, std::span<const Cell> nodes,
                     Point resolution) {
  Graph graph;
  for (const Cell from : nodes) {
    for (std::int32_t to = 0; to < std::ssize(nodes); ++to) {
      if (nodes[to] == from || checker.collides(from, nodes[to])) continue;
      graph.indices.push_back(to);
      graph.lengths_m.push_back(Metric::of(resolution)(from, nodes[to]));
    }
    graph.indptr.push_back(std::ssize(graph.indices));
  }
  return graph;
}

World::World(Map drawn, int node_count, std::uint64_t seed, const RobotModel& robot,
             int thread_count)
    : map(std::move(drawn)),
      threads(thread_count),
      checker(std::make_shared<CollisionChecker>(blocked_cells(map, robot, threads), threads)),
      nodes(random_nodes(checker->blocked(), node_count, seed)),
      planner(map, robot, nodes, pruned(*checker, nodes, map.geometry.resolution(), threads),
              threads, {}, checker) {}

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
    EXPECT_FALSE(reference::collides(blocked, *a, *b)) << *a << " to " << *b;
    EXPECT_TRUE(*a == *b || (on_centre(points[i - 1]) && on_centre(points[i])));
    EXPECT_TRUE(i == 1 || on_centre(points[i - 1]));
    EXPECT_GT(distance(points[i - 1], points[i]), 1e-7);
    length_m += distance(points[i - 1], points[i]);
  }
  EXPECT_DOUBLE_EQ(route.length_m, length_m);
}

}  // namespace prm
