#include <cmath>

#include "tests/api/handles.hpp"
#include "tests/support/scenes.hpp"

namespace prm::handles {
namespace {

constexpr Position kStart{1, 5.2, 0};
constexpr Position kGoal{19, 5.2, 0};

/// One post, from 9.75 to 10.25 m in x and 4.875 to 5.125 m in y.
Handle<prm_roadmap> around_a_post(const Keys& keys) {
  const auto workers = context();
  return build(workers.get(),
               map(workers.get(), scenes::with_blocked({41, 41, 1}, {{20, 20, 0}})).get(), keys);
}

Handle<prm_route> plan_with(const prm_roadmap* roadmap, const Keys& keys) {
  return make(prm_route_destroy, prm_plan_with_options, roadmap, kStart.data(), kGoal.data(), 0.0,
              options(keys).get());
}

TEST(ApiRouteStyle, OptionsBringClearanceHeadingsAndTimes) {
  const auto roadmap =
      around_a_post({{"nodes", "50"}, {"robot-radius", "0.3"}, {"border", "open"}});
  const auto plain = plan_with(roadmap.get(), {});
  EXPECT_EQ(prm_route_length(plain.get()),
            prm_route_length(plan(roadmap.get(), kStart, kGoal).get()));
  EXPECT_TRUE(std::isnan(prm_route_clearance(plain.get())));
  EXPECT_EQ(prm_route_headings(plain.get()), nullptr);
  EXPECT_EQ(prm_route_times(plain.get()), nullptr);

  const auto timed =
      plan_with(roadmap.get(), {{"clearance", "1"}, {"speed", "2"}, {"acceleration", "1"}});
  const std::int64_t count = prm_route_point_count(timed.get());
  EXPECT_GE(prm_route_clearance(timed.get()), 1.3);
  EXPECT_NEAR(prm_route_times(timed.get())[count - 1], prm_route_length(timed.get()) / 2 + 2, 0.1);
  EXPECT_NEAR(prm_route_headings(timed.get())[count / 2], 0, 0.05);

  prm_route* route = nullptr;
  EXPECT_EQ(prm_plan_with_options(roadmap.get(), kStart.data(), kGoal.data(), 0,
                                  options({{"speed", "2"}}).get(), &route),
            PRM_ERROR_USAGE);
}

TEST(ApiRouteStyle, APathFromElsewhereIsVerified) {
  const auto roadmap =
      around_a_post({{"nodes", "50"}, {"robot-radius", "0.3"}, {"border", "open"}});
  int is_safe = -1;
  double clearance = 0;
  for (const auto& [y, safe] : {std::pair{5.5, 1}, {5.4, 0}, {11, 0}}) {
    const double line[] = {1, y, 0, 19, y, 0};
    expect_ok(prm_verify_path(roadmap.get(), line, 2, &is_safe, &clearance));
    EXPECT_EQ(is_safe, safe);
    EXPECT_NEAR(clearance, y - 5.125, 1e-12);
  }
  const double nowhere[] = {NAN, 0, 0};
  EXPECT_EQ(prm_verify_path(roadmap.get(), nowhere, 1, &is_safe, nullptr), PRM_ERROR_USAGE);
  EXPECT_EQ(prm_verify_path(roadmap.get(), nowhere, 0, &is_safe, nullptr), PRM_ERROR_USAGE);
  EXPECT_EQ(prm_verify_path(roadmap.get(), nowhere, 4'000'001, &is_safe, nullptr), PRM_ERROR_LIMIT);
}

}  // namespace
}  // namespace prm::handles
