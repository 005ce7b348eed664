#include <cmath>

#include "tests/api/handles.hpp"
#include "tests/support/scenes.hpp"

namespace prm::handles {
namespace {

struct Updated {
  Handle<prm_roadmap> roadmap;
  Handle<prm_report> report;
};

Updated update(const prm_roadmap* roadmap, const prm_change* change) {
  prm_roadmap* updated = nullptr;
  prm_report* report = nullptr;
  expect_ok(prm_update(roadmap, change, &updated, &report));
  return {{updated, prm_roadmap_destroy}, {report, prm_report_destroy}};
}

Handle<prm_change> no_change() {
  return make(prm_change_destroy, prm_change_create);
}

std::vector<std::int32_t> listed(const Updated& updated, prm_list list, int per_entry = 1) {
  const std::int32_t* first = prm_report_indices(updated.report.get(), list);
  return {first, first + per_entry * prm_report_count(updated.report.get(), list)};
}

bool is_free(const prm_route* route, const prm_roadmap* roadmap) {
  int verdict = -1;
  expect_ok(prm_route_is_free(route, roadmap, &verdict));
  return verdict == 1;
}

/// An empty floor with three nodes in a row, in the cells (2, 4), (10, 4) and (18, 4).
class ApiUpdate : public testing::Test {
 protected:
  static constexpr Position kStart{1, 1, 0};
  static constexpr Position kGoal{9, 1, 0};
  static constexpr double kNodes[] = {1, 1, 0, 5, 1, 0, 9, 1, 0};

  Handle<prm_context> workers = context({{"backend", "cpu"}});
  Handle<prm_map> floor = map(workers.get(), BitGrid({20, 12, 1}));
  Handle<prm_roadmap> built = make(prm_roadmap_destroy, prm_build_with_nodes, workers.get(),
                                   floor.get(), nullptr, kNodes, 3);
};

TEST_F(ApiUpdate, AWallClosesAndAPatchOpensADoor) {
  const auto route = plan(built.get(), kStart, kGoal);
  const auto curve = make(prm_route_destroy, prm_plan_with_options, built.get(), kStart.data(),
                          kGoal.data(), 0.0, options({{"smooth", "true"}, {"step", "0.3"}}).get());
  const auto wall = no_change();
  expect_ok(prm_change_block(wall.get(), Position{4.9, -9, -HUGE_VAL}.data(),
                             Position{5.1, 9, HUGE_VAL}.data()));
  const Updated walled = update(built.get(), wall.get());
  EXPECT_EQ(listed(walled, PRM_CLOSED_NODES), std::vector{1});
  EXPECT_EQ(listed(walled, PRM_CLOSED_EDGES, 2), (std::vector{0, 1, 0, 2, 1, 2}));
  std::array<std::uint8_t, 3> disabled{};
  expect_ok(prm_roadmap_disabled(walled.roadmap.get(), disabled.data()));
  EXPECT_EQ(disabled, (std::array<std::uint8_t, 3>{0, 1, 0}));
  for (const prm_route* held : {route.get(), curve.get()}) {
    EXPECT_TRUE(is_free(held, built.get()));
    EXPECT_FALSE(is_free(held, walled.roadmap.get()));
  }
  EXPECT_EQ(prm_route_outcome(plan(walled.roadmap.get(), kStart, kGoal).get()),
            PRM_ROUTE_DISCONNECTED);

  const auto door = no_change();
  const std::int8_t cells[] = {0, 1};
  const std::int64_t first[] = {10, 11, 0};
  expect_ok(prm_change_patch(door.get(), cells, 1, 2, 1, first));
  const Updated with_door = update(walled.roadmap.get(), door.get());
  EXPECT_TRUE(listed(with_door, PRM_OPENED_EDGES, 2).empty());
  EXPECT_EQ(prm_route_outcome(plan(with_door.roadmap.get(), kStart, kGoal).get()), PRM_ROUTE_FOUND);

  const auto back = no_change();
  expect_ok(prm_change_map(back.get(), floor.get()));
  const Updated restored = update(with_door.roadmap.get(), back.get());
  EXPECT_EQ(listed(restored, PRM_OPENED_NODES), std::vector{1});
  EXPECT_EQ(prm_roadmap_edge_count(restored.roadmap.get()), 3);
  EXPECT_TRUE(is_free(route.get(), restored.roadmap.get()));
}

TEST_F(ApiUpdate, RestoringTakesAnObstacleAwayAndLeavesTheWallUnderIt) {
  const auto walled = map(workers.get(), scenes::with_blocked({20, 12, 1}, {{6, 4}}));
  const auto before = make(prm_roadmap_destroy, prm_build_with_nodes, workers.get(), walled.get(),
                           nullptr, kNodes, 3);
  const Position low{2, 0, 0};
  const Position high{6, 2, 0};
  const auto lands = no_change();
  const auto leaves = no_change();
  expect_ok(prm_change_block(lands.get(), low.data(), high.data()));
  expect_ok(prm_change_restore(leaves.get(), low.data(), high.data()));
  const Updated after = update(update(before.get(), lands.get()).roadmap.get(), leaves.get());
  EXPECT_EQ(listed(after, PRM_OPENED_NODES), std::vector{1});
  EXPECT_EQ(listed(after, PRM_OPENED_EDGES, 2), (std::vector{1, 2}));
}

TEST_F(ApiUpdate, RefusesAnotherGeometryAndWrongArguments) {
  const auto change = no_change();
  EXPECT_EQ(prm_change_free(change.get(), Position{NAN, 0, 0}.data(), kGoal.data()),
            PRM_ERROR_USAGE);
  EXPECT_EQ(prm_change_patch(change.get(), nullptr, 1, 1, 1, nullptr), PRM_ERROR_USAGE);
  expect_ok(prm_change_map(change.get(), map(workers.get(), BitGrid({21, 12, 1})).get()));
  prm_roadmap* updated = built.get();
  EXPECT_EQ(prm_update(built.get(), change.get(), &updated, nullptr), PRM_ERROR_INPUT);
  EXPECT_EQ(updated, nullptr);
  EXPECT_NE(std::string(prm_last_error()).find("21 x 12 x 1"), std::string::npos);
}

}  // namespace
}  // namespace prm::handles
