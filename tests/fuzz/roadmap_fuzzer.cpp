// What prm parses itself in a roadmap file: the attributes of text, the map's flags, and the packed
// grids, zones and graph. Whole files would not get past their checksums.

#include <cstring>

#include "io/maps/overrides.hpp"
#include "io/roadmap/format.hpp"
#include "io/roadmap/packed_graph.hpp"
#include "io/roadmap/packed_grid.hpp"
#include "io/roadmap/packed_zones.hpp"
#include "tests/fuzz/require.hpp"

namespace prm {
namespace {

void try_attribute(const char* name, const std::string& bytes) {
  roadmap_format::Attributes attributes = roadmap_format::to_attributes({});
  attributes[name] = bytes;
  tolerate_errors([&] { roadmap_format::from_attributes(attributes); });
}

/// The first three bytes are the extent, and the rest the words.
void try_grid(std::span<const std::uint8_t> bytes) {
  if (bytes.size() < 3) return;
  const Extent extent{1 + bytes[0], 1 + bytes[1] % 32, 1 + bytes[2] % 4};
  std::vector<std::uint64_t> words((bytes.size() - 3) / 8);
  const std::int64_t masks = PackedGrid::mask_words(extent);
  if (std::ssize(words) < masks) return;
  std::memcpy(words.data(), &bytes[3], 8 * words.size());
  const PackedGrid packed{{words.begin(), words.begin() + masks},
                          {words.begin() + masks, words.end()}};
  tolerate_errors([&] {
    const BitGrid grid = unpack(packed, extent);
    require(unpack(pack(grid), extent) == grid);
  });
}

/// The first byte is the number of rings, and the rest the rings and then the corners.
void try_packed_zones(std::span<const std::uint8_t> bytes) {
  if (bytes.empty()) return;
  const std::size_t rings = 1 + bytes[0] % 8;
  const std::size_t ring_bytes = rings * sizeof(PackedZones::Ring);
  if (bytes.size() < 1 + ring_bytes + sizeof(Point)) return;
  const std::size_t corners = (bytes.size() - 1 - ring_bytes) / sizeof(Point);
  PackedZones packed{std::vector<PackedZones::Ring>(rings), std::vector<Point>(corners)};
  std::memcpy(packed.rings.data(), &bytes[1], ring_bytes);
  std::memcpy(packed.corners.data(), &bytes[1 + ring_bytes], corners * sizeof(Point));
  tolerate_errors([&] {
    const std::vector<Zone> zones = unpack(packed);
    require(unpack(pack(zones)).size() == zones.size());
  });
}

/// The text is the properties of a graph of two nodes and an edge.
void try_packed_graph(const std::string& text) {
  PackedGraph packed = pack(GivenGraph{.nodes = {{}, {}}, .edges = {{}}});
  packed.properties.assign(text.begin(), text.end());
  tolerate_errors([&] {
    const std::vector<char> lines = pack(unpack(packed)).properties;
    require(text.starts_with(std::string_view(lines.data(), lines.size())));
  });
}

void try_map_flags(const std::string& text) {
  std::string joined;
  for (const auto& [key, value] : split_map_flags(text))
    joined.append(" --").append(key).append(" ").append(value);
  require((' ' + text).ends_with(joined));
  require(!joined.empty() || !text.starts_with("--dataset "));
}

}  // namespace
}  // namespace prm

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(data, data + size);
  for (const char* name : {"datasets", "crs", "anchor"}) prm::try_attribute(name, text);
  prm::try_map_flags(text);
  prm::try_packed_graph(text);
  prm::try_packed_zones({data, size});
  prm::try_grid({data, size});
  return 0;
}
