#include "app/pipeline/update.hpp"

#include <random>
#include <set>

#include "app/pipeline/verify.hpp"
#include "config/settings/options.hpp"
#include "kernels/backend/collision_world.hpp"
#include "kernels/collision/collision_checker.hpp"
#include "kernels/collision/plain_walk.hpp"
#include "kernels/corners/path_finder.hpp"
#include "kernels/update/map_change.hpp"
#include "tests/pipeline/jobs.hpp"
#include "tests/support/gpu.hpp"
#include "tests/support/scenes.hpp"

namespace prm {
namespace {

const VisibilityGraph& corners_of(const Roadmap& roadmap) {
  return dynamic_cast<const VisibilityGraph&>(
      roadmap.planning_on(On::kMap).planner().router().search().graph());
}

using Pairs = std::set<std::pair<int, int>>;

Context cpu(int threads = 2) {
  RuntimeSettings runtime;
  runtime.backend = BackendChoice::kCpu;
  runtime.threads = threads;
  return Context(runtime);
}

Kept contents_of(const Roadmap& roadmap) {
  Kept kept;
  kept.begin(roadmap.data());
  if (roadmap->contents.matrices)
    roadmap.stream({true, true}, [&](const RowBlock& block) { kept.rows(block); });
  kept.finish(roadmap.data());
  return kept;
}

Pairs edges_of(const Roadmap& roadmap) {
  const std::vector<std::uint8_t> collisions = contents_of(roadmap).collisions;
  const auto count = static_cast<int>(roadmap->nodes.size());
  Pairs edges;
  for (int a = 0; a < count; ++a) {
    for (int b = a + 1; b < count; ++b) {
      if (roadmap->contents.graph ? std::ranges::binary_search(roadmap->graph.neighbours(a), b)
                                  : collisions[a * count + b] == 0) {
        edges.emplace(a, b);
      }
    }
  }
  return edges;
}

struct Site {
  const char* name;
  Extent extent;
  std::vector<OptionValue> options;
  bool has_zone = false;
};

void PrintTo(const Site& site, std::ostream* out) {
  *out << site.name;
}

BuildJob job_for(const Site& site) {
  BuildJob job{scenes::map_of(scenes::boxes(site.extent, 25, 9, 1),
                              Geometry({0.5, 0.4, 0.6}, {-3, 2, 0}, site.has_zone ? 0.4 : 0))};
  job.settings = make_settings(site.options).build;
  job.settings.sampling.nodes = 70;
  if (site.has_zone) job.map.keep_out = scenes::boxes(site.extent, 3, 9, 2);
  for (const Cell cell : scenes::random_cells(site.extent, 5, 3)) {
    job.map.waypoints.push_back({job.map.geometry.centre(cell)});
  }
  return job;
}

MapChange random_change(const Map& first, std::mt19937_64& random) {
  const auto cell = [&] { return first.extent().cell(random() % first.extent().cells()); };
  const auto box = [&] {
    const Point at = first.geometry.centre(cell());
    const auto side = [&] { return 0.1 * static_cast<double>(random() % 50); };
    return WorldBox{at, {at.x + side(), at.y - side(), at.z + side()}};
  };
  MapChange change;
  const std::uint64_t kind = random() % 12;
  if (kind == 0) change.map = std::make_shared<Map>(first);
  if (kind == 1) {
    const Extent extent{70, 9, 2};
    change.patches.push_back(
        {scenes::map_of(scenes::boxes(extent, 4, 4, random())), cell() - Cell{30, 4, 0}});
  }
  if (kind == 2) {
    for (const Cell dot : scenes::random_cells(first.extent(), 40, random()))
      change.block.push_back({first.geometry.centre(dot), first.geometry.centre(dot)});
  }
  if (kind > 2 && kind < 9) change.block = {box()};
  if (kind > 6) change.free = {box(), box()};
  if (kind % 3 == 2) change.restore = {box(), box()};
  return change;
}

/// With the nodes that are not disabled.
Roadmap fresh_build(const Roadmap& updated, BuildJob job, const Context& context) {
  job.map = updated->map;
  job.map.waypoints.clear();
  job.settings.connect = {};
  job.settings.store = Store::kMatrices;
  job.nodes.emplace();
  for (std::size_t node = 0; node < updated->nodes.size(); ++node) {
    if (!updated->is_disabled(node))
      job.nodes->points.push_back(job.map.geometry.centre(updated->nodes[node]));
  }
  return build_roadmap(context, std::move(job)).roadmap;
}

/// Numbered as in the updated roadmap.
Pairs free_pairs(const Roadmap& fresh, const Roadmap& updated) {
  std::vector<int> numbers;
  for (int node = 0; node < std::ssize(updated->nodes); ++node) {
    if (!updated->is_disabled(node)) numbers.push_back(node);
  }
  Pairs pairs;
  for (const auto& [a, b] : edges_of(fresh)) pairs.emplace(numbers[a], numbers[b]);
  return pairs;
}

/// The pairs that the roadmap's rule would join if nothing were in the way.
Pairs candidates_of(const Roadmap& built, BuildJob job) {
  if (job.settings.connect.kind == Connect::Kind::kLanes) return edges_of(built);
  job.map = scenes::map_of(BitGrid(job.map.extent()), job.map.geometry);
  job.nodes.emplace();
  for (const Cell node : built->nodes) job.nodes->points.push_back(job.map.geometry.centre(node));
  return edges_of(build_roadmap(built.context(), std::move(job)).roadmap);
}

void expect_same_answers(const Roadmap& updated, const Roadmap& fresh, const Roadmap& before,
                         std::uint64_t seed) {
  const Geometry& geometry = updated->map.geometry;
  const std::vector<Cell> cells = scenes::random_cells(updated->map.extent(), 24, seed);
  const BitGrid& blocked = fresh.world().blocked();
  const auto collides = [&](std::span<const Point> route) {
    return std::ranges::adjacent_find(route, [&](Point a, Point b) {
             return plain_walk_collides(*fresh->map.locate(a), *fresh->map.locate(b),
                                        [&](Cell cell) { return blocked.test(cell); });
           }) != route.end();
  };
  for (std::size_t i = 0; i < cells.size(); i += 2) {
    const Query query{geometry.centre(cells[i]), geometry.centre(cells[i + 1])};
    const Route route = updated.plan(query);
    ASSERT_EQ(route.status, fresh.plan(query).status);
    ASSERT_EQ(route.points, fresh.plan(query).points);
    ASSERT_EQ(is_still_free(route.points, fresh), route.status == RouteStatus::kOk);
    if (updated->robot.continuous) continue;
    ASSERT_FALSE(collides(route.points));
    const std::vector<Point> old = before.plan(query).points;
    ASSERT_EQ(is_still_free(old, updated), !old.empty() && !collides(old));
  }
}

class Updates : public testing::TestWithParam<Site> {
 protected:
  void hold_against_fresh_builds(const Context& builds_on, int steps) {
    const BuildJob job = job_for(GetParam());
    Roadmap roadmap = build_roadmap(builds_on, job).roadmap;
    Pairs candidates = candidates_of(roadmap, job);
    std::mt19937_64 random(7);
    std::size_t closed = 0;
    std::size_t opened = 0;
    for (int step = 0; step < steps; ++step) {
      SCOPED_TRACE(step);
      const Update update = roadmap.update(random_change(job.map, random));
      const Roadmap& after = update.roadmap;
      const Roadmap fresh = fresh_build(after, job, builds_on);
      ASSERT_EQ(std::ranges::mismatch(roadmap->nodes, after->nodes).in1, roadmap->nodes.end());
      if (after->nodes != roadmap->nodes) candidates = candidates_of(after, job);
      ASSERT_TRUE(after->map.keep_out == job.map.keep_out);
      ASSERT_TRUE(after.world().blocked() == fresh.world().blocked());
      ASSERT_TRUE(corners_of(after).checker().blocked() == corners_of(fresh).checker().blocked());
      ASSERT_TRUE(std::ranges::equal(corners_of(after).vertices(), corners_of(fresh).vertices()));
      Pairs expected = free_pairs(fresh, after);
      std::erase_if(expected, [&](auto pair) { return !candidates.contains(pair); });
      ASSERT_EQ(edges_of(after), expected);
      ASSERT_EQ(after->edge_count, std::ssize(expected));
      if (!after->contents.graph) {
        ASSERT_EQ(after->component_count,
                  fresh->component_count + std::ranges::count(after->disabled, 1));
      }

      Pairs told = edges_of(roadmap);
      for (const auto [a, b] : update.closed_edges) ASSERT_EQ(told.erase({a, b}), 1U);
      for (const auto [a, b] : update.opened_edges) ASSERT_TRUE(told.emplace(a, b).second);
      ASSERT_EQ(told, expected);
      closed += update.closed_edges.size();
      opened += update.opened_edges.size();

      RoadmapVerifier verifier(builds_on.threads());
      contents_of(after).replay(verifier);
      ASSERT_NO_FATAL_FAILURE(expect_same_answers(after.planning_on(On::kMap),
                                                  fresh.planning_on(On::kMap),
                                                  roadmap.planning_on(On::kMap), random()));
      roadmap = after;
    }
    EXPECT_GT(closed, 0U);
    EXPECT_GT(opened, 0U);
  }
};

TEST_P(Updates, GiveWhatAFreshBuildGives) {
  hold_against_fresh_builds(cpu(), 40);
}

TEST_P(Updates, GiveWhatAFreshBuildOnTheGpuGives) {
  PRM_NEED_GPU();
  RuntimeSettings runtime;
  runtime.backend = BackendChoice::kCuda;
  hold_against_fresh_builds(Context(runtime), 20);
}

INSTANTIATE_TEST_SUITE_P(
    Sites, Updates,
    testing::Values(
        Site{"Point", {150, 70, 1}},
        Site{"Disc", {150, 70, 1}, {{"robot-radius", "0.8"}, {"store", "both"}}, true},
        Site{"Nearest", {150, 70, 1}, {{"robot-radius", "0.5"}, {"connect", "knn:6"}}},
        Site{"Lanes", {150, 70, 1}, {{"robot-radius", "0.5"}, {"connect", "lanes"}}, true},
        Site{"Ball", {140, 60, 9}, {{"robot-radius", "0.5"}, {"altitude", "1,4"}}, true},
        Site{"Flat",
             {140, 60, 9},
             {{"robot-radius", "1"}, {"vertical-radius", "0"}, {"store", "graph"}}},
        Site{"TrueDisc", {90, 50, 1}, {{"robot-radius", "0.7"}, {"continuous", "true"}}, true},
        Site{"TruePoint", {90, 50, 1}, {{"continuous", "true"}}},
        Site{"TrueBall", {60, 40, 6}, {{"robot-radius", "0.7"}, {"continuous", "true"}}}),
    testing::PrintToStringParamName());

TEST(Update, KeepsTheSegmentTestExactOverManyRepairs) {
  const BuildJob job = job_for({"", {300, 200, 12}, {{"robot-radius", "0.5"}}});
  Roadmap roadmap = build_roadmap(cpu(), job).roadmap;
  std::mt19937_64 random(1);
  for (int step = 0; step < 300; ++step) {
    MapChange change = random_change(job.map, random);
    if (change.map || change.block.size() > 1) continue;
    roadmap = roadmap.update(change, {}, Roadmap::KeepNodes::kNo).roadmap;
    const auto checker = roadmap.world().checker(roadmap.context().threads(), {});
    const auto is_blocked = [&](Cell cell) { return checker->blocked().test(cell); };
    const std::vector<Cell> cells = scenes::random_cells(job.map.extent(), 600, step);
    for (std::size_t i = 1; i < cells.size(); ++i) {
      ASSERT_EQ(checker->collides(cells[i - 1], cells[i]),
                plain_walk_collides(cells[i - 1], cells[i], is_blocked));
    }
  }
}

TEST(Update, CarriesOverTheEdgesThatThePlannerWouldFind) {
  for (const auto& [extent, continuous] :
       {std::pair{Extent{150, 70, 1}, "false"}, {{150, 70, 1}, "true"}, {{140, 60, 9}, "false"}}) {
    const BuildJob job =
        job_for({"", extent, {{"robot-radius", "0.5"}, {"continuous", continuous}}});
    Roadmap roadmap = build_roadmap(cpu(), job).roadmap;
    std::mt19937_64 random(3);
    std::int64_t carried = 0;
    for (int step = 0; step < 12; ++step) {
      corners_of(roadmap).keep_all_edges(CpuExecutor(roadmap.context().threads()));
      roadmap = roadmap.update(random_change(job.map, random), {}, Roadmap::KeepNodes::kNo).roadmap;
      const VisibilityGraph& graph = corners_of(roadmap);
      for (std::int32_t v = 0; v < graph.size(); ++v) {
        if (!graph.has_kept(v)) continue;
        std::vector<Edge> found;
        graph.find_edges(graph.vertices()[v], found);
        ASSERT_TRUE(std::ranges::equal(std::as_bytes(graph.kept_edges(v)),
                                       std::as_bytes(std::span(found))));
        ++carried;
      }
    }
    EXPECT_GT(carried, 2 * corners_of(roadmap).size());
  }
}

TEST(Update, GivesTheSameRoutesWhateverWasAskedBetween) {
  BuildJob job = job_for({"", {200, 120, 9}, {{"robot-radius", "0.5"}}});
  job.map.waypoints.clear();
  Roadmap idle = build_roadmap(cpu(1), job).roadmap;
  Roadmap busy = build_roadmap(cpu(3), job).roadmap;
  const std::vector<Cell> cells = scenes::random_cells(job.map.extent(), 60, 5);
  const auto routes_on = [&](const Roadmap& roadmap) {
    std::vector<std::vector<Point>> routes;
    for (std::size_t i = 1; i < cells.size(); ++i) {
      const Geometry& geometry = job.map.geometry;
      routes.push_back(
          roadmap.plan({geometry.centre(cells[i - 1]), geometry.centre(cells[i])}).points);
    }
    return routes;
  };
  std::mt19937_64 random(2);
  for (int step = 1; step <= 30; ++step) {
    const MapChange change = random_change(job.map, random);
    const auto routes = routes_on(busy);
    const Roadmap earlier = std::exchange(busy, busy.update(change).roadmap);
    idle = idle.update(change).roadmap;
    ASSERT_EQ(routes_on(earlier), routes);
    if (step % 5 == 0) {
      ASSERT_EQ(routes_on(busy), routes_on(idle));
    }
  }
}

TEST(Update, ShapesRoutesLikeItsSavedFileHoweverSeldomItIsAsked) {
  for (const char* continuous : {"false", "true"}) {
    const BuildJob job =
        job_for({"", {150, 70, 1}, {{"robot-radius", "0.5"}, {"continuous", continuous}}});
    Roadmap roadmap = build_roadmap(cpu(), job).roadmap;
    std::mt19937_64 random(4);
    int shaped = 0;
    for (int step = 0; step < 30; ++step) {
      roadmap = roadmap.update(random_change(job.map, random), {}, Roadmap::KeepNodes::kNo).roadmap;
      if (random() % 3 == 0) continue;
      const std::vector<Cell> ends = scenes::random_cells(job.map.extent(), 2, step);
      Route route =
          roadmap.plan({job.map.geometry.centre(ends[0]), job.map.geometry.centre(ends[1])});
      Route loaded = route;
      roadmap.shape({&route, 1}, {.clearance_m = 1.5});
      roadmap.on(roadmap.context()).shape({&loaded, 1}, {.clearance_m = 1.5});
      ASSERT_EQ(route.points, loaded.points) << step;
      shaped += int{route.points.size() > 2};
    }
    EXPECT_GT(shaped, 5);
  }
}

TEST(Update, ThatIsCancelledThrows) {
  const BuildJob job = job_for({"", {150, 70, 1}});
  const Roadmap roadmap = build_roadmap(cpu(), job).roadmap;
  const std::atomic<bool> cancel = true;
  EXPECT_ANY_THROW(roadmap.update({.block = {{{0, 5, 0}, {9, 9, 1}}}}, {&cancel}));
  EXPECT_TRUE(roadmap->map == job.map);
}

TEST(MapChange, ABoxStandsForTheCellsWhoseInsideItOverlaps) {
  const auto cells_of = [](WorldBox box, double yaw = 0) {
    Map map = scenes::map_of(BitGrid({10, 10, 3}), Geometry({0.1, 0.1, 0.1}, {}, yaw));
    if (box.overlaps(map)) MapChange{.block = {box}}.apply_to(map, {});
    return map.occupied.count();
  };
  EXPECT_EQ(cells_of({{0.3, 0.7, 0.1}, {0.6, 0.6, 0.2}}), 3);
  EXPECT_EQ(cells_of({{0.29, 0.6, -HUGE_VAL}, {0.61, 0.7, HUGE_VAL}}), 15);
  EXPECT_EQ(cells_of({{0.35, 0.35, 0.05}, {0.35, 0.35, 0.05}}), 1);
  EXPECT_EQ(cells_of({{0.3, 0, 0}, {0.3, 1, 1}}), 30);
  EXPECT_EQ(cells_of({{0, 0, 0.1}, {1, 1, 0.1}}), 100);
  EXPECT_EQ(cells_of({{-1e300, -1e300, 0}, {1e300, 1e300, 1e300}}), 300);
  EXPECT_EQ(cells_of({{1, 0, 0}, {2, 1, 1}}), 0);
  EXPECT_EQ(cells_of({{0.2, -2, 0}, {0.4, -1, 1}}), 0);
  // The world's y axis is the diagonal of this map, and a wall along it leaves no gap at the
  // corners.
  EXPECT_EQ(cells_of({{0, -1, 0}, {0, 2, 0.1}}, std::atan(1)), 19);
}

}  // namespace
}  // namespace prm
