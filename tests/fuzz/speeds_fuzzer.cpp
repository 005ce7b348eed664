// Any bytes, taken as a file of speed zones, must give limits that lie on the map, or a one-line
// Error.

#include <fstream>

#include "io/maps/formats.hpp"
#include "io/zones/speed_limits.hpp"
#include "kernels/model/given_graph.hpp"
#include "tests/fuzz/require.hpp"

namespace prm {
namespace {

void try_speed_zones(std::string_view bytes) {
  // HDF5's own parser is not ours to mend, and no YAML may name a file outside this folder.
  const std::string_view head = bytes.substr(0, kHeadBytes);
  if (is_hdf5(head) || (is_ros_yaml(head) && bytes.find_first_of("/\\") != std::string_view::npos))
    return;
  const std::vector<std::string> files{"input"};
  std::ofstream(files[0], std::ios::binary) << bytes;
  const Extent extent{8, 8, 1};
  Map map{BitGrid(extent), BitGrid(extent), Geometry({2, 2, 2}, {})};
  ThreadPool pool(1);
  tolerate_errors([&] { add_speed_zones(map, files, pool); });
  for (const SpeedRun& run : map.speed_zones) {
    require(run.limit > 0 && is_speed_limit(run.limit));
    require(extent.contains({run.first_x, run.y}) && run.first_x < run.end_x &&
            run.end_x <= extent.nx);
  }
}

}  // namespace
}  // namespace prm

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  prm::try_speed_zones({reinterpret_cast<const char*>(data), size});
  return 0;
}
