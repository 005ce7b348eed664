// Routes on the roadmap, held against a plain Dijkstra on its stored edges.

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "app/pipeline/build.hpp"
#include "config/settings/options.hpp"
#include "kernels/planning/route_shaper.hpp"
#include "kernels/search/graph_search.hpp"
#include "tests/search/world.hpp"
#include "tests/support/gpu.hpp"
#include "tests/support/scenes.hpp"

namespace prm {
namespace {

using Options = std::vector<OptionValue>;
using Costs = std::vector<std::vector<double>>;

const Context& on_cpu() {
  static const Context context({BackendChoice::kCpu, 2});
  return context;
}

Roadmap built(const Map& map, const Options& options) {
  return build_roadmap(on_cpu(), {.map = map, .settings = make_settings(options).build})
      .roadmap.planning_on(On::kRoadmap);
}

Map cluttered(Extent extent) {
  return scenes::map_of(scenes::boxes(extent, 30, 9, 4),
                        Geometry({0.5, 0.4, 0.3}, {3, -2, 0}, 0.3));
}

/// The same nodes and edges, of which a third run one way and some are slow or have a penalty.
Roadmap with_directions_and_costs(const Roadmap& roadmap) {
  const auto data = std::make_shared<RoadmapData>(roadmap.data());
  const Graph& old = roadmap->graph;
  Graph graph{.is_directed = true};
  std::mt19937 random(1);
  for (std::int32_t node = 0; node < old.node_count(); ++node) {
    for (std::int64_t entry = old.indptr[node]; entry < old.indptr[node + 1]; ++entry) {
      if (random() % 6 == 0) continue;
      graph.indices.push_back(old.indices[entry]);
      graph.lengths_m.push_back(old.lengths_m[entry]);
      graph.speed_limits.push_back(random() % 3 == 0 ? static_cast<float>(10 + random() % 90) : 0);
      graph.penalties.push_back(random() % 5 == 0 ? 2.5F : 0);
    }
    graph.indptr.push_back(std::ssize(graph.indices));
  }
  data->graph = graph;
  data->rules.connect = {Connect::Kind::kGiven};
  return Roadmap(on_cpu(), {data}).planning_on(On::kRoadmap);
}

std::vector<Roadmap> varied_roadmaps() {
  const Map flat = cluttered({70, 50, 1});
  const Roadmap nearest = built(flat, {{"nodes", "150"}, {"connect", "knn:5"}});
  return {
      built(flat, {{"nodes", "150"}}),
      built(flat, {{"nodes", "150"}, {"robot-radius", "0.3"}, {"continuous", "true"}}),
      built(
          cluttered({40, 30, 8}),
          {{"nodes", "120"}, {"store", "graph"}, {"robot-radius", "0.2"}, {"continuous", "false"}}),
      built(flat, {{"nodes", "150"}, {"connect", "radius:4"}}),
      built(flat, {{"preset", "lanes"}, {"robot-radius", "0.3"}}),
      nearest,
      with_directions_and_costs(nearest)};
}

Costs edge_costs(const Roadmap& roadmap) {
  const auto count = static_cast<std::int32_t>(roadmap->nodes.size());
  Costs costs(count, std::vector<double>(count, INFINITY));
  const Graph& graph = roadmap->graph;
  for (std::int32_t node = 0; node < graph.node_count(); ++node) {
    for (std::int64_t entry = graph.indptr[node]; entry < graph.indptr[node + 1]; ++entry)
      costs[node][graph.indices[entry]] = graph.cost(entry);
  }
  if (roadmap->contents.graph) return costs;
  roadmap.stream({.collisions = true, .distances = true}, [&](const RowBlock& block) {
    for (std::int64_t i = 0; i < block.entries(); ++i) {
      if (block.collisions[i] == 0)
        costs[block.first_row + i / count][i % count] = block.distances[i];
    }
  });
  return costs;
}

std::vector<double> cheapest_from(const Costs& costs, std::size_t from) {
  std::vector<double> best(costs.size(), INFINITY);
  std::vector<bool> done(costs.size());
  best[from] = 0;
  for (std::size_t at = from; !done[at];) {
    done[at] = true;
    const std::size_t here = at;
    for (std::size_t to = 0; to < costs.size(); ++to) {
      best[to] = std::min(best[to], best[here] + costs[here][to]);
      if (!done[to] && (done[at] || best[to] < best[at])) at = to;
    }
  }
  return best;
}

/// Anywhere in the map, so some are blocked. Every fourth is a node.
std::vector<Point> scattered(const Roadmap& roadmap, int count) {
  std::vector<Point> points;
  for (const Cell c : scenes::random_cells(roadmap->map.extent(), count, 9)) {
    const double off =
        points.size() % 4 == 1 ? 0.5 : 0.1 + 0.08 * static_cast<double>(points.size() % 11);
    points.push_back(points.size() % 4 == 0
                         ? roadmap->position(points.size() % roadmap->nodes.size())
                         : roadmap->map.geometry.to_world({c.x + off, c.y + 1 - off, c.z + 0.5}));
  }
  return points;
}

std::vector<Query> all_pairs_of(std::span<const Point> points) {
  std::vector<Query> queries;
  for (const Point start : points) {
    for (const Point goal : points) queries.push_back({start, goal});
  }
  return queries;
}

std::vector<float> matrix_of(const Roadmap& roadmap, std::span<const Point> points) {
  std::vector<float> costs(points.size() * points.size());
  roadmap.measure(points, points, 0, costs.data());
  return costs;
}

TEST(OnRoadmap, BetweenNodesTakesTheCheapestStoredEdges) {
  for (const Roadmap& roadmap : varied_roadmaps()) {
    const Costs costs = edge_costs(roadmap);
    int found = 0;
    for (std::size_t from = 0; from < costs.size(); from += 17) {
      const std::vector<double> best = cheapest_from(costs, from);
      for (std::size_t to = 0; to < costs.size(); to += 3) {
        const Route route = roadmap.plan({roadmap->position(from), roadmap->position(to)});
        ASSERT_EQ(route.status == RouteStatus::kOk, std::isfinite(best[to]));
        if (route.status != RouteStatus::kOk) continue;
        EXPECT_NEAR(route.cost.value(), best[to], 1e-5 * best[to]);
        ASSERT_EQ(route.points.size(), route.nodes.size());
        double along = 0;
        for (std::size_t k = 1; k < route.nodes.size(); ++k) {
          EXPECT_EQ(route.points[k], roadmap->position(route.nodes[k]));
          along += costs[route.nodes[k - 1]][route.nodes[k]];
        }
        EXPECT_NEAR(along, best[to], 1e-5 * best[to]);
        ++found;
      }
    }
    EXPECT_GT(found, 10);
  }
}

TEST(OnRoadmap, AnswersTheSameAloneInBulkAndInAMatrix) {
  for (const Roadmap& roadmap : varied_roadmaps()) {
    const std::vector<Point> points = scattered(roadmap, 24);
    const std::vector<Query> queries = all_pairs_of(points);
    // The first few find no index, and later ones the landmarks or the table.
    std::vector<Route> alone;
    alone.reserve(queries.size());
    for (const Query& query : queries) alone.push_back(roadmap.plan(query));
    roadmap.prepare();
    ASSERT_NE(roadmap.planner().router().search().index().table(), nullptr);
    const Routes routes = roadmap.plan_all(queries);
    const std::vector<float> costs = matrix_of(roadmap, points);
    int found = 0;
    for (std::size_t i = 0; i < queries.size(); ++i) {
      const Route route = routes[i];
      ASSERT_EQ(route.points, alone[i].points) << i;
      ASSERT_EQ(route.nodes, alone[i].nodes);
      ASSERT_EQ(std::isfinite(costs[i]), route.status == RouteStatus::kOk) << i;
      const RouteStatus on_map = roadmap.planning_on(On::kMap).plan(queries[i]).status;
      if (route.status != RouteStatus::kOk) {
        EXPECT_EQ(route.status, on_map == RouteStatus::kOk ? RouteStatus::kNoRoadmapRoute : on_map);
        continue;
      }
      EXPECT_NEAR(costs[i], route.cost.value(), 1e-4 * *route.cost) << i;
      EXPECT_TRUE(route.points.front() == queries[i].start &&
                  route.points.back() == queries[i].goal);
      EXPECT_EQ(roadmap.shaper().space().check(route.points).fault, PathCheck::Fault::kNone);
      ++found;
    }
    EXPECT_GT(found, 100);
  }
}

TEST(OnRoadmap, AnEndJoinsAsOneMoreNodeWould) {
  const Map map = cluttered({70, 50, 1});
  for (const char* rule : {"all", "knn:4", "radius:5"}) {
    const Options options{{"nodes", "80"}, {"connect", rule}, {"store", "graph"}};
    const Roadmap roadmap = built(map, options);
    int joined = 0;
    for (const Cell cell : scenes::random_cells(map.extent(), 20, 5)) {
      if (map.occupied.test(cell) || std::ranges::count(roadmap->nodes, cell) > 0) continue;
      NodeList more;
      for (std::size_t node = 0; node < roadmap->nodes.size(); ++node)
        more.points.push_back(roadmap->position(node));
      more.points.push_back(map.geometry.centre(cell));
      const Roadmap larger =
          build_roadmap(on_cpu(),
                        {.map = map, .nodes = more, .settings = make_settings(options).build})
              .roadmap;
      Costs costs = edge_costs(roadmap);
      for (auto& row : costs) row.push_back(INFINITY);
      costs.push_back(edge_costs(larger).back());
      const std::vector<double> best = cheapest_from(costs, roadmap->nodes.size());
      for (std::size_t to = 0; to < roadmap->nodes.size(); to += 4) {
        const double cost =
            roadmap.plan({more.points.back(), roadmap->position(to)}).cost.value_or(INFINITY);
        ASSERT_TRUE(cost == best[to] || std::abs(cost - best[to]) < 1e-5 * cost)
            << rule << cell << to;
        joined += int{std::isfinite(cost)};
      }
    }
    EXPECT_GT(joined, 50);
  }
}

/// A square of 8 m whose edges run anticlockwise. The first is at half speed, with a penalty of 4.
Roadmap one_way_ring() {
  const auto data = std::make_shared<RoadmapData>();
  data->map = scenes::map_of(BitGrid({11, 11, 1}));
  data->contents = {.matrices = false, .graph = true};
  data->rules = {{Connect::Kind::kGiven}, On::kRoadmap};
  data->nodes = {{1, 1, 0}, {9, 1, 0}, {9, 9, 0}, {1, 9, 0}};
  data->graph = {{0, 1, 2, 3, 4}, {1, 2, 3, 0}, {8, 8, 8, 8}, {50, 0, 0, 0}, {4, 0, 0, 0}, true};
  return {on_cpu(), {data}};
}

TEST(OnRoadmap, AnEndJoinsADrawnEdgeWhereItIsNearestAndGoesOnInItsDirection) {
  const Roadmap ring = one_way_ring();
  const Route ahead = ring.plan({{3, 2, 0}, {7, 1, 0}});
  EXPECT_EQ(ahead.points, (std::vector<Point>{{3, 2, 0}, {3, 1, 0}, {7, 1, 0}}));
  EXPECT_EQ(ahead.cost, 1 + 2 * 4 + 4.0 / 2);
  EXPECT_EQ(ahead.speed_limits, (std::vector<float>{0, 50}));
  EXPECT_TRUE(ahead.nodes.empty());

  const Route behind = ring.plan({{7, 1, 0}, {3, 2, 0}});
  EXPECT_EQ(behind.nodes, (std::vector{1, 2, 3, 0}));
  EXPECT_EQ(behind.length_m, 2 + 24 + 2 + 1);
  EXPECT_EQ(behind.cost, behind.length_m + 4 + 4.0 / 2);
}

TEST(OnRoadmap, ATourFollowsOneWayEdgesAndLeavesOutADeadEnd) {
  const std::vector<Point> stops{{5, 1, 0}, {1, 5, 0}, {5, 9, 0}, {9, 5, 0}};
  const Tour round = one_way_ring().tour(stops, {.closed = true});
  EXPECT_EQ(round.order, (std::vector{0, 3, 2, 1}));
  EXPECT_EQ(round.route.length_m, 32);
  EXPECT_EQ(round.route.cost, 32 + 8 + 4);
  EXPECT_EQ(round.route.nodes, (std::vector{1, 2, 3, 0}));

  const auto cut = std::make_shared<RoadmapData>(one_way_ring().data());
  cut->graph = {{0, 1, 3, 3, 3}, {1, 0, 2}, {8, 8, 8}, {}, {}, true};
  std::string warning;
  const Tour short_of_it =
      Roadmap(on_cpu(), {cut})
          .tour({{stops[0], {9, 9, 0}, {9, 1, 0}}}, {}, 0,
                {.on_warning = [&](std::string_view text) { warning = text; }});
  EXPECT_EQ(short_of_it.order, (std::vector{0, 2}));
  EXPECT_NE(warning.find("no route back to waypoint 1"), std::string::npos) << warning;
}

TEST(OnRoadmap, AWayThousandsOfTimesAsDearAsTheMapIsLongIsFound) {
  const auto data = std::make_shared<RoadmapData>(one_way_ring().data());
  data->graph.speed_limits = {0.01F, 0.01F, 0.01F, 0.01F};
  EXPECT_EQ(Roadmap(on_cpu(), {data}).plan({{2, 1, 0}, {1, 2, 0}}).length_m, 30);
}

TEST(GpuRoadmap, GivesTheCpusRoutesAndCostsToTheBit) {
  PRM_NEED_GPU();
  const Context gpu({BackendChoice::kCuda});
  for (const Roadmap& roadmap : varied_roadmaps()) {
    const Roadmap fast = roadmap.on(gpu).planning_on(On::kRoadmap);
    const std::vector<Point> points = scattered(roadmap, 70);
    const std::vector<Query> queries = all_pairs_of(points);
    const Routes routes = fast.plan_all(queries);
    ASSERT_TRUE(fast.planner().router().search().index().has_router());
    const Routes expected = roadmap.plan_all(queries);
    for (std::int64_t i = 0; i < routes.size(); ++i) {
      ASSERT_EQ(routes[i].points, expected[i].points) << i;
      ASSERT_EQ(routes.status(i), expected.status(i));
    }
    EXPECT_EQ(matrix_of(fast, points), matrix_of(roadmap, points));
  }
}

}  // namespace
}  // namespace prm
