#include <gtest/gtest.h>

#include <cmath>

#include "kernels/collision/plain_walk.hpp"
#include "kernels/corners/sweep.hpp"
#include "kernels/update/passing.hpp"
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

TEST(Sweep, FindsExactlyTheCellsThatTheReferenceSees) {
  for (const BitGrid& grid :
       {scenes::noise({70, 24, 1}, 0.06, 1), scenes::boxes({140, 12, 1}, 14, 5, 2)}) {
    for (const Cell from : scenes::random_cells(grid.extent(), 9, 3)) {
      if (grid.test(from)) continue;
      const int skew = from.x % 3 - 1;
      BitGrid seen(grid.extent());
      Sweep(grid.view()).scan(from, skew, [&](int y, int first, int last) {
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

TEST(Sweep, FromABoxFindsBothEndsOfEverySegmentThatReachesIt) {
  for (const BitGrid& grid :
       {scenes::noise({140, 60, 1}, 0.1, 1), scenes::boxes({140, 60, 1}, 60, 9, 2)}) {
    const Extent extent = grid.extent();
    std::vector<std::pair<Cell, Cell>> segments;
    const std::vector<Cell> cells = scenes::random_cells(extent, 1200, 4);
    const auto is_blocked = [&](Cell cell) { return grid.test(cell); };
    for (std::size_t i = 0; i < cells.size(); ++i) {
      for (const Cell b : std::span(cells).first(i)) {
        if (!plain_walk_collides(cells[i], b, is_blocked)) segments.emplace_back(cells[i], b);
      }
    }
    std::int64_t passing = 0;
    std::int64_t seen_cells = 0;
    const std::vector<Cell> middles = scenes::random_cells(extent, 40, 3);
    for (const Cell middle : middles) {
      const CellBox box = grown({middle, middle}, {middle.y % 5, middle.x % 4, 0}, extent);
      BitGrid seen(extent);
      for (const int step : {1, -1}) {
        Sweep(grid.view()).scan(box, step, [&](int y, int first, int last) {
          seen.set_run({first, y, 0}, last + 1);
        });
      }
      for (const auto& [a, b] : segments) {
        if (!meets(a, b, box)) continue;
        ASSERT_TRUE(seen.test(a) && seen.test(b)) << a << " to " << b << " by " << middle;
        ++passing;
      }
      seen_cells += seen.count();
    }
    EXPECT_GT(passing, 5000);
    EXPECT_LT(seen_cells, std::ssize(middles) * extent.cells() * 2 / 3);
  }
}

TEST(GraphSearch, FindsTheLengthsOfAPlainDijkstra) {
  int compared = 0;
  for (const BitGrid& grid :
       {scenes::boxes({40, 30, 1}, 25, 7, 1), scenes::boxes({14, 12, 4}, 8, 5, 2)}) {
    const World world(scenes::map_of(grid));
    const VisibilityGraph& graph = world.router.finder().graph();
    AStar search(graph);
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
      const Way way = search.find({{cells[i]}}, {{cells[i + 1]}}, {}, {});
      ASSERT_EQ(way.empty(), std::isinf(expected));
      if (way.empty()) continue;
      Path path{cells[i]};
      for (const std::int32_t vertex : way) path.push_back(graph.vertices()[vertex].cell);
      path.push_back(cells[i + 1]);
      EXPECT_NEAR(metric(path), expected, 1e-3);
      ++compared;
    }
  }
  EXPECT_GT(compared, 10);
}

TEST(GraphSearch, GivesTheSameWayWithLandmarksAndFromTheTable) {
  for (const Map& map : varied_maps()) {
    const World world(map);
    const PathFinder& finder = world.router.finder();
    const Landmarks landmarks = find_landmarks(finder.graph(), {});
    ThreadPool threads(2);
    finder.search().index().prepare(threads, {});
    AStar search(finder.graph());
    const std::vector<Cell> cells = scenes::random_cells(map.extent(), 600, 3);
    for (std::size_t i = 0; i < cells.size(); i += 2) {
      const Cell a = cells[i];
      const Cell b = cells[i + 1];
      if (map.occupied.test(a) || map.occupied.test(b) || !world.checker->collides(a, b)) continue;
      const Way path = search.find({{a}}, {{b}}, {}, {});
      ASSERT_EQ(search.find({{a}}, {{b}}, landmarks, {}), path);
      ASSERT_EQ(finder.search().index().table()->find({{a}}, {{b}}), path);
    }
  }
}

TEST(Routes, NoneIsMuchLongerThanTheBestByGridSteps) {
  // All corners of a 2D map; a thinned graph in 2D and in 3D; and clutter in 3D, on oblong cells
  // too.
  const std::pair<BitGrid, Point> sites[] = {{scenes::noise({60, 50, 1}, 0.25, 4), {0.5, 0.1, 0.3}},
                                             {scenes::noise({500, 400, 1}, 0.02, 1), {1, 1, 1}},
                                             {scenes::boxes({120, 90, 12}, 70, 16, 1), {1, 1, 1}},
                                             {scenes::noise({40, 40, 16}, 0.2, 1), {1, 1, 1}},
                                             {scenes::noise({60, 60, 8}, 0.1, 1), {0.5, 0.1, 0.3}}};
  for (const auto& [grid, cell_m] : sites) {
    const World world(scenes::map_of(grid, Geometry(cell_m, {})));
    const Extent extent = grid.extent();
    std::vector<Cell> cells = scenes::random_cells(extent, 120, 1);
    std::erase_if(cells, [&](Cell cell) { return world.map.occupied.test(cell); });
    const std::vector<double> by_steps = reference::by_grid_steps(grid, cell_m, cells[0]);
    int compared = 0;
    for (const Cell goal : cells) {
      if (std::isinf(by_steps[extent.index(goal)])) continue;
      const Route route = world.plan(cells[0], goal);
      ASSERT_EQ(name_of(route.status), "ok");
      EXPECT_LE(route.length_m, 1.05 * by_steps[extent.index(goal)]) << extent.nx << goal;
      ++compared;
    }
    EXPECT_GT(compared, 30);
  }
}

TEST(Routes, InClutterStayNearThoseOfTheShortestPreset) {
  const Map map = scenes::map_of(scenes::noise({100, 100, 10}, 0.1, 1));
  const World usual(map);
  const World shortest(map, {}, 1, {Effort::kShortest});
  for (const Query& query : usual.random_queries(30)) {
    if (usual.planner.blocker(query.start) != Blocker::kNone ||
        usual.planner.blocker(query.goal) != Blocker::kNone)
      continue;
    const Route route = usual.planner.plan(query);
    expect_valid(route, query, map, map.occupied);
    EXPECT_LE(route.length_m, 1.05 * shortest.planner.plan(query).length_m);
  }
}

TEST(Routes, AMapWithMoreCornersThanAnyTableIsStillComplete) {
  const World world(scenes::map_of(scenes::noise({420, 400, 1}, 0.2, 1)));
  ASSERT_GT(world.router.finder().graph().size(), RouterJob::kMostVertices);
  const std::vector<int> regions = reference::regions(world.map.occupied);
  const auto region_of = [&](Point point) {
    return regions[world.map.extent().index(*world.map.locate(point))];
  };
  const std::vector<Query> queries = world.random_queries(16);
  const Routes routes = world.planner.plan_all(queries);
  int joined = 0;
  for (std::int64_t i = 0; i < routes.size(); ++i) {
    if (region_of(queries[i].start) < 0 ||
        region_of(queries[i].start) != region_of(queries[i].goal))
      continue;
    expect_valid(routes[i], queries[i], world.map, world.map.occupied);
    ++joined;
  }
  EXPECT_GT(joined, 5);
}

TEST(Routes, StayTheSameWhileTheIndexIsBuiltInTheBackground) {
  const Map map = scenes::map_of(shelves({72, 42, 1}));
  const World world(map);
  const std::vector<Query> queries = world.random_queries(100);
  const Routes expected = World(map).planner.plan_all(queries);
  for (int after = 0, i = 0; after < 100; i = (i + 1) % 100) {
    ASSERT_EQ(world.planner.plan(queries[i]).points, expected[i].points);
    after += int{world.router.search().index().table() != nullptr};
  }
}

TEST(Routes, TheBackgroundGoesOnAfterACancelledPreparation) {
  World world(scenes::map_of(scenes::noise({90, 90, 1}, 0.1, 1)));
  RouteIndex& index = world.router.search().index();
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
  const World tight(map, {}, 3, with_memory(400'000));
  const std::vector<Query> queries = roomy.random_queries(1500);
  const Routes expected = roomy.planner.plan_all(queries);
  const Routes routes = tight.planner.plan_all(queries);
  EXPECT_NE(roomy.router.search().index().table(), nullptr);
  EXPECT_EQ(tight.router.search().index().table(), nullptr);
  for (std::int64_t i = 0; i < routes.size(); ++i) ASSERT_EQ(routes[i].points, expected[i].points);
}

TEST(SearchMemory, ASearchPastTheLimitIsRefusedAndTheNextIsAnswered) {
  BitGrid grid = scenes::noise({300, 300, 1}, 0.4, 1);
  for (const Cell cell : {Cell{0, 0, 0}, {1, 0, 0}, {299, 299, 0}}) grid.reset(cell);
  for (int x = 0; x < 300; ++x) grid.set({x, 150, 0});
  const double graph_bytes =
      World(scenes::map_of(grid)).router.finder().graph().memory().used_bytes();
  const World world(scenes::map_of(grid), {}, 1, with_memory(1.5 * graph_bytes));
  message_of(Failure::kLimit, [&] { world.plan({0, 0, 0}, {299, 299, 0}); });
  EXPECT_EQ(world.plan({0, 0, 0}, {1, 0, 0}).length_m, 1);
}

TEST(VisibilityGraph, HasTheSameEdgesWithSweepsAndWithout) {
  for (const double share : {0.002, 0.05}) {
    const BitGrid grid = scenes::noise({200, 200, 1}, share, 1);
    const World world(scenes::map_of(grid));
    const VisibilityGraph& graph = world.router.finder().graph();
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

TEST(VisibilityGraph, InClutterHoldsEveryCornerWithTheEdgesInItsReach) {
  const World world(scenes::map_of(scenes::noise({50, 40, 20}, 0.2, 1)));
  const VisibilityGraph& graph = world.router.finder().graph();
  ASSERT_GT(graph.size(), 30'000);
  ASSERT_FALSE(world.router.finder().is_thinned());
  std::vector<Edge> scratch;
  for (std::int32_t v = 0; v < graph.size(); v += graph.size() / 60) {
    const Vertex from = graph.vertices()[v];
    std::vector<std::int32_t> expected;
    for (std::int32_t to = 0; to < graph.size(); ++to) {
      const Vertex other = graph.vertices()[to];
      if (from.is_within_reach(other) && from.may_join(other) &&
          !world.checker->collides(from.cell, other.cell))
        expected.push_back(to);
    }
    EXPECT_TRUE(std::ranges::equal(graph.edges(v, scratch), expected, {}, &Edge::to));
  }
}

TEST(VisibilityGraph, GetsNoFurtherCornersWhereItsWaysAreNearlyStraight) {
  const BitGrid floor = scenes::noise({900, 900, 1}, 0.011, 1);
  BitGrid trunks({900, 900, 2});
  for (const Cell first : {Cell{}, Cell{0, 0, 1}})
    paste(floor, first, {first, {899, 899, first.z}}, trunks);
  const World open(scenes::map_of(trunks));
  const VisibilityGraph& graph = open.router.finder().graph();
  EXPECT_EQ(graph.size(), 4096);
  std::vector<Edge> scratch;
  std::size_t edges = 0;
  for (std::int32_t v = 0; v < 4096; v += 32) edges += graph.edges(v, scratch).size();
  EXPECT_LT(edges / 128, 4096 / 80);
}

TEST(VisibilityGraph, HasTheSameEdgesFromTheGpu) {
  PRM_NEED_GPU();
  World world(scenes::map_of(scenes::boxes({70, 60, 9}, 20, 8, 1)));
  const VisibilityGraph& graph = world.router.finder().graph();
  graph.find_edges_on(make_cuda_backend(false), world.threads, {});
  ASSERT_GT(graph.size(), 256);
  for (std::int32_t v = 0; v < graph.size(); ++v) {
    std::vector<Edge> found;
    ASSERT_TRUE(graph.has_kept(v));
    graph.find_edges(graph.vertices()[v], found);
    ASSERT_TRUE(
        std::ranges::equal(std::as_bytes(graph.kept_edges(v)), std::as_bytes(std::span(found))));
  }
}

TEST(GpuRoutes, AreTheCpusToTheBit) {
  PRM_NEED_GPU();
  const std::shared_ptr<Backend> gpu = make_cuda_backend(false);
  for (const Map& map : varied_maps()) {
    for (const RobotModel& model :
         {RobotModel{}, RobotModel{.robot_radius_m = 0.04, .continuous = true}}) {
      const World world(map, model, 0);
      const World on_cpu(map, model, 0);
      ASSERT_NE(world.router.search().router_on(gpu, {}), nullptr);
      const std::vector<Query> queries = world.random_queries(3000);
      const Routes routes = world.planner.plan_all(queries, 1, {}, gpu);
      const Routes expected = on_cpu.planner.plan_all(queries, 1);
      for (std::int64_t i = 0; i < routes.size(); ++i) {
        ASSERT_EQ(routes[i].points, expected[i].points) << i;
      }
      std::vector<Point> points;
      for (const Query& query : std::span(queries).first(130)) points.push_back(query.start);
      const auto targets = std::span(points).last(70);
      EXPECT_EQ(world.lengths(points, targets, gpu), on_cpu.lengths(points, targets));
    }
  }
}

TEST(GpuRoutes, OfManyTurnsAreTracedWithinTheRoomOnTheDevice) {
  PRM_NEED_GPU();
  // Two thousand turns on the way from one end to the other.
  BitGrid walls({8, 2001, 1});
  for (int y = 1; y < 2001; y += 2) walls.set_run({y % 4 == 1 ? 0 : 1, y, 0}, y % 4 == 1 ? 7 : 8);
  const World world(scenes::map_of(walls), {}, 0);
  const VisibilityGraph& graph = world.router.finder().graph();
  const CpuExecutor executor(world.planner.threads());
  ASSERT_TRUE(graph.keep_all_edges(executor));
  const NearbyVertices nearby = graph.nearby(executor).value();
  const std::shared_ptr<Backend> gpu = make_cuda_backend(false);
  const std::shared_ptr<Scene> scene = graph.scene(gpu, {});
  const double room_bytes = RouteTable::bytes_for(graph.size() + 64) + (20 << 20);
  const auto router = scene->load_router({graph, nearby, room_bytes}, {});
  ASSERT_NE(router, nullptr);
  std::vector<Cell> pairs;
  for (int i = 0; i < 20'000; ++i)
    pairs.insert(pairs.end(), {{i % 8, i % 100 * 2, 0}, {3, 2000, 0}});
  const auto before = static_cast<double>(gpu->device_memory().value_or(0));
  const Paths paths = router->find_paths(pairs, 2, {});
  // The pool keeps what was freed, in steps of some megabytes. All paths at once take 1.8 GB.
  EXPECT_LT(before - static_cast<double>(gpu->device_memory().value_or(0)), 100 << 20);
  for (std::int64_t i = 0; i < 20'000; i += 997) {
    const Path expected = world.router.finder().find(pairs[2 * i], pairs[2 * i + 1], {}).path;
    EXPECT_GT(expected.size(), 1500U);
    EXPECT_EQ(Path(paths[i].begin(), paths[i].end()), expected);
  }
}

}  // namespace
}  // namespace prm
