#include <algorithm>
#include <cmath>

#include "io/hdf5/file.hpp"
#include "io/maps/write_map.hpp"
#include "tests/maps/maps_support.hpp"

namespace prm {
namespace {

class Arrays : public InputTest {
 protected:
  /// A file with one dataset, which `decorate` may add to.
  template <class T>
  std::filesystem::path write(const hdf5::Shape& shape, const std::vector<T>& values,
                              const std::function<void(hdf5::File&, hdf5::Dataset&)>& decorate = {},
                              const hdf5::Storage& storage = {}) {
    hdf5::File file = hdf5::File::create(scratch / "map.h5");
    hdf5::Dataset dataset = file.write<T>("occupancy", shape, values, storage);
    if (decorate) decorate(file, dataset);
    return scratch / "map.h5";
  }
};

TEST_F(Arrays, EveryFormatAndEncodingGivesTheSameCells) {
  for (const auto& [folder, layers] : {std::pair{"flat", 1}, std::pair{"solid", 3}}) {
    for (const std::filesystem::path& path : fixtures_in(folder)) {
      const Map map = load(path, {.resolution = {1}}).map;
      EXPECT_EQ(drawing(map), drawing(scenes::map_of(pattern(layers)))) << path;
      EXPECT_EQ(warnings, "") << path;
    }
  }
}

TEST_F(Arrays, ContentDecidesTheFormatNotTheEnding) {
  for (const char* name :
       {"c_order.npy", "bool.h5", "uint8_v7.mat", "uint8_v73.mat", "voxels.3dmap"}) {
    const auto path = scratch.write("map.yaml", contents_of(fixture("solid") / name));
    EXPECT_TRUE(load(path).map.occupied == pattern(3)) << name;
  }
}

TEST_F(Arrays, ValuesFollowTheRuleOrItsOverrides) {
  const auto path = write<float>({1, 6}, {0, 0.1F, 0.7F, 1, -1, NAN});
  EXPECT_EQ(drawing(load(path).map), ".###??");
  EXPECT_THAT(warnings, HasSubstr("--threshold"));
  EXPECT_EQ(drawing(load(path, {.threshold = 0.1}).map), "..##??");
  EXPECT_EQ(warnings, "");
  EXPECT_EQ(drawing(load(path, {.threshold = -0.5}).map), "####.?");
  EXPECT_EQ(drawing(load(path, {.free_value = 0.7}).map), "##.###");
}

TEST_F(Arrays, ManyDistinctValuesAreEachJudged) {
  std::vector<std::int16_t> values;
  std::string expected;
  for (int index = 0; index < 200; ++index) {
    values.push_back(static_cast<std::int16_t>(index * 37 % 101 - 20));
    expected += values.back() < 0 ? '?' : values.back() > 40 ? '#' : '.';
  }
  EXPECT_EQ(drawing(load(write({1, 200}, values), {.threshold = 40}).map), expected);
}

TEST_F(Arrays, AnyAxisOrderAndChunkingPutsEachValueInItsCell) {
  const hdf5::Shape shape{3, 67, 66};
  const BitGrid source = scenes::noise({66, 67, 3}, 0.3, 1);
  std::vector<std::int8_t> values;
  for (std::int64_t index = 0; index < source.extent().cells(); ++index) {
    values.push_back(source.test(source.extent().cell(index)) ? 1 : -(index % 7 == 0));
  }
  const std::vector<hdf5::Storage> storages{
      {}, {{2, 9, 1}, 1}, {{1, 67, 65}, 1, true}, {{3, 5, 7}}};
  std::string axes = "xyz";
  std::size_t turn = 0;
  do {
    const Map map = load(write(shape, values, {}, storages[turn++ % 4]), {.axes = axes}).map;
    std::int64_t wrong = 0;
    for (std::int64_t index = 0; index < std::ssize(values); ++index) {
      const Cell in_array = source.extent().cell(index);
      const std::array at{in_array.z, in_array.y, in_array.x};
      const Cell cell{at[axes.find('x')], at[axes.find('y')], at[axes.find('z')]};
      wrong += map.occupied.test(cell) - map.unknown.test(cell) != values[index] ||
               map.layout.index(cell, map.extent()) != index;
    }
    EXPECT_EQ(wrong, 0) << axes;
    EXPECT_EQ(map.occupied.count(), source.count()) << axes;
  } while (std::ranges::next_permutation(axes).found);
}

TEST_F(Arrays, AChunkMaySkipItsFilters) {
  const auto path = write<std::int16_t>(
      {2, 2}, {0, 0, 1, 0},
      [](auto&, hdf5::Dataset& dataset) {
        constexpr hsize_t kStart[] = {0, 0};
        constexpr std::int16_t kRaw[] = {-1, 1};
        EXPECT_GE(H5Dwrite_chunk(dataset.id(), H5P_DEFAULT, 3, kStart, sizeof kRaw, kRaw), 0);
      },
      {{1, 2}, 1, true});
  EXPECT_EQ(drawing(load(path).map), "?# #.");
}

TEST_F(Arrays, UnwrittenChunksHoldTheFillValue) {
  EXPECT_EQ(drawing(load(fixture("special/unwritten.h5")).map), ".#.??? ...??? ?????? ??????");
}

TEST_F(Arrays, GeometryComesFromTheDatasetThenTheRootThenDefaults) {
  const std::vector<std::uint8_t> cells(6);
  EXPECT_EQ(load(write({2, 3}, cells)).map.geometry, Geometry());
  EXPECT_THAT(notes, AllOf(HasSubstr("1 m"), HasSubstr("centred at 0")));

  const auto path = write({2, 3}, cells, [](hdf5::File& file, hdf5::Dataset& dataset) {
    file.set_attribute("resolution", 9);
    file.set_attribute("origin", std::vector{1, 2});
    dataset.set_attribute("resolution", std::vector{0.5});
    dataset.set_attribute("yaw", std::vector{0.25F});
  });
  EXPECT_EQ(load(path).map.geometry, Geometry({0.5, 0.5, 0.5}, {1, 2, -0.25}, 0.25));
  EXPECT_EQ(notes, "");
  EXPECT_EQ(load(path, {.resolution = {2, 3}, .origin = {4, 5, 6}}).map.geometry,
            Geometry({2, 3, 2}, {4, 5, 6}, 0.25));
}

TEST_F(Arrays, ABadResolutionIsRefused) {
  for (const double side : {0.0, -1.0, double{NAN}, double{INFINITY}}) {
    const auto path = write<std::uint8_t>({2, 2}, {0, 0, 0, 0}, [&](hdf5::File& file, auto&) {
      file.set_attribute("resolution", side);
    });
    EXPECT_THAT(refusal(path), HasSubstr("resolution"));
    EXPECT_THAT(message_of(Failure::kUsage, [&] { load(path, {.resolution = {side}}); }),
                HasSubstr("--resolution"));
    EXPECT_EQ(load(path, {.resolution = {1}}).map.geometry, Geometry());
  }
}

TEST_F(Arrays, SeveralCandidatesAreListed) {
  hdf5::File file = hdf5::File::create(scratch / "two.h5");
  file.write<int>("a", {2, 2}, std::vector{0, 0, 0, 1});
  file.create_group("g").write<int>("b", {2, 2}, std::vector{1, 0, 0, 0});
  file.close();
  EXPECT_THAT(refusal(scratch / "two.h5"),
              AllOf(HasSubstr("'a' (2 x 2), 'g/b' (2 x 2)"), HasSubstr("--dataset")));
  EXPECT_EQ(drawing(load(scratch / "two.h5", {.dataset = "/g/b"}).map), "#. ..");
  EXPECT_THAT(refusal(scratch / "two.h5", {.dataset = "c"}), HasSubstr("no array 'c'"));
}

TEST_F(Arrays, WrongOverridesAreUsageErrors) {
  for (const MapOverrides& wrong :
       {MapOverrides{.axes = "xx"}, MapOverrides{.axes = "xz"}, MapOverrides{.origin = {1}},
        MapOverrides{.threshold = NAN}, MapOverrides{.threshold = 1, .free_value = 1}}) {
    EXPECT_THAT(message_of(Failure::kUsage, [&] { wrong.validate(); }), HasSubstr("--"));
  }
  EXPECT_THAT(refusal(fixture("solid/bool.h5"), {.axes = "xy"}), HasSubstr("name z"));
  load(fixture("flat/grid.map"), {.axes = "xy"});
  EXPECT_THAT(warnings, HasSubstr("--axes has no effect"));
}

TEST_F(Arrays, WritingThenReadingIsTheIdentity) {
  for (const Extent extent : {Extent{1001, 1, 1}, Extent{1, 1, 1}, Extent{9000, 40, 2}}) {
    Map map =
        scenes::map_of(scenes::boxes(extent, 9, 30, 2), Geometry({0.1, 0.2, 0.3}, {-1, 2, 3}, 0.7));
    map.occupied.reset({});
    map.unknown.set({});
    map.waypoints = {{{1, 2, 3}, "Küche"}, {{4, 5, 6}, ""}};
    write_map(scratch / "map.h5", map);
    EXPECT_TRUE(load(scratch / "map.h5").map == map) << extent.nx;
  }
}

TEST_F(Arrays, MemoryGivesAMapToo) {
  const std::vector<double> values{0, 2, -1, 0, 0, NAN};
  const Geometry geometry({2, 2, 2}, {1, 1, 1});
  const Map map = map_from_array(values.data(), ElementType::kFloat64, {3, 2, 1}, geometry, pool);
  EXPECT_EQ(drawing(map), ".#? ..?");
  EXPECT_EQ(map.geometry, geometry);
}

}  // namespace
}  // namespace prm
