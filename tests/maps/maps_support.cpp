#include "tests/maps/maps_support.hpp"

#include <algorithm>

namespace prm {

std::filesystem::path fixture(const std::filesystem::path& name) {
  return source_file("tests/maps/files" / name);
}

std::vector<std::filesystem::path> fixtures_in(const std::string& folder) {
  std::vector<std::filesystem::path> paths(std::filesystem::directory_iterator(fixture(folder)),
                                           {});
  EXPECT_FALSE(paths.empty());
  std::ranges::sort(paths);
  return paths;
}

BitGrid pattern(std::int32_t layers) {
  BitGrid grid({70, 5, layers});
  for (const Cell c : scenes::all_cells(grid.extent())) {
    if ((3 * c.x + 5 * c.y + 7 * c.z + c.x * c.y) % 11 < 3) grid.set(c);
  }
  return grid;
}

std::string drawing(const Map& map) {
  std::string text;
  for (std::int64_t index = 0; index < map.extent().cells(); ++index) {
    const Cell c = map.extent().cell(index);
    if (index > 0 && c.x == 0) text += c.y == 0 ? " | " : " ";
    text += ".#?!"[map.occupied.test(c) + 2 * map.unknown.test(c)];
  }
  return text;
}

LoadedMap InputTest::load(const std::filesystem::path& path, const MapOverrides& overrides) {
  notes.clear();
  warnings.clear();
  return read_map(path, overrides, pool, monitor);
}

std::string InputTest::refusal(const std::filesystem::path& path, const MapOverrides& overrides,
                               Failure failure) {
  std::string message = message_of(failure, [&] { load(path, overrides); });
  EXPECT_TRUE(message.starts_with(path.string() + ": ")) << message;
  EXPECT_EQ(message.find('\n'), std::string::npos) << message;
  return message;
}

}  // namespace prm
