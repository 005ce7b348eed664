#include <cmath>
#include <thread>

#include "app/pipeline/build.hpp"
#include "io/maps/read_map.hpp"
#include "io/roadmap/roadmap_writer.hpp"
#include "tests/api/handles.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/scenes.hpp"
#include "tests/support/scratch.hpp"

namespace prm::handles {
namespace {

struct Arrays {
  std::vector<double> nodes;
  std::vector<float> distances;
  std::vector<std::uint8_t> collisions;

  explicit Arrays(const prm_roadmap* roadmap) {
    const std::int64_t n = prm_roadmap_node_count(roadmap);
    nodes.resize(n * 3);
    distances.resize(n * n);
    collisions.resize(n * n);
    expect_ok(prm_roadmap_nodes(roadmap, nodes.data()));
    expect_ok(prm_roadmap_matrices(roadmap, 0, n, distances.data(), collisions.data()));
  }

  Cell cell(int node) const {
    const auto along = [&](int axis) {
      return static_cast<int>(std::lround(nodes[node * 3 + axis] / kResolution[axis]));
    };
    return {along(0), along(1), along(2)};
  }

  friend bool operator==(const Arrays&, const Arrays&) = default;
};

/// A wall along x = 10 m, with a door at y = 5 m unless it is sealed.
BitGrid two_rooms(bool sealed) {
  BitGrid blocked({41, 41, 1});
  for (int y = 0; y < 41; ++y) {
    if (sealed || y != 20) blocked.set({20, y, 0});
  }
  return blocked;
}

TEST(ApiRoadmap, MatricesAndGraphEqualTheReference) {
  const BitGrid blocked = scenes::boxes({20, 17, 4}, 12, 4, 1);
  const auto workers = context();
  const auto grid = map(workers.get(), blocked);
  for (const int n : {1, 7, 64, 75}) {
    const auto roadmap =
        build(workers.get(), grid.get(), {{"nodes", std::to_string(n)}, {"store", "both"}});
    ASSERT_EQ(prm_roadmap_node_count(roadmap.get()), n);
    const Arrays arrays(roadmap.get());
    Graph expected;
    for (int a = 0; a < n; ++a) {
      for (int b = 0; b < n; ++b) {
        const Cell step = arrays.cell(b) - arrays.cell(a);
        const bool collides = reference::collides(blocked, arrays.cell(a), arrays.cell(b));
        ASSERT_EQ(arrays.collisions[a * n + b], collides ? 1 : 0) << a << ", " << b;
        ASSERT_FLOAT_EQ(arrays.distances[a * n + b],
                        std::hypot(step.x * 0.5, step.y * 0.25, step.z));
        if (collides || a == b) continue;
        expected.indices.push_back(b);
        expected.lengths_m.push_back(arrays.distances[a * n + b]);
      }
      expected.indptr.push_back(std::ssize(expected.indices));
    }

    ASSERT_EQ(prm_roadmap_edge_count(roadmap.get()), expected.edge_count());
    Graph graph{std::vector<std::int64_t>(n + 1),
                std::vector<std::int32_t>(expected.indices.size()),
                std::vector<float>(expected.indices.size())};
    expect_ok(prm_roadmap_graph(roadmap.get(), graph.indptr.data(), graph.indices.data(),
                                graph.lengths_m.data()));
    EXPECT_TRUE(graph == expected);

    std::vector<std::uint8_t> last_row(n);
    expect_ok(prm_roadmap_matrices(roadmap.get(), n - 1, 1, nullptr, last_row.data()));
    EXPECT_EQ(last_row, std::vector(arrays.collisions.end() - n, arrays.collisions.end()));
  }
}

TEST(ApiRoadmap, GivenNodesAreTheOnlyRowsAndKeepTheirOrder) {
  const auto workers = context();
  const auto office = make(prm_map_destroy, prm_map_load, workers.get(),
                           source_file("data/office.h5").c_str(), nullptr);
  const Arrays sampled(build(workers.get(), office.get(), {{"nodes", "5"}}).get());
  ASSERT_GT(sampled.nodes.size(), 5 * 3) << "the office has waypoints";

  std::vector<double> given;
  for (const int node : {4, 0, 2})
    given.insert(given.end(), &sampled.nodes[node * 3], &sampled.nodes[node * 3 + 3]);
  const auto roadmap = make(prm_roadmap_destroy, prm_build_with_nodes, workers.get(), office.get(),
                            nullptr, given.data(), 3);
  EXPECT_EQ(Arrays(roadmap.get()).nodes, given);
}

TEST(ApiRoadmap, SavesTheFileThatThePipelineWritesAndLoadsItBack) {
  const Scratch scratch;
  const auto office = source_file("data/office.h5");
  {
    Context workers({});
    RoadmapWriter writer(scratch / "direct.h5");
    LoadedMap file = read_map(office, {}, workers.threads());
    BuildJob job{
        .map = std::move(file.map),
        .settings = {.sampling = {.nodes = 1100}, .robot = {.open_border = false}, .steps = true},
        .provenance = file.provenance};
    build_roadmap(workers, std::move(job), writer);
  }

  const auto workers = context();
  const auto grid = make(prm_map_destroy, prm_map_load, workers.get(), office.c_str(), nullptr);
  const auto built = build(workers.get(), grid.get(), {{"nodes", "1100"}, {"steps", "true"}});
  expect_ok(prm_roadmap_save(built.get(), (scratch / "saved.h5").c_str()));
  const auto loaded =
      make(prm_roadmap_destroy, prm_roadmap_load, workers.get(), (scratch / "saved.h5").c_str());
  expect_ok(prm_roadmap_save(loaded.get(), (scratch / "again.h5").c_str()));

  EXPECT_TRUE(Arrays(loaded.get()) == Arrays(built.get()));
  EXPECT_TRUE(contents_of(scratch / "saved.h5") == contents_of(scratch / "direct.h5"));
  EXPECT_TRUE(contents_of(scratch / "again.h5") == contents_of(scratch / "direct.h5"));
}

TEST(ApiRoadmap, PlansThroughTheDoorAfterItsMapAndContextAreGone) {
  for (const char* connect : {"all", "knn:6"}) {
    auto workers = context();
    const auto roadmap = build(workers.get(), map(workers.get(), two_rooms(false)).get(),
                               {{"nodes", "30"}, {"connect", connect}});
    workers.reset();

    const auto route = plan(roadmap.get(), {2, 1, 0}, {18, 1, 0});
    ASSERT_EQ(prm_route_outcome(route.get()), PRM_ROUTE_FOUND);
    const double* points = prm_route_points(route.get());
    const std::int64_t count = prm_route_point_count(route.get());
    EXPECT_EQ(points[0], 2);
    EXPECT_EQ(points[3 * (count - 1)], 18);
    EXPECT_NEAR(prm_route_length(route.get()), 2 * std::hypot(8, 4), 0.3);
  }
}

TEST(ApiRoadmap, NoRouteIsAnAnswer) {
  const auto workers = context();
  const auto roadmap =
      build(workers.get(), map(workers.get(), two_rooms(true)).get(), {{"nodes", "30"}});
  const Position left{2, 1, 0}, wall{10, 1, 0}, right{18, 1, 0}, outside{-1, 1, 0};
  const auto outcome = [&](Position start, Position goal, double snap = 0) {
    return prm_route_outcome(plan(roadmap.get(), start, goal, snap).get());
  };
  EXPECT_EQ(outcome(left, right), PRM_ROUTE_DISCONNECTED);
  EXPECT_EQ(outcome(wall, right), PRM_ROUTE_START_BLOCKED);
  EXPECT_EQ(outcome(left, wall), PRM_ROUTE_GOAL_BLOCKED);
  EXPECT_EQ(outcome(outside, right), PRM_ROUTE_START_OUTSIDE);
  EXPECT_EQ(outcome(left, outside), PRM_ROUTE_GOAL_OUTSIDE);

  const auto none = plan(roadmap.get(), left, right);
  EXPECT_EQ(prm_route_point_count(none.get()), 0);
  EXPECT_EQ(prm_route_length(none.get()), INFINITY);

  const auto with_margin = build(workers.get(), map(workers.get(), two_rooms(true)).get(),
                                 {{"nodes", "30"}, {"robot-radius", "0.4"}});
  const Position beside_wall{9.5, 1, 0};
  EXPECT_EQ(prm_route_outcome(plan(with_margin.get(), beside_wall, left).get()),
            PRM_ROUTE_START_BLOCKED);
  EXPECT_EQ(prm_route_length(plan(with_margin.get(), beside_wall, left, 1).get()), 7);
}

TEST(ApiRoadmap, ThreadsShareContextsMapsRoadmapsAndHdf5) {
  const Scratch scratch;
  const auto workers = context();
  const auto grid = map(workers.get(), two_rooms(false));
  const auto shared = build(workers.get(), grid.get(), {{"nodes", "40"}});
  const Arrays expected(shared.get());

  std::vector<double> lengths(4);
  const auto work = [&](int number) {
    lengths[number] = prm_route_length(plan(shared.get(), {2, 1, 0}, {18, 1, 0}).get());
    const auto own = context();
    prm_context* used = number % 2 == 0 ? own.get() : workers.get();
    const auto file = scratch / (std::to_string(number) + ".h5");
    expect_ok(prm_roadmap_save(build(used, grid.get(), {{"nodes", "40"}}).get(), file.c_str()));
    EXPECT_TRUE(Arrays(make(prm_roadmap_destroy, prm_roadmap_load, used, file.c_str()).get()) ==
                expected);
  };
  std::vector<std::jthread> threads(lengths.size());
  for (int number = 0; number < std::ssize(threads); ++number)
    threads[number] = std::jthread(work, number);
  threads.clear();
  EXPECT_LT(lengths[0], 20);
  EXPECT_EQ(lengths, std::vector(4, lengths[0]));
}

}  // namespace
}  // namespace prm::handles
