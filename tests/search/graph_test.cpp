#include <gtest/gtest.h>

#include <cmath>

#include "kernels/search/axis_steps.hpp"
#include "kernels/search/sight.hpp"
#include "tests/search/world.hpp"
#include "tests/support/gpu.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/scenes.hpp"
#include "tests/support/scratch.hpp"

namespace prm {
namespace {

/// Shelves in rows, where most routes tie with others.
BitGrid shelves(Extent extent) {
  BitGrid grid(extent);
  for (const Cell cell : scenes::all_cells(extent)) {
    if (cell.x % 7 > 1 && cell.y % 4 > 1 && cell.z < 2) grid.set(cell);
  }
  return grid;
}

std::vector<Map> varied_maps() {
  const Geometry uneven({0.5, 0.1, 0.3}, {2, -1, 0}, 0.4);
  return {scenes::map_of(shelves({72, 42, 1})),
          scenes::map_of(scenes::noise({70, 50, 1}, 0.3, 1), uneven),
          scenes::map_of(scenes::boxes({200, 150, 1}, 90, 20, 2)),
          scenes::map_of(scenes::noise({200, 200, 1}, 0.002, 1)),
          scenes::map_of(shelves({30, 22, 3})),
          scenes::map_of(scenes::boxes({70, 40, 12}, 40, 14, 3), uneven),
          scenes::map_of(BitGrid({9, 9, 1})),
          drawn_map({"..#..", "..#.."})};
}

/// Plain Dijkstra from item 0 to item 1; `weight(a, b)` is infinite where there is no edge.
template <class EdgeWeight>
double dijkstra(std::size_t count, EdgeWeight weight) {
  std::vector<double> best(count, INFINITY);
  std::vector<bool> done(count);
  best[0] = 0;
  for (std::size_t at = 0; at != 1;) {
    done[at] = true;
    std::size_t next = 1;
    for (std::size_t to = 1; to < count; ++to) {
      if (done[to]) continue;
      best[to] = std::min(best[to], best[at] + weight(at, to));
      if (best[to] < best[next]) next = to;
    }
    at = next;
  }
  return best[1];
}

TEST(Sight, FindsExactlyTheCellsThatTheReferenceSees) {
  for (const BitGrid& grid :
       {scenes::noise({70, 24, 1}, 0.06, 1), scenes::boxes({140, 12, 1}, 14, 5, 2)}) {
    for (const Cell from : scenes::random_cells(grid.extent(), 9, 3)) {
      if (grid.test(from)) continue;
      const int skew = from.x % 3 - 1;
      BitGrid seen(grid.extent());
      Sight(grid.view()).scan(from, skew, [&](int y, int first, int last) {
        for (int x = first; x <= last; ++x) {
          EXPECT_FALSE(seen.test({x, y, 0}));
          seen.set({x, y, 0});
        }
      });
      for (const Cell to : scenes::all_cells(grid.extent())) {
        const bool wanted = skew * (to.x - from.x) * (to.y - from.y) <= 0;
        ASSERT_EQ(seen.test(to), wanted && !reference::collides(grid, from, to))
            << from << " to " << to;
      }
    }
  }
}

TEST(GraphSearch, FindsTheLengthsOfAPlainDijkstra) {
  int compared = 0;
  for (const BitGrid& grid :
       {scenes::boxes({40, 30, 1}, 25, 7, 1), scenes::boxes({14, 12, 4}, 8, 5, 2)}) {
    const World world(scenes::map_of(grid));
    const VisibilityGraph& graph = world.planner.finder().graph();
    GraphSearch search(graph, false);
    const PathMetric metric{{1, 1, 1}};
    const std::vector<Cell> cells = scenes::random_cells(grid.extent(), 40, 3);
    for (std::size_t i = 0; i < cells.size(); i += 2) {
      if (!reference::collides(grid, cells[i], cells[i + 1])) continue;
      std::vector<Vertex> all{{cells[i]}, {cells[i + 1]}};
      all.insert(all.end(), graph.vertices().begin(), graph.vertices().end());
      const double expected = dijkstra(all.size(), [&](std::size_t a, std::size_t b) {
        const bool joined = all[a].is_tangent(all[b].cell) && all[b].is_tangent(all[a].cell) &&
                            !world.checker->collides(all[a].cell, all[b].cell);
        return joined ? metric(all[a].cell, all[b].cell) : INFINITY;
      });
      const Path path = search.find(cells[i], cells[i + 1], {}, {});
      ASSERT_EQ(path.empty(), std::isinf(expected));
      if (path.empty()) continue;
      EXPECT_NEAR(metric(path), expected, 1e-3);
      ++compared;
    }
  }
  EXPECT_GT(compared, 10);
}

TEST(GraphSearch, GivesTheSameWayWithLandmarksAndFromTheTable) {
  for (const Map& map : varied_maps()) {
    const World world(map);
    const PathFinder& finder = world.planner.finder();
    const Landmarks landmarks = find_landmarks(finder.graph(), {});
    ThreadPool threads(2);
    finder.index().prepare(threads, {});
    GraphSearch search(finder.graph(), false);
    const std::vector<Cell> cells = scenes::random_cells(map.extent(), 600, 3);
    for (std::size_t i = 0; i < cells.size(); i += 2) {
      const Cell a = cells[i];
      const Cell b = cells[i + 1];
      if (map.occupied.test(a) || map.occupied.test(b) || !world.checker->collides(a, b)) continue;
      const Path path = search.find(a, b, {}, {});
      ASSERT_EQ(search.find(a, b, landmarks, {}), path);
      ASSERT_EQ(finder.index().table()->find(a, b), path);
    }
  }
}

TEST(AxisSteps, AreThoseOfAPlainDijkstraIfWithinTheBound) {
  const PathMetric metric{{0.5, 0.1, 0.3}};
  int compared = 0;
  for (const BitGrid& grid :
       {scenes::noise({60, 50, 1}, 0.3, 1), scenes::noise({20, 18, 9}, 0.5, 2)}) {
    const std::vector<Cell> cells = scenes::random_cells(grid.extent(), 80, 3);
    for (std::size_t i = 0; i < cells.size(); i += 2) {
      if (grid.test(cells[i]) || grid.test(cells[i + 1])) continue;
      const double expected = reference::by_axis_steps(grid, metric.cell_m,
                                                       cells[i])[grid.extent().index(cells[i + 1])];
      const auto within = [&](double bound_m) {
        return find_axis_steps(grid.view(), metric, cells[i], cells[i + 1], bound_m,
                               *std::pmr::get_default_resource(), {});
      };
      EXPECT_TRUE(within(std::min(expected, 1e6) - 0.01).empty());
      if (std::isinf(expected)) continue;
      const Path path = within(expected + 0.01);
      EXPECT_NEAR(metric(path), expected, 1e-9);
      for (std::size_t k = 1; k < path.size(); ++k)
        EXPECT_FALSE(reference::collides(grid, path[k - 1], path[k]));
      ++compared;
    }
  }
  EXPECT_GT(compared, 15);
}

TEST(Routes, OnOblongCellsNoneIsLongerThanAxisSteps) {
  const Point cell_m{0.5, 0.1, 0.3};
  // All corners; too many of them for exact A*; and two thinned graphs.
  for (const BitGrid& grid :
       {scenes::noise({26, 24, 1}, 0.25, 4), scenes::noise({400, 400, 1}, 0.1, 1),
        scenes::noise({500, 500, 1}, 0.03, 1), scenes::noise({90, 90, 8}, 0.1, 1)}) {
    const World world(scenes::map_of(grid, Geometry(cell_m, {})));
    const Extent extent = grid.extent();
    int compared = 0;
    for (const Cell start : scenes::random_cells(extent, 4, 1)) {
      if (grid.test(start)) continue;
      const std::vector<double> by_steps = reference::by_axis_steps(grid, cell_m, start);
      for (Cell goal : scenes::random_cells(extent, 40, start.x)) {
        // Steps are hardest to beat near an axis.
        goal.y = std::min(start.y + goal.y % 8, extent.ny - 1);
        if (std::isinf(by_steps[extent.index(goal)])) continue;
        EXPECT_LE(world.plan(start, goal).length_m, by_steps[extent.index(goal)] + 1e-4)
            << extent.nx << start << goal;
        ++compared;
      }
    }
    EXPECT_GT(compared, 20);
  }
}

TEST(Routes, InClutterStayNearThoseOfTheShortestPreset) {
  const Map map = scenes::map_of(scenes::noise({200, 200, 10}, 0.1, 1));
  const World usual(map);
  const World shortest(map, {}, 1, {Effort::kShortest});
  for (const Query& query : usual.random_queries(40)) {
    EXPECT_LE(usual.planner.plan(query).length_m, 1.05 * shortest.planner.plan(query).length_m);
  }
}

TEST(Routes, AMapWithMoreCornersThanAnyTableIsStillComplete) {
  const World world(scenes::map_of(scenes::noise({420, 400, 1}, 0.2, 1)));
  ASSERT_GT(world.planner.finder().graph().size(), RouterJob::kMostVertices);
  const std::vector<Query> queries = world.random_queries(12);
  const Routes routes = world.planner.plan_all(queries);
  for (std::int64_t i = 0; i < routes.size(); ++i) {
    if (routes.status(i) != RouteStatus::kOk) continue;
    expect_valid(routes[i], queries[i], world.map, world.map.occupied);
    EXPECT_FALSE(routes[i].grid_search);
  }
}

TEST(Routes, StayTheSameWhileTheIndexIsBuiltInTheBackground) {
  const Map map = scenes::map_of(shelves({72, 42, 1}));
  const World world(map);
  const std::vector<Query> queries = world.random_queries(100);
  const Routes expected = World(map).planner.plan_all(queries);
  for (int after = 0, i = 0; after < 100; i = (i + 1) % 100) {
    ASSERT_EQ(world.planner.plan(queries[i]).points, expected[i].points);
    after += int{world.planner.finder().index().table() != nullptr};
  }
}

TEST(Routes, TheBackgroundGoesOnAfterACancelledPreparation) {
  World world(scenes::map_of(scenes::noise({90, 90, 1}, 0.1, 1)));
  RouteIndex& index = world.planner.finder().index();
  for (int i = 0; i < 10'000; ++i) index.expect_one();
  const std::atomic<bool> cancelled = true;
  try {
    index.prepare(world.threads, {&cancelled});
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): unless the background had ended.
  }
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  while (index.table() == nullptr && std::chrono::steady_clock::now() < deadline)
    index.expect_one();
  EXPECT_NE(index.table(), nullptr);
}

TEST(SearchMemory, ASmallLimitCostsTheTableAndChangesNoRoute) {
  const Map map = scenes::map_of(scenes::noise({80, 80, 1}, 0.15, 1));
  const World roomy(map);
  const World tight(map, {}, 3, {.memory_bytes = 400'000});
  const std::vector<Query> queries = roomy.random_queries(1500);
  const Routes expected = roomy.planner.plan_all(queries);
  const Routes routes = tight.planner.plan_all(queries);
  EXPECT_NE(roomy.planner.finder().index().table(), nullptr);
  EXPECT_EQ(tight.planner.finder().index().table(), nullptr);
  for (std::int64_t i = 0; i < routes.size(); ++i) ASSERT_EQ(routes[i].points, expected[i].points);
}

TEST(SearchMemory, ASearchPastTheLimitIsRefusedAndTheNextIsAnswered) {
  BitGrid grid = scenes::noise({300, 300, 1}, 0.4, 1);
  for (const Cell cell : {Cell{0, 0, 0}, {1, 0, 0}, {299, 299, 0}}) grid.reset(cell);
  for (int x = 0; x < 300; ++x) grid.set({x, 150, 0});
  const double graph_bytes =
      World(scenes::map_of(grid)).planner.finder().graph().memory().used_bytes();
  const World world(scenes::map_of(grid), {}, 1, {.memory_bytes = 1.5 * graph_bytes});
  message_of(Failure::kLimit, [&] { world.plan({0, 0, 0}, {299, 299, 0}); });
  EXPECT_EQ(world.plan({0, 0, 0}, {1, 0, 0}).length_m, 1);
}

TEST(VisibilityGraph, HasTheSameEdgesWithSweepsAndWithout) {
  for (const double share : {0.002, 0.05}) {
    const BitGrid grid = scenes::noise({200, 200, 1}, share, 1);
    const World world(scenes::map_of(grid));
    const VisibilityGraph& graph = world.planner.finder().graph();
    EXPECT_EQ(graph.sweeps(), share > 0.01);
    std::vector<Edge> scratch;
    for (std::int32_t v = 0; v < graph.size(); v += graph.size() / 8) {
      const Vertex from = graph.vertices()[v];
      std::vector<std::int32_t> expected;
      for (std::int32_t to = 0; to < graph.size(); ++to) {
        const Vertex other = graph.vertices()[to];
        if (from.may_join(other) && !world.checker->collides(from.cell, other.cell))
          expected.push_back(to);
      }
      EXPECT_TRUE(std::ranges::equal(graph.edges(v, scratch), expected, {}, &Edge::to));
    }
  }
}

TEST(VisibilityGraph, HasTheSameEdgesFromABackEnd) {
  World world(scenes::map_of(scenes::boxes({70, 60, 9}, 20, 8, 1)));
  const VisibilityGraph& graph = world.planner.finder().graph();
  graph.keep_all_edges(*make_cpu_backend(world.threads), world.threads, {});
  ASSERT_GT(graph.size(), 256);
  std::vector<Edge> found;
  for (std::int32_t v = 0; v < graph.size(); ++v) {
    ASSERT_TRUE(graph.has_kept(v));
    graph.find_edges(graph.vertices()[v], found);
    ASSERT_TRUE(
        std::ranges::equal(std::as_bytes(graph.kept_edges(v)), std::as_bytes(std::span(found))));
  }
}

TEST(GpuRoutes, AreTheCpusToTheBit) {
  PRM_NEED_GPU();
  const std::shared_ptr<Backend> gpu = make_cuda_backend(false);
  std::vector<Map> maps = varied_maps();
  maps.push_back(scenes::map_of(scenes::noise({60, 50, 30}, 0.2, 1)));
  for (const Map& map : maps) {
    const World world(map, {}, 0);
    const World on_cpu(map, {}, 0);
    ASSERT_TRUE(world.planner.finder().fits_on(gpu, {}));
    const std::vector<Query> queries = world.random_queries(3000);
    const Routes routes = world.planner.plan_all(queries, 1, {}, gpu);
    const Routes expected = on_cpu.planner.plan_all(queries, 1);
    for (std::int64_t i = 0; i < routes.size(); ++i) {
      ASSERT_EQ(routes[i].points, expected[i].points) << i;
      ASSERT_EQ(routes[i].grid_search, expected[i].grid_search);
    }
    std::vector<Point> points;
    for (const Query& query : std::span(queries).first(130)) points.push_back(query.start);
    const auto targets = std::span(points).last(70);
    EXPECT_EQ(world.lengths(points, targets, gpu), on_cpu.lengths(points, targets));
  }
}

}  // namespace
}  // namespace prm
