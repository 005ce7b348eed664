// What prm parses itself in a roadmap file: the attributes of text, the packed grids and the packed
// zones. Whole files would not get past their checksums.

#include <cstring>

#include "io/roadmap/format.hpp"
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

}  // namespace
}  // namespace prm

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  for (const char* name : {"datasets", "crs", "anchor"})
    prm::try_attribute(name, {data, data + size});
  prm::try_packed_zones({data, size});
  prm::try_grid({data, size});
  return 0;
}
