#include <gmock/gmock.h>

#include "tests/api/handles.hpp"
#include "tests/support/scratch.hpp"

namespace prm {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(ApiMissions, AnAnchoredArrayTakesDegreesAndGivesAMission) {
  const Scratch scratch;
  const std::string stops =
      scratch.write("stops.csv", "lat,lon,alt,heading\n47,8,400,\n47.00001,8.0001,405,90\n");
  const std::string file = scratch / "roadmap.h5";
  const std::string mission = scratch / "mission.waypoints";
  const auto options = handles::options({{"anchor", "47,8,400"},
                                         {"nodes", "20"},
                                         {"robot-radius", "0.4"},
                                         {"border", "open"},
                                         {"speed", "4.5"},
                                         {"autopilot", "ardupilot"}});
  const auto context = handles::context();
  const auto bare = handles::map(context.get(), BitGrid({20, 10, 8}));
  const auto map = handles::make(prm_map_destroy, prm_map_with_waypoints, context.get(), bare.get(),
                                 stops.c_str(), options.get());
  const auto roadmap =
      handles::make(prm_roadmap_destroy, prm_build, context.get(), map.get(), options.get());

  // At 47 degrees north, a degree is 76,056 m to the east and 111,171 m to the north.
  handles::Position point{47.00001, 8.0001, 405};
  handles::expect_ok(prm_places_to_positions(roadmap.get(), point.data(), 1, point.data()));
  EXPECT_THAT(point, ElementsAre(DoubleNear(7.606, 2e-3), DoubleNear(1.112, 2e-3), 5));
  handles::expect_ok(prm_positions_to_places(roadmap.get(), point.data(), 1, point.data()));
  EXPECT_THAT(point, ElementsAre(DoubleNear(47.00001, 1e-8), DoubleNear(8.0001, 1e-8), 405));

  handles::expect_ok(prm_roadmap_save(roadmap.get(), file.c_str()));
  handles::expect_ok(prm_export(context.get(), file.c_str(), mission.c_str(), options.get()));
  const std::string text = contents_of(mission);
  EXPECT_THAT(text, HasSubstr("\t178\t1.000000000\t4.500000000\t"));
  EXPECT_THAT(text, HasSubstr("\t115\t90.000000000\t"));
}

TEST(ApiMissions, BareNumbersAreDegreesOnlyWhereTheyCannotBeMetres) {
  const auto context = handles::context();
  const auto map = handles::map(context.get(), BitGrid({60, 40, 1}));
  const auto roadmap = handles::build(context.get(), map.get(), {{"anchor", "47,8,400"}});
  const handles::Position start{47.00001, 8.0001, 0};
  const handles::Position goal{1, 1, 0};
  const auto route =
      handles::make(prm_route_destroy, prm_plan, roadmap.get(), start.data(), goal.data(), 0.0);
  EXPECT_NEAR(prm_route_points(route.get())[0], 7.606, 2e-3);

  const auto change = handles::make(prm_change_destroy, prm_change_create);
  const handles::Position low{5.00001, 8.0001, 0};
  const handles::Position high{5.00002, 8.0002, 0};
  handles::expect_ok(prm_change_block(change.get(), low.data(), high.data()));
  const auto twofold = handles::build(context.get(), map.get(), {{"anchor", "5,8,400"}});
  prm_roadmap* updated = nullptr;
  EXPECT_EQ(prm_update(twofold.get(), change.get(), &updated, nullptr), PRM_ERROR_INPUT);
  EXPECT_THAT(prm_last_error(), HasSubstr("both as metres and as degrees"));
}

TEST(ApiMissions, DegreesNeedAPlaceThatTheBuildCanGive) {
  const auto context = handles::context();
  const auto map = handles::map(context.get(), BitGrid({4, 4, 1}));
  handles::Position point{};
  const auto convert = [&](const handles::Keys& keys) {
    const auto roadmap = handles::build(context.get(), map.get(), keys);
    return prm_positions_to_places(roadmap.get(), point.data(), 1, point.data());
  };
  EXPECT_EQ(convert({}), PRM_ERROR_INPUT);
  EXPECT_THAT(prm_last_error(), HasSubstr("anchor"));
  EXPECT_EQ(convert({{"anchor", "-33,151,20"}}), PRM_OK);
  EXPECT_THAT(point, ElementsAre(-33, 151, 20));
}

}  // namespace
}  // namespace prm
