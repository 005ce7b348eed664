#include <algorithm>

#include "app/pipeline/verify.hpp"
#include "kernels/collision/tiles.hpp"
#include "tests/pipeline/jobs.hpp"
#include "tests/support/gpu.hpp"
#include "tests/support/scenes.hpp"
#include "tests/support/scratch.hpp"

namespace prm {
namespace {

std::vector<BuildJob> varied_jobs() {
  std::vector<BuildJob> jobs(3, small_job());
  jobs[1].settings.store = Store::kBoth;
  jobs[1].settings.robot.robot_radius_m = 0.2;
  jobs[2].settings.connect = {Connect::Kind::kNearest, 6};
  return jobs;
}

TEST(Build, ThreadsAndTheMemoryLimitChangeNoBit) {
  for (const BuildJob& job : varied_jobs()) {
    EXPECT_TRUE(build_on({BackendChoice::kCpu, 1}, job)
                    .same_datasets(build_on({BackendChoice::kCpu, 5, 8 << 20}, job)));
  }
}

TEST(Build, TheGpuGivesTheCpusBitsWithAndWithoutMappedMemory) {
  PRM_NEED_GPU()
  for (BuildJob job : varied_jobs()) {
    const Kept expected = build_on_cpu(job);
    job.verify = true;
    EXPECT_TRUE(build_on({BackendChoice::kCuda}, job).same_datasets(expected));
    EXPECT_TRUE(build_on({BackendChoice::kCuda, 0, 16 << 20, true}, job).same_datasets(expected));
  }
}

TEST(Build, TheGpuGivesTheCpusBitsWhereItShades) {
  PRM_NEED_GPU()
  BuildJob job = small_job();
  job.settings.sampling.nodes = kFewestNodesToShade;
  job.settings.robot.robot_radius_m = 0.2;
  for (const bool continuous : {false, true}) {
    job.settings.robot.continuous = continuous;
    const Kept built = build_on({BackendChoice::kCuda}, job);
    EXPECT_GE(built.stored.nodes.size(), kFewestNodesToShade);
    EXPECT_TRUE(built.same_datasets(build_on({BackendChoice::kCpu}, job)));
  }
}

TEST(Build, TheGraphOfAllPairsIsTheFreePartOfTheMatrices) {
  BuildJob job = small_job();
  job.map = scenes::map_of(scenes::noise({40, 40, 1}, 0.4, 1));
  job.settings.sampling.nodes = 200;
  const RoadmapData counted = build_on_cpu(job).stored;
  job.settings.store = Store::kBoth;
  const Kept both = build_on_cpu(job);
  const Graph& graph = both.stored.graph;
  for (int i = 0; i < 200; ++i) {
    std::int64_t entry = graph.indptr[i];
    for (int j = 0; j < 200; ++j) {
      if (i == j || both.collisions[i * 200 + j] != 0) continue;
      ASSERT_EQ(graph.indices[entry], j);
      ASSERT_EQ(graph.lengths_m[entry++], both.distances[i * 200 + j]);
    }
    ASSERT_EQ(entry, graph.indptr[i + 1]);
  }
  EXPECT_EQ(counted.edge_count, graph.edge_count());
  EXPECT_EQ(counted.component_count, both.stored.component_count);
  EXPECT_GT(counted.component_count, 10);
}

TEST(Build, GivenNodesKeepTheirOrderAndWaypointsFollow) {
  BuildJob job{scenes::map_of(scenes::with_blocked({5, 1, 1}, {{2, 0, 0}}))};
  job.nodes = NodeList{{{4, 0, 0}, {0.2, 0, 0}}};
  job.map.waypoints = {{{0, 0, 0}}, {{2, 0, 0}}, {{3, 0, 0}}, {{9, 0, 0}}};
  const RoadmapData roadmap = build_on_cpu(job).stored;
  EXPECT_EQ(roadmap.nodes, (std::vector<Cell>{{4, 0, 0}, {0, 0, 0}, {3, 0, 0}}));
  EXPECT_EQ(roadmap.routes.nodes, (std::vector{1, -1, 2, -1}));
  EXPECT_EQ(roadmap.component_count, 2);
  EXPECT_EQ(roadmap.edge_count, 1);
}

TEST(Build, ABadGivenNodeIsNamedWithItsCause) {
  BuildJob job{scenes::map_of(scenes::with_blocked({9, 1, 1}, {{2, 0, 0}}))};
  job.map.unknown.set({8, 0, 0});
  job.settings.robot.robot_radius_m = 0.1;
  for (const auto& [x, cause] :
       {std::pair{2.0, "obstacle"}, {3.0, "margin"}, {8.0, "unknown"}, {-1.0, "outside"}}) {
    job.nodes = NodeList{{{5, 0, 0}, {x, 0, 0}}};
    const std::string message = message_of(Failure::kInput, [&] { build_on_cpu(job); });
    EXPECT_TRUE(mentions(message, "node 1: "));
    EXPECT_TRUE(mentions(message, cause));
  }
}

TEST(Build, TooFewFreeCellsAreAWarningAndNoneAnError) {
  BuildJob job{scenes::map_of(scenes::with_blocked({3, 1, 1}, {{1, 0, 0}}))};
  std::string log;
  EXPECT_EQ(build_on_cpu(job, logging_to(log)).stored.nodes.size(), 2);
  EXPECT_TRUE(mentions(log, "only 2 of 1900"));
  job.settings.robot.robot_radius_m = 1;
  EXPECT_TRUE(mentions(message_of(Failure::kInput, [&] { build_on_cpu(job); }), "--robot-radius"));
}

TEST(Build, WhatCannotFitIsRefusedBeforeAnyWorkWithTheOptionThatFits) {
  BuildJob job = small_job();
  job.settings.sampling.nodes = 3000;
  Context context({BackendChoice::kCpu, 2, 1 << 20});
  Kept kept;
  const std::string message =
      message_of(Failure::kLimit, [&] { build_roadmap(context, job, kept); });
  EXPECT_FALSE(kept.begun);
  const auto number_after = [](const std::string& text, const std::string& option) {
    return std::stoull(text.substr(text.rfind(option) + option.size()));
  };
  EXPECT_TRUE(
      build_on({BackendChoice::kCpu, 2, number_after(message, "--memory-limit ") << 20}, job)
          .finished);
  job.settings.sampling.nodes = static_cast<std::int64_t>(number_after(message, "--nodes "));
  EXPECT_TRUE(build_on({BackendChoice::kCpu, 2, 1 << 20}, job).finished);

  job.settings.sampling.nodes = 3000;
  job.disk_bytes = 1 << 20;
  EXPECT_TRUE(mentions(message_of(Failure::kLimit, [&] { build_on_cpu(job); }), "on the disk"));
}

TEST(Build, OnlyTheNodesThatWillComeCountAgainstTheDisk) {
  BuildJob job{scenes::map_of(BitGrid({600, 600, 1}))};
  job.settings.sampling.nodes = 1'000'000;
  job.disk_bytes = 64 << 20;
  message_of(Failure::kLimit, [&] { build_on_cpu(job); });

  std::vector<BuildJob> sparse(3, job);
  sparse[0].map.unknown = scenes::noise(job.map.extent(), 0.999, 1);
  sparse[1].map.occupied = scenes::noise(job.map.extent(), 0.25, 1);
  sparse[1].settings.robot.robot_radius_m = 1.5;
  sparse[2].settings.sampling.min_spacing_m = 40;
  for (const BuildJob& fitting : sparse) EXPECT_TRUE(build_on_cpu(fitting).finished);
}

TEST(Build, RoutesBetweenWaypointsCountAgainstTheMemoryLimit) {
  BuildJob job{scenes::map_of(BitGrid({400, 1, 1}))};
  job.settings.sampling.nodes = 1;
  for (int x = 0; x < 400; ++x) job.map.waypoints.push_back({{1.0 * x, 0, 0}});
  const auto build_within = [&](std::uint64_t bytes) {
    return build_on({BackendChoice::kCpu, 2, bytes}, job);
  };
  EXPECT_TRUE(mentions(message_of(Failure::kLimit, [&] { build_within(4 << 20); }),
                       "routes between the waypoints need"));
  EXPECT_EQ(build_within(32 << 20).stored.routes.route(7, 399),
            (std::vector<Point>{{7, 0, 0}, {399, 0, 0}}));
}

TEST(Build, CancellingStopsItBeforeTheSinkFinishes) {
  std::atomic<bool> cancel = false;
  Context context({BackendChoice::kCpu, 2});
  Kept kept;
  const Monitor monitor{&cancel,
                        [&](std::string_view /*stage*/, double /*share*/) { cancel = true; }};
  message_of(Failure::kCancelled, [&] { build_roadmap(context, small_job(), kept, monitor); });
  EXPECT_LT(kept.collisions.size(), 600 * 600);
  EXPECT_FALSE(kept.finished);
}

TEST(Verify, WithoutAGpuEveryValueIsHeldAgainstThePlainWalk) {
  BuildJob job = small_job();
  job.verify = true;
  Context context({BackendChoice::kCpu, 2});
  Kept kept;
  const Verification verification = build_roadmap(context, job, kept).verification.value();
  EXPECT_EQ(verification.against, "plain walk");
  EXPECT_GT(verification.values_compared, 2 * std::ssize(kept.collisions));
}

TEST(Verify, FindsEachKindOfWrongValueInAStoredRoadmap) {
  BuildJob job = small_job();
  job.settings.sampling.nodes = 60;
  job.settings.store = Store::kBoth;
  const Kept good = build_on_cpu(job);
  ThreadPool threads(2);
  const auto verify = [&](Kept kept) {
    RoadmapVerifier verifier(threads);
    kept.replay(verifier);
  };
  const auto complaint = [&](const std::function<void(Kept&)>& spoil) {
    Kept kept = good;
    spoil(kept);
    return message_of(Failure::kMismatch, [&] { verify(kept); });
  };
  verify(good);
  EXPECT_TRUE(mentions(complaint([](Kept& k) { k.collisions[5] ^= 1; }), "N[0, 5]"));
  EXPECT_TRUE(mentions(complaint([](Kept& k) { k.distances[7] *= 1.0000002F; }), "D[0, 7]"));
  EXPECT_TRUE(
      mentions(complaint([](Kept& k) { k.stored.graph.lengths_m[0] += 1; }), "wrong length"));
  EXPECT_TRUE(
      mentions(complaint([](Kept& k) { k.stored.routes.lengths_m[1] += 1; }), "waypoint 1 to 2"));
  EXPECT_TRUE(mentions(complaint([](Kept& k) { k.stored.map.waypoints[0].position.x += 0.01; }),
                       "wrong end"));
  EXPECT_TRUE(
      mentions(complaint([](Kept& k) { k.stored.routes.offsets[1] = 0; }), "1 to 2 is missing"));
  for (const bool with_matrices : {false, true}) {
    const auto drop_edges = [&](Kept& k) {
      k.stored.contents.matrices = with_matrices;
      k.stored.graph = {std::vector<std::int64_t>(k.stored.nodes.size() + 1)};
    };
    EXPECT_TRUE(mentions(complaint(drop_edges), "lacks a free edge"));
  }
  EXPECT_TRUE(
      mentions(complaint([](Kept& k) { k.stored.map.occupied.set(k.stored.nodes[3]); }), "node 3"));

  const auto wall_in = [](Kept& k) {
    k.stored.contents.matrices = false;
    for (const Cell cell : scenes::all_cells({1, 60, 4}))
      k.stored.map.occupied.set(cell + Cell{35, 0, 0});
    for (const Cell node : k.stored.nodes) k.stored.map.occupied.reset(node);
  };
  EXPECT_TRUE(mentions(complaint(wall_in), "an edge collides"));
  EXPECT_TRUE(mentions(complaint([&](Kept& k) { wall_in(k), k.stored.contents.graph = false; }),
                       "comes too close to an obstacle"));
}

}  // namespace
}  // namespace prm
