// What prm parses itself in a roadmap file: the list of datasets and the packed grids. Whole files
// would not get past their checksums.

#include <cstring>

#include "io/roadmap/format.hpp"
#include "io/roadmap/packed_grid.hpp"
#include "tests/fuzz/require.hpp"

namespace prm {
namespace {

void try_datasets(const std::string& bytes) {
  roadmap_format::Attributes attributes = roadmap_format::to_attributes({});
  attributes["datasets"] = bytes;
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

}  // namespace
}  // namespace prm

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  prm::try_datasets({data, data + size});
  prm::try_grid({data, size});
  return 0;
}
