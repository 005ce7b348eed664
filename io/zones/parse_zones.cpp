#include "io/zones/parse_zones.hpp"

#include <fmt/core.h>

#include "io/text/text_file.hpp"
#include "io/zones/json_formats.hpp"
#include "kernels/base/limits.hpp"

namespace prm {

std::vector<Zone> parse_zones(std::string_view text, const Map& map, const Monitor& monitor) try {
  check_text_size(text.size(), limits::kZoneBytes, "a file of zones; keep only those near the map");
  const Json root = Json::parse(text);
  const bool is_plan =
      member(root, "fileType") == "Plan" || (root.contains("geoFence") && !root.contains("type"));
  return is_plan ? plan_fence(root, map, monitor) : geojson_zones(root, map, monitor);
} catch (const Json::exception& error) {
  const std::string_view what = error.what();
  const std::string_view cause = what.substr(what.find(' ') + 1);
  throw Error(Failure::kInput,
              fmt::format("it is neither a map nor whole GeoJSON ({}); give a mask, such as a "
                          "ROS YAML, GeoJSON polygons or a QGroundControl plan",
                          cause.substr(0, cause.find_first_of(":'"))));
}

}  // namespace prm
