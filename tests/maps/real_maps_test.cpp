// Other people's files, from the folder that PRM_REAL_MAPS names, and the project's samples.

#include <cstdlib>

#include "io/text/points.hpp"
#include "io/text/queries.hpp"
#include "tests/maps/maps_support.hpp"

namespace prm {
namespace {

class RealMaps : public InputTest {
 protected:
  void SetUp() override {
    const char* name = std::getenv("PRM_REAL_MAPS");
    if (name == nullptr) GTEST_SKIP() << "PRM_REAL_MAPS is not set";
    folder = name;
  }

  std::filesystem::path folder;
};

TEST_F(RealMaps, EachHasItsPublishedCells) {
  struct Case {
    const char* name;
    Extent extent;
    std::int64_t blocked;
    std::int64_t unknown;
  };
  const Case cases[] = {
      {"movingai/Berlin_0_256.map", {256, 256, 1}, 17389},
      {"movingai/Berlin_0_1024.map", {1024, 1024, 1}, 253828},
      {"movingai/Boston_0_512.map", {512, 512, 1}, 65419},
      {"movingai/16room_005.map", {512, 512, 1}, 30092 + 901},
      {"movingai/maze512-4-0.map", {512, 512, 1}, 52881},
      {"movingai/random512-10-5.map", {512, 512, 1}, 26214 + 20},
      {"movingai/warehouse-20-40-10-2-2.map", {340, 164, 1}, 17004},
      {"movingai/AcrosstheCape.map", {768, 768, 1}, 167922 + 29615},
      {"movingai/Complex.3dmap", {246, 154, 205}, 46298},
      {"movingai/A1.3dmap", {896, 390, 255}, 123236},
      {"ros/nav2/depot.yaml", {604, 307, 1}, 5947},
      {"ros/nav2/warehouse.yaml", {1006, 1674, 1}, 30951, 230801},
      {"ros/nav2/tb3_sandbox.yaml", {384, 384, 1}, 870, 138683},
      {"ros/ros1_testmap/testmap2.yaml", {12, 12, 1}, 56},
      {"ros/willow/willow-2010-02-18-0.10.yaml", {566, 608, 1}, 544, 234377},
      {"ros/aws_warehouse/map.yaml", {286, 423, 1}, 3673, 23607},
      {"ros/f1tenth/columbia.yaml", {435, 350, 1}, 109212, 14},
      {"ros/f1tenth/stata_basement.yaml", {1730, 1300, 1}, 18384, 1920338},
      {"ros/mir_maze/maze.yaml", {400, 400, 1}, 6064, 2968},
      {"octomap/geb079.bt", {487, 187, 39}, 185673, 487 * 187 * 39 - 185673 - 950759},
      {"octomap/power_plant.bt", {200, 200, 200}, 142645},
      {"matlab/house.mat", {596, 397, 1}, 20825},
      {"matlab/scipy/logical_sparse.mat", {4, 5, 1}, 5},
      {"matlab/scipy/testmatrix_4.2c_SOL2.mat", {5, 3, 1}, 7},
      {"matlab/scipy/testmatrix_7.4_GLNX86.mat", {5, 3, 1}, 7},
      {"npy/multirobotsim_occupancy_grid.npy", {500, 500, 1}, 1783},
  };
  for (const Case& expected : cases) {
    const Map map = load(folder / expected.name).map;
    EXPECT_EQ(map.extent(), expected.extent) << expected.name;
    EXPECT_EQ(map.occupied.count(), expected.blocked) << expected.name;
    EXPECT_EQ(map.unknown.count(), expected.unknown) << expected.name;
  }
  EXPECT_LT(distance(load(folder / "octomap/geb079.bt").map.geometry.origin(), {-8, -7.52, -0.32}),
            1e-12);
}

TEST_F(RealMaps, RosTestMapIsWhatRosExpects) {
  for (const char* name : {"testmap.yaml", "testmap.png", "testmap.bmp"}) {
    EXPECT_EQ(drawing(load(folder / "ros/ros1_testmap" / name, {.resolution = {0.1}}).map),
              ".......... ####..###. ####..###. #......... #......... #.....##.. #.....##.. "
              "#.....##.. #.....##.. #.........");
  }
}

TEST_F(RealMaps, FilesThatMatlabWroteAreRead) {
  for (const char* version : {"v6", "v7", "v7.3"}) {
    const std::filesystem::path in = folder / "matlab/matjl" / version;
    EXPECT_EQ(drawing(load(in / "logical.mat").map), "#.. .#. #..");
    EXPECT_EQ(drawing(load(in / "array.mat", {.dataset = "a2x2x2", .threshold = 2}).map),
              ".# #. | .. ##");
    EXPECT_EQ(drawing(load(in / "struct.mat", {.dataset = "s.c", .threshold = 2}).map), "..#");
    EXPECT_EQ(load(in / "sparse.mat", {.dataset = "sparse_eye"}).map.occupied.count(), 20);
    EXPECT_EQ(load(in / "sparse.mat", {.dataset = "sparse_logical"}).map.occupied.count(), 5);
    EXPECT_EQ(load(in / "sparse.mat", {.dataset = "sparse_zeros"}).map.occupied.count(), 0);
    EXPECT_THAT(refusal(in / "sparse.mat", {.dataset = "sparse_complex"}), HasSubstr("complex,"));
    EXPECT_THAT(refusal(in / "array.mat", {.dataset = "empty"}), HasSubstr("is empty"));
    EXPECT_THAT(refusal(in / "array.mat"), HasSubstr("--dataset"));
    EXPECT_THAT(refusal(in / "simple.mat"), HasSubstr("no 2D or 3D"));
  }
  for (const char* name : {"test3dmatrix_6.1_SOL2.mat", "test3dmatrix_7.4_GLNX86.mat"}) {
    EXPECT_EQ(drawing(load(folder / "matlab/scipy" / name, {.threshold = 9}).map),
              "... ... | ..# .## | ### ### | ### ###");
  }
  EXPECT_THAT(refusal(folder / "matlab/map3D.mat"), HasSubstr("exportOccupancyMap3D"));
}

TEST_F(RealMaps, ScenariosEndWithTheirPublishedRows) {
  const Map streets = load(folder / "movingai/Berlin_0_256.map").map;
  const QueryList grid = read_queries(folder / "movingai/Berlin_0_256.map.scen", streets);
  ASSERT_EQ(grid.queries.size(), 930);
  EXPECT_EQ(grid.queries.back().goal, (Point{245, 251, 0}));
  EXPECT_EQ(grid.optimum_m.back(), 369.44574280);

  const Map station = load(folder / "movingai/Complex.3dmap").map;
  const QueryList voxels = read_queries(folder / "movingai/Complex.3dmap.3dscen", station);
  ASSERT_EQ(voxels.queries.size(), 10000);
  EXPECT_EQ(voxels.queries.back().start, (Point{160, 84, 144}));
  EXPECT_EQ(voxels.optimum_m.back(), 55.58505748);
}

using SampleMaps = InputTest;

TEST_F(SampleMaps, LoadWithoutWarningsAndWithFreeWaypoints) {
  for (const auto& [name, count] :
       {std::pair{"office.h5", 7}, std::pair{"town.mat", 6}, std::pair{"depot.yaml", 0}}) {
    const Map map = load(source_file("data") / name).map;
    EXPECT_EQ(notes + warnings, "") << name;
    EXPECT_EQ(map.waypoints.size(), count);
    for (const Waypoint& waypoint : map.waypoints) {
      EXPECT_FALSE(map.occupied.test(map.locate(waypoint.position).value())) << name;
    }
  }
  const Map office = load(source_file("data/office.h5")).map;
  EXPECT_EQ(read_waypoints(source_file("data/office_waypoints.csv"), office).size(), 7);
  EXPECT_EQ(read_queries(source_file("data/office_queries.csv"), office).queries.size(), 4);
}

}  // namespace
}  // namespace prm
