#include <cmath>

#include "tests/api/handles.hpp"

namespace prm::handles {
namespace {

/// An empty floor of 20 x 10 m, with two poses in a row that face the same way.
class ApiVehicle : public testing::Test {
 protected:
  static constexpr double kPoses[] = {5, 5, 0, 12, 5, 0};

  Handle<prm_context> workers = context({{"backend", "cpu"}});
  Handle<prm_map> floor = map(workers.get(), BitGrid({40, 40, 1}));
  Handle<prm_options> car = options({{"footprint", "2x1"}, {"turning-radius", "3"}});
  Handle<prm_roadmap> built = make(prm_roadmap_destroy, prm_build_with_nodes, workers.get(),
                                   floor.get(), car.get(), kPoses, 2);
};

TEST_F(ApiVehicle, TheWayBackIsALoopThatLeavesTheMap) {
  std::array<float, 4> distances{};
  std::array<std::uint8_t, 4> collisions{};
  std::array<double, 2> yaws{1, 1};
  expect_ok(prm_roadmap_matrices(built.get(), 0, 2, distances.data(), collisions.data()));
  expect_ok(prm_roadmap_yaws(built.get(), yaws.data()));
  EXPECT_FLOAT_EQ(distances[1], 7);
  EXPECT_NEAR(distances[2], 7 + 6 * M_PI, 1e-4);
  EXPECT_EQ(collisions, (std::array<std::uint8_t, 4>{0, 0, 1, 0}));
  EXPECT_EQ(yaws, (std::array<double, 2>{}));
}

TEST_F(ApiVehicle, ItReversesToAGoalBehindIt) {
  const auto route = plan(built.get(), {12, 5, 0}, {9, 5, NAN});
  ASSERT_EQ(prm_route_outcome(route.get()), PRM_ROUTE_FOUND);
  EXPECT_NEAR(prm_route_length(route.get()), 3, 1e-9);
  EXPECT_EQ(prm_route_directions(route.get())[1], -1);
  EXPECT_NEAR(prm_route_headings(route.get())[prm_route_point_count(route.get()) - 1], 0, 1e-9);
  int is_free = 0;
  expect_ok(prm_route_is_free(route.get(), built.get(), &is_free));
  EXPECT_EQ(is_free, 1);
}

TEST_F(ApiVehicle, APathThatSlidesSidewaysIsNotSafe) {
  constexpr double kSideways[] = {5, 5, 0, 5, 6, 0};
  int is_safe = 0;
  expect_ok(prm_verify_path(built.get(), kPoses, 2, &is_safe, nullptr));
  EXPECT_EQ(is_safe, 1);
  expect_ok(prm_verify_path(built.get(), kSideways, 2, &is_safe, nullptr));
  EXPECT_EQ(is_safe, 0);
}

}  // namespace
}  // namespace prm::handles
