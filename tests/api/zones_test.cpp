#include <fmt/core.h>

#include "tests/api/handles.hpp"
#include "tests/support/scratch.hpp"

namespace prm {
namespace {

TEST(ApiZones, EachFileAddsItsZonesAndAltitudeBoundsTheEnds) {
  const Scratch scratch;
  const auto options = handles::options({{"altitude", "1,2"}, {"nodes", "20"}});
  for (const int x : {2, 6}) {
    const std::string file = scratch.write(
        fmt::format("{}.geojson", x),
        fmt::format(
            R"({{"type": "Polygon", "coordinates": [[[{0}, -1], [{1}, -1], [{1}, 9], [{0}, 9]]]}})",
            x, x + 1));
    handles::expect_ok(prm_options_set(options.get(), "keep-out", file.c_str()));
  }
  const auto context = handles::context();
  const auto map = handles::map(context.get(), BitGrid({20, 10, 4}));
  const auto roadmap =
      handles::make(prm_roadmap_destroy, prm_build, context.get(), map.get(), options.get());
  const auto outcome = [&](handles::Position goal) {
    return prm_route_outcome(handles::plan(roadmap.get(), {4, 1, 1}, goal).get());
  };
  EXPECT_EQ(outcome({5, 2, 2}), PRM_ROUTE_FOUND);
  EXPECT_EQ(outcome({5, 2, 2.2}), PRM_ROUTE_GOAL_BLOCKED);
  EXPECT_EQ(outcome({2.5, 1, 1}), PRM_ROUTE_GOAL_BLOCKED);
  EXPECT_EQ(outcome({8, 1, 1}), PRM_ROUTE_DISCONNECTED);
}

}  // namespace
}  // namespace prm
