#include "tests/maps/maps_support.hpp"

namespace prm {
namespace {

constexpr const char* kThresholds = "free_thresh: 0.196\noccupied_thresh: 0.65\n";
constexpr const char* kBlackTopLeft = "P2 3 2 255  0 255 255  255 255 255";
constexpr const char* kGreys = "P2 7 1 255  0 1 100 101 204 205 254";

class RobotMaps : public InputTest {
 protected:
  std::filesystem::path ros(std::string_view image, const std::string& keys = kThresholds,
                            const std::string& origin = "[0, 0, 0]") {
    scratch.write("maps/images/a.pgm", image);
    return scratch.write("maps/a.yaml",
                         "image: images/a.pgm\nresolution: 1\norigin: " + origin + '\n' + keys);
  }
};

TEST_F(RobotMaps, TheImagesBottomRowIsYZero) {
  const Map map = load(ros(kBlackTopLeft)).map;
  EXPECT_TRUE(map.occupied.test(map.locate({0.5, 1.5, 0}).value()));
  EXPECT_FALSE(map.occupied.test(map.locate({0.5, 0.5, 0}).value()));
  EXPECT_EQ(map.geometry.centre({}).z, 0);
}

TEST_F(RobotMaps, YawTurnsTheMapAboutItsCorner) {
  const Map map = load(ros(kBlackTopLeft, kThresholds, "[0, 0, 1.5707963267948966]")).map;
  EXPECT_LT(distance(map.geometry.centre({2, 0, 0}), {-0.5, 2.5, 0}), 1e-12);
}

TEST_F(RobotMaps, ModesAndNegateFollowTheirRules) {
  const std::string usual = kThresholds;
  EXPECT_EQ(drawing(load(ros(kGreys)).map), "##????.");
  EXPECT_EQ(warnings, "");
  EXPECT_EQ(drawing(load(ros(kGreys, usual + "mode: scale")).map), "######.");
  EXPECT_EQ(drawing(load(ros(kGreys, usual + "mode: raw")).map), ".##????");
  EXPECT_EQ(drawing(load(ros(kGreys, usual + "negate: 1")).map), "..??###");
  EXPECT_EQ(drawing(load(ros(kGreys, usual + "negate: true")).map), "..??###");
  EXPECT_EQ(drawing(load(ros(kGreys), {.threshold = 0.5}).map), "####...");
  EXPECT_EQ(drawing(load(ros(kGreys), {.free_value = 100}).map), "##.####");
  // In float32, 1 - 204/255 is just below 0.2.
  EXPECT_EQ(drawing(load(ros(kGreys, "free_thresh: 0.2\noccupied_thresh: 1")).map), "#???...");
  EXPECT_THAT(warnings, HasSubstr("grey 205"));
}

TEST_F(RobotMaps, AnyTransparencyIsUnknownAndColoursAreAveraged) {
  for (const char* name : {"special/alpha.png", "special/alpha_palette.png"}) {
    EXPECT_EQ(drawing(load(ros(contents_of(fixture(name)))).map), ".??#") << name;
  }
}

TEST_F(RobotMaps, ABareImageNeedsAResolution) {
  const auto path = scratch.write("a.pgm", kBlackTopLeft);
  EXPECT_THAT(refusal(path), HasSubstr("--resolution"));
  const Map map = load(path, {.resolution = {2}}).map;
  EXPECT_EQ(drawing(map), "... #..");
  EXPECT_EQ(map.geometry, Geometry({2, 2, 2}, {0, 0, -1}));
}

TEST_F(RobotMaps, ABinaryPgmMayStartWithASampleThatLooksLikeSpace) {
  EXPECT_EQ(drawing(load(ros("P5\n2 1\n255\n\n\xFE")).map), "#.");
  EXPECT_EQ(drawing(load(ros("P5\r\n2 1\r\n255\r\n\xFE ")).map), ".#");
}

TEST_F(RobotMaps, AWrongYamlIsExplained) {
  EXPECT_THAT(refusal(ros(kGreys, "mode: fuzzy")), HasSubstr("line 4: 'mode' must be trinary"));
  EXPECT_THAT(refusal(ros(kGreys, "free_thresh: 25")), HasSubstr("from 0 to 1"));
  EXPECT_THAT(refusal(ros(kGreys, "free_thresh: 0.9\noccupied_thresh: 0.65")),
              HasSubstr("above occupied_thresh"));
  EXPECT_THAT(refusal(ros(kGreys, "resolution: 2")), HasSubstr("given twice"));
  EXPECT_THAT(refusal(ros(kGreys, "", "[1,5, 2,5, 0]")), HasSubstr("decimal points"));
  EXPECT_THAT(refusal(ros(kGreys, "", "[0, 0")), HasSubstr("not valid YAML"));
  EXPECT_THAT(refusal(ros(kGreys, "", std::string(5000, '['))), HasSubstr("not valid YAML"));
  EXPECT_THAT(refusal(ros("P2 1 1 255 256")), HasSubstr("a.pgm: the file is truncated or damaged"));
  EXPECT_THAT(refusal(scratch.write("b.yaml", "image: none.pgm\nresolution: 0\norigin: [0, 0]")),
              HasSubstr("the resolution is 0"));
  EXPECT_THAT(refusal(scratch.write("b.yaml", "image: none.pgm\nresolution: 1\norigin: [0, 0]")),
              HasSubstr("none.pgm: cannot read it: No such file"));
}

TEST_F(RobotMaps, AnImageThatMovedWithItsYamlIsFound) {
  const auto image = scratch.write("a.pgm", kBlackTopLeft);
  const auto yaml = scratch.write("a.yaml", "image: " + (scratch / "old/a.pgm").string() +
                                                "\nresolution: 1\norigin: [0, 0, 0]");
  EXPECT_EQ(drawing(load(yaml).map), "... #..");
  EXPECT_THAT(warnings, HasSubstr("there is no"));
  EXPECT_EQ(ros_image_of(yaml), image);
}

TEST_F(RobotMaps, AFoldersMapsAreToldFromItsOtherFiles) {
  EXPECT_TRUE(looks_like_map(ros(kGreys)));
  EXPECT_TRUE(looks_like_map(scratch.write("damaged.H5", "")));
  EXPECT_TRUE(looks_like_map(scratch.write("no_ending", contents_of(fixture("solid/bool.h5")))));
  for (const auto& other : {scratch.write("compose.yaml", "image: ubuntu:22.04\n"),
                            scratch.write("a.map.scen", "version 1\n"), scratch / "missing.txt",
                            source_file("data/office_queries.csv")}) {
    EXPECT_FALSE(looks_like_map(other)) << other;
    EXPECT_EQ(ros_image_of(other), std::nullopt);
  }
}

TEST_F(RobotMaps, OctomapLeavesFillTheirCubesAndAbsentSpaceIsUnknown) {
  const std::string layer = "?.... ?.... ?.... ?....";
  const std::string expected = layer + " | " + layer + " | #" + layer.substr(1) + " | " + layer;
  for (const char* name : {"special/tree.bt", "special/tree.ot", "special/colour.ot"}) {
    const Map map = load(fixture(name)).map;
    EXPECT_EQ(drawing(map), expected);
    EXPECT_EQ(map.geometry, Geometry({0.5, 0.5, 0.5}, {-0.5, 0, 0}));
  }
}

TEST_F(RobotMaps, MovingAiCellsAreCentredOnTheirOwnCoordinates) {
  const Map map =
      load(scratch.write("a.map", "type octile\r\nheight 2\r\nwidth 3\r\nmap\r\n@.G\r\nSTW")).map;
  EXPECT_EQ(drawing(map), "#.. .##");
  EXPECT_EQ(map.geometry.centre({2, 1, 0}), (Point{2, 1, 0}));
  EXPECT_EQ(notes, "");
}

TEST_F(RobotMaps, AWrongMovingAiLineIsNamed) {
  const auto refused = [&](const std::string& text) { return refusal(scratch.write("a", text)); };
  const std::string header = "type octile\nheight 2\nwidth 2\nmap\n";
  EXPECT_THAT(refused(header + "..\n...\n"), HasSubstr("line 6: the row has 3 cells"));
  EXPECT_THAT(refused(header + "..\n..\n..\n"), HasSubstr("line 7: there are more rows"));
  EXPECT_THAT(refused("voxel 2 2 2\n0 0 0\n0 2 0\n"),
              HasSubstr("line 3: the cell '0 2 0' is outside"));
  EXPECT_THAT(refused("voxel 2 2 2\n0 -1 0\n"), HasSubstr("line 2: '-1'"));
  EXPECT_THAT(refused("voxel 2 2 2\n0 1"), HasSubstr("line 2"));
}

}  // namespace
}  // namespace prm
