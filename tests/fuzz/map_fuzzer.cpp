// Any bytes that PRM_RECOGNISES takes for its format must give a sound map or a one-line Error.

#include <fstream>

#include "io/maps/formats.hpp"
#include "tests/fuzz/require.hpp"

namespace prm {
namespace {

/// No map, but its directory is searched for the tags of a GeoTIFF.
[[maybe_unused]] bool is_tiff(std::string_view head) {
  return head.starts_with("II") || head.starts_with("MM");
}

void require_sound(const Map& map) {
  require(map.extent() == map.unknown.extent());
  const BitGridView view = map.occupied.view();
  for (std::int64_t index = 0; index < view.word_count(); ++index) {
    const std::uint64_t unknown = map.unknown.words()[index];
    const std::uint64_t cells = view.cells_in_word(index % view.words_per_row());
    require((view.words[index] & unknown) == 0 && ((view.words[index] | unknown) & ~cells) == 0);
  }
}

void try_map(std::string_view bytes) {
  const std::string_view head = bytes.substr(0, kHeadBytes);
  // HDF5's own parser is not ours to mend.
  if (!PRM_RECOGNISES(head) || is_hdf5(head)) return;
  // tests/fuzz/run gives each fuzzer a folder of its own, with an image for a YAML to name.
  // No YAML may name a file outside it.
  if (is_ros_yaml(head) && bytes.find_first_of("/\\") != std::string_view::npos) return;
  std::ofstream("input", std::ios::binary) << bytes;
  ThreadPool pool(1);
  const MapOverrides overrides{.resolution = std::vector<double>(is_image(head) ? 1 : 0, 0.5)};
  tolerate_errors([&] { require_sound(read_map("input", overrides, pool).map); });
}

}  // namespace
}  // namespace prm

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  prm::try_map({reinterpret_cast<const char*>(data), size});
  return 0;
}
