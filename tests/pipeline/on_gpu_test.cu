// What a roadmap that stays in memory does with the GPU.

#include "kernels/cuda/executor.cuh"
#include "tests/pipeline/jobs.hpp"
#include "tests/support/gpu.hpp"
#include "tests/support/scenes.hpp"

namespace prm::cuda {
namespace {

std::vector<std::uint8_t> collisions_of(const Roadmap& roadmap) {
  const auto count = static_cast<std::int32_t>(roadmap->nodes.size());
  std::vector<std::uint8_t> collisions(std::int64_t{count} * count);
  roadmap.fill({0, count, count, collisions.data()});
  return collisions;
}

void expect_the_cpus_roadmap(const BuildJob& job) {
  const Roadmap found = build_roadmap(Context({BackendChoice::kCuda}), job).roadmap;
  const Roadmap expected = build_roadmap(Context({BackendChoice::kCpu}), job).roadmap;
  EXPECT_TRUE(collisions_of(found) == collisions_of(expected));
  EXPECT_EQ(found->edge_count, expected->edge_count);
  EXPECT_EQ(found->component_count, expected->component_count);
  EXPECT_TRUE(found->routes == expected->routes);
}

TEST(OnGpu, AllOfNAtOnceHasTheCpusBits) {
  PRM_NEED_GPU()
  for (const int nodes : {1, 31, 32, 33, 600, 4133}) {
    for (const double radius_m : {0.0, 0.2}) {
      SCOPED_TRACE(testing::Message() << nodes << " nodes, radius " << radius_m);
      BuildJob job = small_job();
      job.map.waypoints.clear();
      job.settings.sampling.nodes = nodes;
      job.settings.robot = {.robot_radius_m = radius_m, .continuous = radius_m > 0};
      expect_the_cpus_roadmap(job);
    }
  }
  BuildJob in_pieces{scenes::map_of(scenes::noise({90, 70, 1}, 0.45, 1))};
  expect_the_cpus_roadmap(in_pieces);
}

TEST(OnGpu, TheShortLaunchesOfASmallCardGiveTheSameBits) {
  PRM_NEED_GPU()
  const std::shared_ptr<void> reset(nullptr, [](void*) { pretended_strength = 0; });
  pretended_strength = 1;
  BuildJob job = small_job();
  job.settings.sampling.nodes = 4133;
  expect_the_cpus_roadmap(job);
  EXPECT_TRUE(build_on({BackendChoice::kCuda}, job).same_datasets(build_on_cpu(job)));

  const auto answers_on = [&](BackendChoice backend) {
    const Roadmap roadmap = build_roadmap(Context({backend}), job).roadmap;
    std::vector<Point> points(300);
    std::vector<Query> queries(5000);
    for (int node = 0; node < 300; ++node) points[node] = roadmap->position(13 * node);
    for (int i = 0; i < 5000; ++i) queries[i] = {points[i % 300], points[i / 17]};
    std::vector<float> matrix(points.size() * points.size());
    roadmap.measure(points, points, 0, matrix.data());
    const Routes routes = roadmap.plan_all(queries);
    return std::pair(matrix, std::vector(routes.lengths_m().begin(), routes.lengths_m().end()));
  };
  EXPECT_TRUE(answers_on(BackendChoice::kCuda) == answers_on(BackendChoice::kCpu));
}

TEST(OnGpu, ARoadmapKeepsNoDeviceMemoryAfterItsBuild) {
  PRM_NEED_GPU()
  const Context context({BackendChoice::kCuda});
  BuildJob job{scenes::map_of(scenes::boxes({2000, 2000, 8}, 30, 50, 1))};
  job.settings.sampling.nodes = 50;
  std::vector<Roadmap> kept;
  const auto free_bytes_after_rounds = [&](int rounds) {
    for (int i = 0; i < 2 * rounds; ++i) {
      const double radius_m = i % 2 * 1.5;
      job.settings.robot = {.robot_radius_m = radius_m, .continuous = radius_m > 0};
      job.map.waypoints.clear();
      kept.push_back(build_roadmap(context, job).roadmap);
      job.map.waypoints = {{kept.back()->position(0)}, {kept.back()->position(49)}};
      kept.push_back(build_roadmap(context, job).roadmap);
    }
    return static_cast<double>(context.backend({})->device_memory().value_or(0));
  };
  // The first round fills the context's pool. Each roadmap's copy of the map would take 15 MB.
  // Other programs on the GPU may spoil an attempt.
  double taken_bytes = INFINITY;
  for (int attempt = 0; attempt < 5 && taken_bytes >= 100e6; ++attempt) {
    const double before = free_bytes_after_rounds(1);
    taken_bytes = before - free_bytes_after_rounds(8);
  }
  EXPECT_LT(taken_bytes, 100e6);
}

}  // namespace
}  // namespace prm::cuda
