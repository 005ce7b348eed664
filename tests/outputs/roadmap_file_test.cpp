#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "io/roadmap/map_checksum.hpp"
#include "io/roadmap/roadmap_reader.hpp"
#include "io/roadmap/roadmap_writer.hpp"
#include "tests/outputs/faults.hpp"
#include "tests/outputs/samples.hpp"
#include "tests/support/scenes.hpp"
#include "tests/support/scratch.hpp"

namespace prm {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

bool same(const Sample& a, const Sample& b) {
  const auto parts = [](const Sample& sample) {
    const RoadmapData& r = sample.roadmap;
    return std::tie(r.map, r.robot, r.settings, r.contents, r.nodes, r.graph, r.routes,
                    r.edge_count, r.component_count, sample.collisions, sample.distances,
                    sample.steps);
  };
  return parts(a) == parts(b);
}

TEST(RoadmapFile, WriteThenReadIsTheIdentity) {
  const Scratch folder;
  for (std::uint64_t seed = 0; seed < 36; ++seed) {
    const Sample sample = random_sample(seed);
    write_sample(sample, folder / "a.h5", 1 + seed % 7);
    EXPECT_TRUE(same(read_sample(folder / "a.h5"), sample)) << "seed " << seed;
  }
}

TEST(RoadmapFile, TheBytesDoNotDependOnTheBlocks) {
  const Scratch folder;
  write_sample(full_sample(), folder / "a.h5", 1);
  write_sample(full_sample(), folder / "b.h5", 100);
  EXPECT_TRUE(contents_of(folder / "a.h5") == contents_of(folder / "b.h5"));
}

TEST(RoadmapFile, TheSummaryDescribesIt) {
  const Scratch folder;
  const RoadmapData roadmap = full_sample().roadmap;
  write_sample(full_sample(), folder / "a.h5");
  const RoadmapSummary summary = RoadmapReader(folder / "a.h5").summary();
  EXPECT_EQ(summary.map_checksum, map_checksum(roadmap.map));
  EXPECT_EQ(summary.node_count, 12);
  EXPECT_TRUE(is_roadmap(folder / "a.h5"));
  EXPECT_FALSE(is_roadmap(folder.write("text.h5", "prm-roadmap")));
  EXPECT_FALSE(is_roadmap(folder / "absent.h5"));
}

// `prm build` of release 0.1.0 wrote this file. Never make it again: every release must open it.
TEST(RoadmapFile, VersionOneStillOpens) {
  const Sample sample = read_sample(source_file("tests/outputs/fixtures/version1.h5"));
  const RoadmapData& roadmap = sample.roadmap;
  EXPECT_EQ(roadmap.map.extent(), (Extent{40, 30, 1}));
  EXPECT_TRUE(roadmap.map.occupied.test({20, 0, 0}));
  EXPECT_EQ(roadmap.map.unknown.count(), 12);
  EXPECT_EQ(map_checksum(roadmap.map), 0xb0e648f4b4108f79U);
  EXPECT_EQ(roadmap.robot.robot_radius_m, 0.2);
  EXPECT_EQ(std::get<std::string>(roadmap.settings.at("sampler")), "mix");
  EXPECT_EQ(roadmap.graph.edge_count(), 408);
  EXPECT_EQ(sample.steps.size(), 44U * 44);
  EXPECT_EQ(roadmap.map.waypoints.at(3).name, "sealed");
  EXPECT_THAT(roadmap.routes.tour, ElementsAre(0, 1, 2));
  EXPECT_TRUE(roadmap.routes.closed_tour);
  EXPECT_NEAR(roadmap.routes.tour_length_m, 44.148, 1e-3);
}

TEST(RoadmapFile, AnUnfinishedBuildLeavesNothing) {
  const Scratch folder;
  const RoadmapData roadmap = full_sample().roadmap;
  std::atomic<bool> cancel = false;
  {
    RoadmapWriter writer(folder / "a.h5", {&cancel});
    writer.begin(roadmap);
    EXPECT_THAT(message_of(Failure::kRuntime, [&] { writer.finish(roadmap); }),
                HasSubstr("too few values"));
    RoadmapWriter cancelled(folder / "b.h5", {&cancel});
    cancel = true;
    message_of(Failure::kCancelled, [&] { cancelled.begin(roadmap); });
  }
  EXPECT_THAT(names_in(folder.path()), IsEmpty());
}

TEST(RoadmapFile, AFullDiskAtAnyPointKeepsTheOldFile) {
  const Scratch folder;
  const fs::path file = folder / "a.h5";
  const Sample sample = full_sample();
  write_sample(sample, file);
  const std::string old = contents_of(file);
  for (std::size_t bytes = 0; bytes < old.size(); bytes += 1000) {
    EXPECT_THAT(message_of(Failure::kRuntime,
                           [&] {
                             const FileSizeLimit limit(bytes);
                             write_sample(sample, file);
                           }),
                HasSubstr(file.string()));
  }
  EXPECT_TRUE(contents_of(file) == old);
  EXPECT_THAT(names_in(folder.path()), ElementsAre("a.h5"));
  write_sample(sample, folder / "b.h5");
  EXPECT_TRUE(same(read_sample(folder / "b.h5"), sample));
}

TEST(RoadmapFile, SaysWhatItWasGivenInstead) {
  const Scratch folder;
  const auto refusal = [](const fs::path& file) {
    return message_of(Failure::kInput, [&] { RoadmapReader{file}; });
  };
  EXPECT_THAT(refusal(folder / "absent.h5"), HasSubstr("cannot read it"));
  EXPECT_THAT(refusal(folder.path()), HasSubstr("folder"));
  EXPECT_THAT(refusal(folder.write("map.yaml", "image: map.pgm")), HasSubstr("not a roadmap"));
}

TEST(RoadmapFile, TruncationIsRefusedAtOnce) {
  const Scratch folder;
  write_sample(full_sample(), folder / "a.h5");
  const std::string whole = contents_of(folder / "a.h5");
  for (const std::size_t size : {0UL, 9UL, 600UL, whole.size() / 2, whole.size() - 1}) {
    const fs::path cut = folder.write("cut.h5", whole.substr(0, size));
    EXPECT_THAT(message_of(Failure::kInput, [&] { RoadmapReader{cut}; }), HasSubstr("cut.h5"));
  }
}

TEST(RoadmapFile, AFlippedBitIsRefusedOrChangesNothing) {
  const Scratch folder;
  const Sample sample = full_sample();
  write_sample(sample, folder / "a.h5");
  const std::string whole = contents_of(folder / "a.h5");
  std::mt19937 random(whole.size());
  int refused = 0;
  for (int trial = 0; trial < 150; ++trial) {
    std::string bytes = whole;
    const std::size_t at = random() % bytes.size();
    bytes[at] = static_cast<char>(bytes[at] ^ 1 << random() % 8);
    try {
      EXPECT_TRUE(same(read_sample(folder.write("b.h5", bytes)), sample)) << "byte " << at;
    } catch (const Error& error) {
      EXPECT_EQ(error.failure(), Failure::kInput) << error.what();
      ++refused;
    }
  }
  EXPECT_GT(refused, 75);  // The rest hit bytes that HDF5 leaves unused.
}

TEST(RoadmapFile, NonsenseWithRightChecksumsIsRefused) {
  struct Case {
    const char* message;
    void (*spoil)(Sample&, RoadmapData&);
  };
  const Case cases[] = {
      {"outside the map", [](Sample&, RoadmapData& r) { r.nodes[3].x = 70; }},
      {"outside the map", [](Sample&, RoadmapData& r) { r.nodes[3].z = -1; }},
      {"blocked cell", [](Sample&, RoadmapData& r) { r.map.occupied.set(r.nodes[0]); }},
      {"both occupied and unknown",
       [](Sample&, RoadmapData& r) { r.map.unknown = r.map.occupied; }},
      {"fit its extent", [](Sample&, RoadmapData& r) { r.map.occupied.set({71, 0, 0}); }},
      {"source_axes", [](Sample&, RoadmapData& r) { r.map.layout.axes = {0, 0, 5}; }},
      {"robot_radius", [](Sample&, RoadmapData& r) { r.robot.robot_radius_m = NAN; }},
      {"out of range", [](Sample&, RoadmapData& r) { r.graph.indices[0] = 12; }},
      {"out of range", [](Sample&, RoadmapData& r) { r.graph.indices[0] = -1; }},
      {"indptr", [](Sample&, RoadmapData& r) { r.graph.indptr[4] = 1'000'000; }},
      {"wrong shape", [](Sample&, RoadmapData& r) { r.graph.indptr.pop_back(); }},
      {"wrong shape", [](Sample&, RoadmapData& r) { r.graph.lengths_m.pop_back(); }},
      {"impossible length", [](Sample&, RoadmapData& r) { r.graph.lengths_m[0] = -1; }},
      {"/graph is not symmetric", [](Sample&, RoadmapData& r) { r.graph.lengths_m[0] *= 2; }},
      {"edge count", [](Sample&, RoadmapData& r) { ++r.edge_count; }},
      {"more components", [](Sample&, RoadmapData& r) { r.component_count = 13; }},
      {"/waypoints/node", [](Sample&, RoadmapData& r) { r.routes.nodes[1] = 12; }},
      {"/routes/offsets", [](Sample&, RoadmapData& r) { r.routes.offsets[1] = 1'000; }},
      {"/routes/length", [](Sample&, RoadmapData& r) { r.routes.lengths_m[1] = NAN; }},
      {"/routes/tour", [](Sample&, RoadmapData& r) { r.routes.tour[1] = 3; }},
      {"/routes/tour", [](Sample&, RoadmapData& r) { r.routes.tour[1] = 0; }},
      {"leaves the map", [](Sample&, RoadmapData& r) { r.routes.points[0].x = INFINITY; }},
      {"not 0 or 1", [](Sample& s, RoadmapData&) { s.collisions[1] = s.collisions[12] = 2; }},
      {"zero diagonal", [](Sample& s, RoadmapData&) { s.collisions[13] = 1; }},
      {"/N is not symmetric", [](Sample& s, RoadmapData&) { s.collisions[5] ^= 1; }},
  };
  const Scratch folder;
  for (const Case& test : cases) {
    Sample sample = full_sample();
    test.spoil(sample, sample.roadmap);
    write_sample(sample, folder / "a.h5");
    EXPECT_THAT(message_of(Failure::kInput, [&] { read_sample(folder / "a.h5"); }),
                AllOf(HasSubstr("a.h5"), HasSubstr(test.message)));
  }
}

TEST(MapChecksum, FollowsCellsAndGeometryAlone) {
  const auto map_with = [](Point side, Point origin, double yaw) {
    return scenes::map_of(scenes::with_blocked({9, 4, 2}, {{1, 2, 0}}), {side, origin, yaw});
  };
  const Map map = map_with({0.3, 0.3, 0.3}, {-0.15, 5e6, 0}, 0);
  const std::uint64_t checksum = map_checksum(map);

  Map alike = map_with({0.9 - 0.6, 0.3, 0.3}, {0.15 - 0.1 * 3, 5e6, -1e-17}, -0.0);
  alike.layout.axes = {1, 0, 2};
  alike.waypoints.push_back({});
  EXPECT_EQ(map_checksum(alike), checksum);

  std::vector<Map> others(3, map);
  others[0].occupied.set({8, 3, 1});
  std::swap(others[1].occupied, others[1].unknown);
  others[2] = scenes::map_of(scenes::with_blocked({10, 4, 2}, {{1, 2, 0}}), map.geometry);
  others.push_back(map_with({0.3, 0.3, 0.30001}, {-0.15, 5e6, 0}, 0));
  others.push_back(map_with({0.3, 0.3, 0.3}, {-0.15, 5e6 + 0.001, 0}, 0));
  others.push_back(map_with({0.3, 0.3, 0.3}, {-0.15, 5e6, 0}, 1e-5));
  for (const Map& other : others) EXPECT_NE(map_checksum(other), checksum);
}

}  // namespace
}  // namespace prm
