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

TEST(ApiZones, AGivenGraphHasIdsDirectionsAndTheCostsOfSpeedZones) {
  const Scratch scratch;
  const std::string edges = scratch.write(
      "edges.csv", "from,to,from_x,from_y,to_x,to_y,one_way,penalty\n8,3,1.25,2,9.25,2,1,0.5\n");
  const std::string zone =
      scratch.write("slow.geojson", R"({"type": "Feature", "properties": {"speed_limit": 25},
      "geometry": {"type": "Polygon", "coordinates": [[[4, 0], [6, 0], [6, 5], [4, 5]]]}})");
  const auto options = handles::options({{"graph", edges}, {"speed-zones", zone}});
  const auto context = handles::context();
  const auto map = handles::map(context.get(), BitGrid({20, 10, 1}));
  const auto roadmap =
      handles::make(prm_roadmap_destroy, prm_build, context.get(), map.get(), options.get());
  ASSERT_EQ(prm_roadmap_node_count(roadmap.get()), 2);
  ASSERT_EQ(prm_roadmap_edge_count(roadmap.get()), 1);

  std::vector<std::int64_t> ids(2);
  std::vector<double> positions(6);
  handles::expect_ok(prm_roadmap_node_ids(roadmap.get(), ids.data()));
  handles::expect_ok(prm_roadmap_nodes(roadmap.get(), positions.data()));
  EXPECT_EQ(ids, (std::vector<std::int64_t>{3, 8}));
  EXPECT_EQ(positions, (std::vector<double>{9.25, 2, 0, 1.25, 2, 0}));

  std::vector<std::int64_t> indptr(3);
  std::int32_t index = -1;
  float length_m = 0;
  double cost = 0;
  float speed_limit = 0;
  handles::expect_ok(prm_roadmap_graph(roadmap.get(), indptr.data(), &index, &length_m));
  handles::expect_ok(prm_roadmap_costs(roadmap.get(), &cost, &speed_limit));
  EXPECT_EQ(indptr, (std::vector<std::int64_t>{0, 0, 1}));
  EXPECT_EQ(std::tuple(index, length_m, cost, speed_limit), std::tuple(0, 8.0F, 32.5, 25.0F));
}

}  // namespace
}  // namespace prm
