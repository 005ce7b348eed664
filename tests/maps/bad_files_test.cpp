#include <sys/resource.h>
#include <sys/stat.h>
#include <zip.h>

#include <csignal>

#include "io/hdf5/file.hpp"
#include "io/maps/write_map.hpp"
#include "io/zones/zones.hpp"
#include "kernels/model/limits.hpp"
#include "tests/maps/maps_support.hpp"

namespace prm {
namespace {

using BadFiles = InputTest;

TEST_F(BadFiles, WhatIsNoMapIsExplained) {
  EXPECT_THAT(refusal(scratch / "missing.h5"), HasSubstr("No such file"));
  EXPECT_THAT(refusal(scratch.path()), HasSubstr("folder"));
  ASSERT_EQ(mkfifo((scratch / "pipe").c_str(), 0600), 0);
  EXPECT_THAT(refusal(scratch / "pipe"), HasSubstr("pipe"));
  EXPECT_THAT(refusal(scratch.write("a.h5", "")), HasSubstr("empty"));
  EXPECT_THAT(refusal(scratch.write("a.h5", "hello")), HasSubstr("not a map"));
  EXPECT_THAT(refusal(scratch.write("a.nc", "CDF\1")), HasSubstr("nccopy"));
  EXPECT_THAT(refusal(fixture("special/lzf.h5")), AllOf(HasSubstr("'lzf'"), HasSubstr("gzip")));
}

TEST_F(BadFiles, ASurveyIsSentToPrmSurvey) {
  for (const auto& [name, content] : {std::pair{"site.laz", "LASF"},
                                      {"scan", "ply\r\nformat ascii 1.0"},
                                      {"scan.pcd", "VERSION 0.7"},
                                      {"points.XYZ", "1 2 3\n"},
                                      {"model.obj", "v 1 2 3\n"},
                                      {"model.glb", "glTF"}}) {
    EXPECT_THAT(refusal(scratch.write(name, content)), HasSubstr("`prm-survey FILE -o")) << name;
  }
}

TEST_F(BadFiles, AGeoTiffIsToldFromAPicture) {
  using namespace std::string_literals;
  // A header, and a directory of two entries up to the second one's tag.
  const std::string little = "II*\0\x08\0\0\0\2\0"s + std::string(12, '\1');
  const std::string big = "MM\0*\0\0\0\x08\0\2"s + std::string(12, '\1');
  const std::string wide =
      "II+\0\x08\0\0\0\x10\0\0\0\0\0\0\0\2\0\0\0\0\0\0\0"s + std::string(20, '\1');
  for (const std::string& geotiff : {little + "\x0E\x83", big + "\x83\x0E", wide + "\xAF\x87"}) {
    EXPECT_THAT(refusal(scratch.write("a.tif", geotiff)),
                AllOf(HasSubstr("prm-survey"), testing::Not(HasSubstr("PNG"))));
  }
  for (const std::string& picture : {little + "\1\1", big, "II*\0\xFF\xFF\xFF\xFF"s}) {
    EXPECT_THAT(refusal(scratch.write("a.tif", picture)), HasSubstr("save it as PNG"));
  }
}

TEST_F(BadFiles, ATruncatedFileOfAnyFormatIsRefusedQuietly) {
  std::vector<std::filesystem::path> paths{fixture("special/tree.bt"), fixture("special/tree.ot")};
  for (const char* folder : {"flat", "solid", "drone"}) {
    for (const auto& path : fixtures_in(folder)) {
      // A list of voxels does not say how long it is.
      if (path.extension() != ".3dmap") paths.push_back(path);
    }
  }
  testing::internal::CaptureStderr();
  for (const std::filesystem::path& path : paths) {
    const std::string whole = contents_of(path);
    for (const std::size_t size :
         {std::size_t{9}, whole.size() / 3, whole.size() / 2, whole.size() - 9}) {
      SCOPED_TRACE(path.string() + " cut to " + std::to_string(size));
      refusal(scratch.write("cut", whole.substr(0, size)), {.resolution = {1}});
    }
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST_F(BadFiles, DamagedCompressedDataIsRefused) {
  for (const auto& [name, from_end] :
       {std::pair{"solid/shuffle.h5", 6}, std::pair{"solid/checksum.h5", 2},
        std::pair{"solid/uint8_v7.mat", 2}, std::pair{"flat/l.png", 22}}) {
    std::string bytes = contents_of(fixture(name));
    bytes[bytes.size() - from_end] ^= 0x10;
    EXPECT_THAT(refusal(scratch.write("damaged", bytes), {.resolution = {1}}), HasSubstr("damaged"))
        << name;
  }
}

TEST_F(BadFiles, AChunkShorterThanItsShapeIsRefused) {
  // Four zeros as a zlib stream.
  constexpr std::uint8_t kShort[] = {0x78, 0x9C, 0x63, 0x60, 0x60, 0x60, 0, 0, 0, 4, 0, 1};
  constexpr hsize_t kStart[] = {0, 0};
  for (const unsigned skipped_filters : {0, 1}) {
    hdf5::File file = hdf5::File::create(scratch / "short.h5");
    ASSERT_GE(
        H5Dwrite_chunk(
            file.create_dataset("occupancy", H5T_NATIVE_UINT8, {900, 900}, {{900, 900}, 1}).id(),
            H5P_DEFAULT, skipped_filters, kStart, sizeof kShort, kShort),
        0);
    file.close();
    EXPECT_THAT(refusal(scratch / "short.h5"), HasSubstr("damaged"));
  }
}

TEST_F(BadFiles, ATinyFileThatDeclaresAHugeMapIsPastTheLimit) {
  std::string bitmap = contents_of(fixture("flat/1.bmp"));
  bitmap.replace(18, 8, "\0\0\0\2\0\0\0\2", 8);
  for (const auto& path :
       {fixture("special/huge.h5"), fixture("special/huge.mat"), fixture("special/huge_drone.mat"),
        fixture("special/huge.npy"), fixture("special/huge.png"), scratch.write("a.bmp", bitmap),
        scratch.write("a.pgm", "P5 100000000 10000000 255\n"),
        scratch.write("a.map", "type octile\nheight 100000000\nwidth 10000000\nmap\n"),
        scratch.write("a.3dmap", "voxel 100000 100000 100000\n"),
        scratch.write("a.bt", "# Octomap OcTree binary file\nsize 9\nres 1\ndata\nUU")}) {
    EXPECT_THAT(refusal(path, {.resolution = {1}}, Failure::kLimit), HasSubstr("past the limit"));
  }
}

TEST_F(BadFiles, DeepNestingAndLongLinesArePastTheLimit) {
  hdf5::File file = hdf5::File::create(scratch / "deep.h5");
  std::string path = "g";
  for (int depth = 0; depth <= limits::kNesting; ++depth, path += "/g") file.create_group(path);
  file.close();
  EXPECT_THAT(refusal(scratch / "deep.h5", {}, Failure::kLimit), HasSubstr("nests deeper"));
  EXPECT_THAT(refusal(fixture("special/deep.mat"), {}, Failure::kLimit), HasSubstr("nests deeper"));

  const std::string tree = "# Octomap OcTree binary file\nsize 9\nres 1\ndata\n";
  EXPECT_THAT(refusal(scratch.write("a.bt", tree + std::string(100'000, '\xFF'))),
              HasSubstr("deeper"));
  const auto wide =
      scratch.write("a.3dmap", "voxel 1 1 1\n" + std::string(limits::kLineBytes + 1, '0'));
  EXPECT_THAT(refusal(wide, {}, Failure::kLimit), HasSubstr("line 2 is past the limit"));
}

TEST_F(BadFiles, AnNpzOfTooManyMembersIsPastTheLimit) {
  const auto map_among = [&](std::int64_t members) {
    std::filesystem::path path = scratch / "many.npz";
    zip_t* archive = zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    zip_file_add(archive, "map.npy",
                 zip_source_file(archive, fixture("solid/c_order.npy").c_str(), 0, 0), 0);
    for (std::int64_t k = 1; k < members; ++k) zip_dir_add(archive, std::to_string(k).c_str(), 0);
    EXPECT_EQ(zip_close(archive), 0);
    return path;
  };
  EXPECT_EQ(load(map_among(limits::kNpzMembers)).map.occupied, pattern(3));
  EXPECT_THAT(refusal(map_among(limits::kNpzMembers + 1), {}, Failure::kLimit),
              HasSubstr("10001 members, past the limit of 10000"));
}

TEST_F(BadFiles, APolygonThatCrossesTooManyRowsIsPastTheLimit) {
  const auto add_zigzag = [&](std::int32_t rows) {
    std::string corners = "[0, -1]";
    for (int tooth = 0; tooth < 1000; ++tooth) corners += ", [9, 10000], [0, -1]";
    const std::string file =
        scratch.write("zigzag.json", R"({"type": "Polygon", "coordinates": [[)" + corners + "]]}");
    Map map{BitGrid({10, rows, 1}), BitGrid({10, rows, 1})};
    add_zones(map, {&file, 1}, pool);
  };
  EXPECT_NO_THROW(add_zigzag(10));  // What lies beyond the map does not count.
  EXPECT_THAT(
      [&] { add_zigzag(8001); },
      testing::Throws<Error>(AllOf(
          testing::Property(&Error::failure, Failure::kLimit),
          testing::Property(
              &Error::what,
              HasSubstr("zigzag.json: a polygon's sides cross the map's rows 16002000 times")))));
}

TEST_F(BadFiles, OtherFilesAreNeverFollowed) {
  EXPECT_THAT(refusal(fixture("special/external_link.h5")), HasSubstr("external link"));
  EXPECT_THAT(refusal(fixture("special/external_storage.h5")), HasSubstr("external storage"));
  EXPECT_THAT(refusal(fixture("special/virtual.h5")), HasSubstr("virtual dataset"));

  hdf5::File file = hdf5::File::create(scratch / "indirect.h5");
  const std::string target = fixture("solid/bool.h5");
  ASSERT_GE(H5Lcreate_external(target.c_str(), "/", file.id(), "far", H5P_DEFAULT, H5P_DEFAULT), 0);
  ASSERT_GE(H5Lcreate_soft("/far/occupancy", file.id(), "occupancy", H5P_DEFAULT, H5P_DEFAULT), 0);
  file.close();
  EXPECT_THAT(refusal(scratch / "indirect.h5"), HasSubstr("external link"));
  EXPECT_THAT(refusal(scratch / "indirect.h5", {.dataset = "far/occupancy"}),
              HasSubstr("external link"));
}

TEST_F(BadFiles, ReadingStopsWhenCancelled) {
  const std::atomic<bool> cancelled = true;
  monitor.cancel = &cancelled;
  for (const char* name : {"solid/shuffle.h5", "solid/uint8_v7.mat", "solid/c_order.npy",
                           "solid/voxels.3dmap", "flat/l.png", "special/tree.bt"}) {
    EXPECT_THAT(message_of(Failure::kCancelled, [&] { load(fixture(name), {.resolution = {1}}); }),
                HasSubstr("stopped"));
  }
}

TEST_F(BadFiles, AFailedWriteNamesItsCauseAndLeavesHdf5Usable) {
  const Map map = scenes::map_of(scenes::noise({600, 600, 1}, 0.5, 1));
  rlimit before{};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &before), 0);
  const rlimit small{8192, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &small), 0);
  const std::string message =
      message_of(Failure::kRuntime, [&] { write_map(scratch / "a.h5", map); });
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(message, HasSubstr("File too large"));

  write_map(scratch / "b.h5", map);
  EXPECT_TRUE(load(scratch / "b.h5").map == map);
}

}  // namespace
}  // namespace prm
