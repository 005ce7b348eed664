// Any bytes, taken as a table by PRM_TRY, must give finite points or a one-line Error.

#include <cmath>

#include "io/text/points.hpp"
#include "io/text/queries.hpp"
#include "io/text/table.hpp"
#include "io/text/text_file.hpp"
#include "tests/fuzz/require.hpp"

namespace prm {
namespace {

void require_finite(Point point) {
  require(std::isfinite(point.x) && std::isfinite(point.y) && std::isfinite(point.z));
}

[[maybe_unused]] void try_points(const std::string& bytes, const Map& map) {
  tolerate_errors([&] { require_finite(parse_point(bytes, "--from", map)); });
  tolerate_errors([&] {
    parse_table(decode_text(bytes), TableKind::kPoints, map, {},
                [](const TableRow& row) { require_finite(row.points[0]); });
  });
}

[[maybe_unused]] void try_yaml(const std::string& bytes, const Map& map) {
  tolerate_errors([&] {
    parse_points("points.yaml", decode_text(bytes), map, {},
                 [](const TableRow& row) { require_finite(row.points[0]); });
  });
}

[[maybe_unused]] void try_queries(const std::string& bytes, const Map& map) {
  tolerate_errors(
      [&] { require_finite(parse_query(bytes.substr(0, bytes.find('\n')), map).goal); });
  tolerate_errors([&] {
    for (const auto& [start, goal] : parse_queries(decode_text(bytes), map).queries) {
      require_finite(start);
      require_finite(goal);
    }
  });
}

}  // namespace
}  // namespace prm

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  prm::Map map{prm::BitGrid({4, 4, 1}), prm::BitGrid({4, 4, 1})};
  if (size % 2 == 1) map.georeference.anchor = prm::Place{47.4, 8.5, 400};
  prm::PRM_TRY({data, data + size}, map);
  return 0;
}
