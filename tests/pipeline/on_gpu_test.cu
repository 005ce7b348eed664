// What a roadmap that stays in memory does with the GPU.

#include "kernels/backend/gpu_arrays.hpp"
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
  for (const double blocked : {0.2, 0.3, 0.45})
    expect_the_cpus_roadmap({scenes::map_of(scenes::noise({90, 70, 1}, blocked, 1))});
}

/// Counts the copies between the GPU and a caller's or a roadmap's arrays while it lives.
struct CopyCounter {
  static inline int copies = 0;

  CopyCounter() {
    copies = 0;
    fault_hook = [](const char* call) {
      copies +=
          std::string_view(call).starts_with("cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault");
      return cudaSuccess;
    };
  }
  ~CopyCounter() { fault_hook = nullptr; }
};

template <class T>
std::vector<T> fetched(const std::shared_ptr<void>& memory, std::int64_t count) {
  std::vector<T> values(count);
  copy_with_gpu(values.data(), memory.get(), count * sizeof(T));
  return values;
}

TEST(OnGpu, WhatComesFromTheGpuStaysThereUntilTheHostReadsIt) {
  PRM_NEED_GPU()
  constexpr Extent kExtent{130, 90, 3};
  constexpr std::int32_t kNodes = 700;
  const BitGrid walls = scenes::boxes(kExtent, 30, 12, 1);
  const BitGrid fog = scenes::boxes(kExtent, 9, 12, 2);
  std::vector<std::int8_t> cells;
  for (const Cell cell : scenes::all_cells(kExtent))
    cells.push_back(walls.test(cell) ? 1 : fog.test(cell) ? -1 : 0);
  const auto array = allocate_on_gpu(cells.size());
  copy_with_gpu(array.get(), cells.data(), cells.size());
  const auto on_gpu = allocate_on_gpu(kNodes * kNodes);

  const CopyCounter counter;
  ClassifiedCells read =
      classify_on_gpu({array.get(), ElementType::kInt8, kExtent, {1, 130, 130 * 90}}, {});
  BuildJob job{{std::move(read.occupied), std::move(read.unknown)}};
  job.settings.sampling.nodes = kNodes;
  const Roadmap found = build_roadmap(Context({BackendChoice::kCuda}), job).roadmap;
  found.fill({0, kNodes, kNodes, static_cast<std::uint8_t*>(on_gpu.get())});
  EXPECT_EQ(counter.copies, 0);
  EXPECT_NE(found->map.occupied.on_gpu(), nullptr);

  const Roadmap expected = build_roadmap(Context({BackendChoice::kCpu}), job).roadmap;
  EXPECT_TRUE(found->map.occupied == walls);
  EXPECT_TRUE(collisions_of(found) == collisions_of(expected));
  EXPECT_EQ(counter.copies, 3) << "the map's two grids and N move once each";
  EXPECT_EQ(found->map.occupied.on_gpu(), nullptr);
  EXPECT_TRUE(fetched<std::uint8_t>(on_gpu, kNodes * kNodes) == collisions_of(expected));
  EXPECT_EQ(found->edge_count, expected->edge_count);
}

TEST(OnGpu, LengthsGoStraightToTheGpusMemory) {
  PRM_NEED_GPU()
  constexpr std::int64_t kPoints = 300;
  const auto on_gpu = allocate_on_gpu(kPoints * kPoints * sizeof(float));
  for (const On on : {On::kMap, On::kRoadmap}) {
    for (const double radius_m : {0.0, 0.2}) {
      BuildJob job = small_job();
      job.settings.robot = {.robot_radius_m = radius_m, .continuous = radius_m > 0};
      std::vector<Point> points;
      for (const Cell cell : scenes::random_cells(job.map.extent(), kPoints, 3)) {
        points.push_back(job.map.geometry.centre(cell));
        points.back().x += static_cast<double>(points.size() % 3) * 0.01;
      }
      const auto built_on = [&](BackendChoice backend) {
        return build_roadmap(Context({backend}), job).roadmap.planning_on(on);
      };
      std::vector<float> expected(kPoints * kPoints);
      built_on(BackendChoice::kCpu).measure(points, points, 0, expected.data());
      const Roadmap roadmap = built_on(BackendChoice::kCuda);
      const CopyCounter counter;
      roadmap.measure(points, points, 0, static_cast<float*>(on_gpu.get()));
      EXPECT_EQ(counter.copies, 0);
      EXPECT_TRUE(fetched<float>(on_gpu, kPoints * kPoints) == expected);
    }
  }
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
