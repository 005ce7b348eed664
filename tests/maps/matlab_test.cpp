#include <matio.h>

#include "io/maps/read_nodes.hpp"
#include "tests/maps/maps_support.hpp"

namespace prm {
namespace {

class Matlab : public InputTest {
 protected:
  /// A free 200 x 150 x 10 drone map of 0.3 m, too large for all of PosMap to be checked.
  std::filesystem::path write_large(mat_ft version, const std::function<void(Point&)>& bend) {
    constexpr Extent kExtent{200, 150, 10};
    const std::size_t count = kExtent.cells();
    std::vector<std::uint8_t> cells(count, 1);
    std::vector<float> positions(3 * count);
    for (std::size_t row = 0; row < count; ++row) {
      const Cell cell = kExtent.cell(static_cast<std::int64_t>(row));
      Point centre{cell.x * 0.3, cell.y * 0.3, cell.z * 0.3};
      if (bend) bend(centre);
      positions[row] = centre.x;
      positions[count + row] = centre.y;
      positions[2 * count + row] = centre.z;
    }
    mat_t* file = Mat_CreateVer((scratch / "large.mat").c_str(), nullptr, version);
    const auto add = [&](const char* name, matio_classes kind, matio_types type,
                         std::vector<std::size_t> shape, void* data) {
      matvar_t* variable = Mat_VarCreate(name, kind, type, 2, shape.data(), data, 0);
      EXPECT_EQ(Mat_VarWrite(file, variable, MAT_COMPRESSION_NONE), 0);
      Mat_VarFree(variable);
    };
    add("Map_Obs", MAT_C_UINT8, MAT_T_UINT8, {count, 1}, cells.data());
    add("PosMap", MAT_C_SINGLE, MAT_T_SINGLE, {count, 3}, positions.data());
    Mat_Close(file);
    return scratch / "large.mat";
  }
};

constexpr const char* kVersions[] = {"_v6.mat", "_v7.mat", "_v73.mat"};

TEST_F(Matlab, AnArrayIsIndexedYXZInEveryVersion) {
  for (const std::string version : kVersions) {
    const auto path = fixture("special/marked" + version);
    EXPECT_TRUE(load(path).map.occupied == scenes::with_blocked({3, 2, 4}, {{0, 1, 2}})) << path;
    EXPECT_TRUE(load(path, {.axes = "xyz"}).map.occupied ==
                scenes::with_blocked({2, 3, 4}, {{1, 0, 2}}));
    EXPECT_EQ(load(path, {.dataset = "s.map"}).map.occupied.count(), 23);
  }
}

TEST_F(Matlab, PosMapDecidesOrderDirectionAndGeometry) {
  for (const std::filesystem::path& path : fixtures_in("drone")) {
    const Map map = load(path).map;
    EXPECT_EQ(drawing(map), drawing(scenes::map_of(pattern(3)))) << path;
    EXPECT_EQ(map.geometry, Geometry({0.3, 0.3, 0.25}, {-6.15, -0.15, 0.875})) << path;
    EXPECT_EQ(map.waypoints, (std::vector<Waypoint>{{{1, 2, 3}}, {{4, 5, 6}}})) << path;
    EXPECT_EQ(notes + warnings, "");
  }
}

TEST_F(Matlab, NodesIndexTheUsersOwnArray) {
  // node = [1 2 71 1050]
  const std::vector<std::pair<const char*, std::vector<Cell>>> cases{
      {"drone/ndgrid_v73.mat", {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {69, 4, 2}}},
      {"drone/meshgrid.mat", {{0, 0, 0}, {0, 1, 0}, {14, 0, 0}, {69, 4, 2}}},
      {"drone/descending.mat", {{69, 0, 2}, {68, 0, 2}, {69, 1, 2}, {0, 4, 0}}}};
  for (std::size_t index = 0; const auto& [name, expected] : cases) {
    const Map map = load(fixture(name)).map;
    const NodeList nodes = read_nodes(fixture("special/nodes") += kVersions[index++], map);
    std::vector<Cell> cells;
    cells.reserve(nodes.points.size());
    for (const Point& point : nodes.points) cells.push_back(map.locate(point).value());
    EXPECT_EQ(cells, expected) << name;
    EXPECT_THAT(nodes.describe(2), HasSubstr(".mat, node(3)"));
  }
}

TEST_F(Matlab, WrongNodesAreNamed) {
  const Map flat = scenes::map_of(pattern(1));
  const auto refused = [&](const char* name) {
    return message_of(Failure::kInput, [&] { read_nodes(fixture(name), flat); });
  };
  EXPECT_THAT(refused("special/nodes_v7.mat"), HasSubstr("node(4) is 1050"));
  EXPECT_THAT(refused("special/marked_v7.mat"), HasSubstr("one named 'node'"));
}

TEST_F(Matlab, IrregularSpacingIsRefused) {
  EXPECT_THAT(refusal(fixture("special/irregular.mat")), HasSubstr("irregular: row 41"));
  for (const auto axis : {&Point::x, &Point::y, &Point::z}) {
    const auto shift_one_plane = [&](Point& centre) {
      centre.*axis += centre.*axis == 7 * 0.3 ? 0.01 : 0;
    };
    EXPECT_THAT(refusal(write_large(MAT_FT_MAT5, shift_one_plane)), HasSubstr("irregular"));
  }
}

TEST_F(Matlab, ALargeFlattenedMapIsFoundFromAFewRows) {
  for (const mat_ft version : {MAT_FT_MAT5, MAT_FT_MAT73}) {
    const Map map = load(write_large(version, {})).map;
    EXPECT_EQ(map.extent(), (Extent{200, 150, 10}));
    EXPECT_EQ(map.geometry, Geometry({0.3, 0.3, 0.3}, {-0.15, -0.15, -0.15}));
    EXPECT_EQ(map.occupied.count(), 0);
  }
}

TEST_F(Matlab, MapObsAloneNeedsAxesAndResolution) {
  const auto path = fixture("special/no_positions.mat");
  EXPECT_THAT(refusal(path, {.axes = "xyz"}),
              AllOf(HasSubstr("--axes"), HasSubstr("--resolution")));
  EXPECT_THAT(refusal(path, {.resolution = {1}}), HasSubstr("--axes"));
  EXPECT_TRUE(load(path, {.axes = "xyz", .resolution = {1}}).map.occupied == pattern(3));
}

TEST_F(Matlab, WhatIsNoArrayIsExplained) {
  EXPECT_THAT(refusal(fixture("special/object.mat")), HasSubstr("occupancyMatrix"));
  const auto mixed = fixture("solid/logical_among_others.mat");
  EXPECT_THAT(refusal(mixed, {.dataset = "cells"}), HasSubstr("a cell array"));
  EXPECT_THAT(refusal(mixed, {.dataset = "z"}), HasSubstr("complex"));
}

}  // namespace
}  // namespace prm
