#include <cmath>

#include "tests/api/handles.hpp"
#include "tests/support/scenes.hpp"

namespace prm::handles {
namespace {

class ManyRoutes : public testing::Test {
 protected:
  ManyRoutes() {
    for (const Cell cell : scenes::random_cells(blocked.extent(), 41, 2)) {
      points.push_back({cell.x * kResolution[0], cell.y * kResolution[1], 0});
    }
  }

  const BitGrid blocked = scenes::noise({40, 30, 1}, 0.2, 1);
  const Handle<prm_context> workers = context();
  const Handle<prm_roadmap> roadmap =
      build(workers.get(), map(workers.get(), blocked).get(), {{"nodes", "9"}});
  std::vector<Position> points;
};

TEST_F(ManyRoutes, AreThoseOfSingleQueries) {
  const auto routes = make(prm_routes_destroy, prm_plan_many, roadmap.get(), points[0].data(),
                           points[1].data(), 40, options({{"snap", "0.3"}}).get());
  ASSERT_EQ(prm_routes_count(routes.get()), 40);
  expect_ok(prm_roadmap_prepare(roadmap.get()));
  for (int i = 0; i < 40; ++i) {
    const auto single = plan(roadmap.get(), points[i], points[i + 1], 0.3);
    const auto route = make(prm_route_destroy, prm_routes_get, routes.get(), i);
    EXPECT_EQ(prm_route_outcome(route.get()), prm_route_outcome(single.get()));
    EXPECT_EQ(prm_route_point_count(route.get()), prm_route_point_count(single.get()));
    EXPECT_EQ(prm_routes_lengths(routes.get())[i], prm_route_length(single.get()));
  }
  prm_route* none = nullptr;
  EXPECT_EQ(prm_routes_get(routes.get(), 40, &none), PRM_ERROR_USAGE);
}

TEST_F(ManyRoutes, AFleetWaitsWhereItsWaysCross) {
  const auto floor = build(workers.get(), map(workers.get(), BitGrid({60, 60, 1})).get(),
                           {{"robot-radius", "0.4"}, {"preset", "lanes"}});
  const auto at = [](double x, double y) {
    return Position{x * kResolution[0], y * kResolution[1], 0};
  };
  const std::vector starts{at(10, 30), at(30, 10), at(50, 50)};
  const std::vector goals{at(50, 30), at(30, 50), at(-9, 0)};
  const auto routes = make(prm_routes_destroy, prm_fleet, floor.get(), starts[0].data(),
                           goals[0].data(), 3, options({{"speed", "2"}}).get());
  const auto route = [&](int k) {
    return make(prm_route_destroy, prm_routes_get, routes.get(), k);
  };
  std::int64_t waits = 0;
  for (const int robot : {0, 1}) {
    const auto own = route(robot);
    const auto other = route(1 - robot);
    ASSERT_EQ(prm_route_outcome(own.get()), PRM_ROUTE_FOUND);
    for (std::int64_t k = 0; k < prm_route_after_count(own.get()); ++k, ++waits) {
      const std::int32_t* row = prm_route_after(own.get()) + 3 * k;
      ASSERT_EQ(row[1], 1 - robot);
      EXPECT_GE(prm_route_times(own.get())[row[0]], prm_route_times(other.get())[row[2]]);
    }
  }
  EXPECT_GT(waits, 0);
  EXPECT_EQ(prm_route_outcome(route(2).get()), PRM_ROUTE_GOAL_OUTSIDE);
  EXPECT_EQ(prm_route_after(route(2).get()), nullptr);
  prm_routes* none = nullptr;
  EXPECT_EQ(prm_fleet(roadmap.get(), starts[0].data(), goals[0].data(), 3, nullptr, &none),
            PRM_ERROR_INPUT);
}

TEST_F(ManyRoutes, AMatrixAndATourAgree) {
  std::vector<float> lengths(41 * 41);
  expect_ok(prm_matrix(roadmap.get(), points[0].data(), 41, nullptr, 0, nullptr, lengths.data()));
  std::vector<std::int64_t> order(41);
  const auto tour = make(prm_route_destroy, prm_tour, roadmap.get(), points[0].data(), 41,
                         options({{"closed-tour", "true"}}).get(), order.data());
  EXPECT_GT(std::erase(order, -1), 0);
  ASSERT_GT(order.size(), 20);
  double sum = 0;
  for (std::size_t i = 0; i < order.size(); ++i)
    sum += lengths[order[i] * 41 + order[(i + 1) % order.size()]];
  EXPECT_NEAR(prm_route_length(tour.get()), sum, 1e-2);
  EXPECT_EQ(prm_matrix(roadmap.get(), points[0].data(), -1, nullptr, 0, nullptr, lengths.data()),
            PRM_ERROR_USAGE);
}

TEST_F(ManyRoutes, CanBeCancelledFromTheProgressHandler) {
  const auto cancel = [](void* context, const char*, double) {
    prm_context_cancel(static_cast<prm_context*>(context));
  };
  expect_ok(prm_context_on_progress(workers.get(), cancel, workers.get()));
  prm_routes* routes = nullptr;
  std::vector<float> lengths(41 * 41);
  const auto measure = [&] {
    return prm_matrix(roadmap.get(), points[0].data(), 41, nullptr, 0, nullptr, lengths.data());
  };
  EXPECT_EQ(prm_plan_many(roadmap.get(), points[0].data(), points[1].data(), 40, nullptr, &routes),
            PRM_ERROR_CANCELLED);
  EXPECT_EQ(measure(), PRM_ERROR_CANCELLED);
  expect_ok(prm_context_on_progress(workers.get(), nullptr, nullptr));
  expect_ok(measure());
}

}  // namespace
}  // namespace prm::handles
