// Every back end and every kind of vector gives a vehicle's D and N the bits of the plain sweep.
// tests/random holds those against an oracle of its own.

#include <hwy/targets.h>

#include "kernels/sampling/random.hpp"
#include "kernels/vehicle/vehicle_space.hpp"
#include "tests/kernels/backends.hpp"
#include "tests/support/scenes.hpp"

namespace prm {
namespace {

std::vector<RobotModel> some_vehicles() {
  const std::vector<Point> forklift{{8, 2.5}, {-4, 2.5}, {-4, -2.5}, {8, -2.5}};
  const std::vector<Point> fork{{5, 3},  {-2, 3}, {-2, -3}, {5, -3},
                                {5, -2}, {0, -2}, {0, 2},   {5, 2}};
  const std::vector<Point> needle{{9, 0}, {2, 0.2}, {2, -0.2}};
  return {{.vehicle = {forklift, 6}},
          {.vehicle = {forklift, 0}},
          {.robot_radius_m = 1.7, .vehicle = {fork, 0.5}},
          {.vehicle = {needle, 20}}};
}

/// Half of the poses lie on a lattice and along its axes, where words tie and arcs vanish.
std::vector<Pose> some_poses(const VehicleSpace& space, int count) {
  const Random random(count);
  const Extent extent = space.field().blocked().extent();
  std::vector<Pose> poses;
  for (std::uint64_t draw = 0; std::ssize(poses) < count; draw += 3) {
    const bool is_even = poses.size() % 2 == 0;
    const auto below = [&](int k, double most, double step) {
      const double value = static_cast<double>(random(draw + k) >> 11) * 0x1p-53 * most;
      return is_even ? std::floor(value / step) * step : value;
    };
    poses.push_back(
        Pose::at(below(0, extent.nx, 6), below(1, extent.ny, 6), below(2, kFullTurn, kPi / 2)));
    if (poses.size() % 16 != 0 && !space.is_free(poses.back())) poses.pop_back();
  }
  return poses;
}

void expect_the_plain_sweeps_bits(Backend& backend, int count) {
  ThreadPool threads(0);
  const auto plain = make_plain_backend(threads);
  for (std::uint64_t seed = 0; const RobotModel& robot : some_vehicles()) {
    SCOPED_TRACE(++seed);
    const Map map = scenes::map_of(scenes::boxes({151, 123, 1}, 14, seed % 2 == 0 ? 2 : 14, seed),
                                   Geometry({1, seed == 3 ? 1.3 : 1, 1}, {}));
    const VehicleSpace space(map, robot, CpuExecutor(threads));
    const std::vector<Pose> poses = some_poses(space, count);
    std::vector<std::uint8_t> disabled(count);
    for (int k = 0; k < count; ++k) disabled[k] = space.is_free(poses[k]) ? 0 : 1;
    const PoseJob job{space.paths_between(poses), space.swept(), disabled};
    const Matrices expected = gather(*plain->all_poses(job, {count, true, false, 32}, {}));
    EXPECT_TRUE(gather(*backend.all_poses(job, {count, true, false, 32, true, 2}, {})) == expected);
    const auto free = std::ranges::count(expected.collisions, 0);
    EXPECT_GT(free, 2 * count);
    EXPECT_LT(free, count * count * 9 / 10);
  }
}

using PoseRows = OnBackend;
PRM_TEST_ON(PoseRows, "cpu", "cuda", "mapped");

TEST_P(PoseRows, HaveThePlainSweepsBits) {
  expect_the_plain_sweeps_bits(backend(), GetParam() == "cpu" ? 201 : 901);
}

TEST(PoseSweep, EveryKindOfVectorGivesTheSameBits) {
  ThreadPool threads(2);
  for (auto kinds = hwy::SupportedTargets(); kinds != 0; kinds &= kinds - 1) {
    SCOPED_TRACE(kinds);
    hwy::SetSupportedTargetsForTest(kinds);
    expect_the_plain_sweeps_bits(*make_cpu_backend(threads), 90);
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace prm
