// Any bytes, taken as a file of zones, must give zones that can be marked or a one-line Error.

#include <cmath>

#include "io/text/text_file.hpp"
#include "io/zones/heights.hpp"
#include "kernels/model/zone.hpp"
#include "tests/fuzz/require.hpp"

namespace prm {
namespace {

void try_zones(const std::string& bytes, Point origin, const Georeference& georeference) {
  const Extent extent{8, 8, 2};
  Map map{BitGrid(extent), BitGrid(extent), Geometry({20, 20, 20}, origin)};
  map.georeference = georeference;
  tolerate_errors([&] {
    for (const Area& area : parse_areas(decode_text(bytes), map)) {
      const Zone zone = with_heights(area, map);
      for (const std::vector<Point>& ring : zone.rings) {
        require(ring.size() >= (zone.radius_m > 0 ? 1 : 3));
        for (const Point at : ring) require(std::isfinite(at.x) && std::isfinite(at.y));
      }
      visit_zone(zone, map, all_of(extent),
                 [&](Cell first, std::int32_t end_x) { map.occupied.set_run(first, end_x); });
    }
  });
}

}  // namespace
}  // namespace prm

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string bytes(data, data + size);
  prm::try_zones(bytes, {}, {});
  prm::try_zones(bytes, {}, {.anchor = prm::Place{47.4, 8.5, 400}});
  prm::try_zones(bytes, {462200, 5249700, 400}, {.crs = 32632});
  return 0;
}
