#include "io/earth/georeference.hpp"

#include <fmt/core.h>

#include <cmath>

#include "io/earth/projection.hpp"
#include "io/text/fields.hpp"
#include "kernels/base/error.hpp"

namespace prm {

std::optional<std::int32_t> parse_crs(std::string_view text) {
  const std::string name = lower_case(trim(text));
  const std::size_t colon = name.rfind(':');
  if (colon != std::string::npos && name.find("epsg:") == std::string::npos) return std::nullopt;
  const std::int64_t code = parse_integer(name.substr(colon + 1)).value_or(0);
  const bool is_utm = (code > 32600 && code <= 32660) || (code > 32700 && code <= 32760);
  return is_utm ? std::optional<std::int32_t>(code) : std::nullopt;
}

std::optional<Place> parse_anchor(std::string_view text) {
  std::vector<double> numbers;
  for (const std::string& field : split_fields(text, ',').value_or(std::vector<std::string>())) {
    numbers.push_back(parse_number(field).value_or(NAN));
  }
  return anchor_of(numbers);
}

std::optional<Place> anchor_of(std::span<const double> numbers) {
  constexpr double kHighestM = 1e5;
  if (numbers.size() != 3) return std::nullopt;
  const Place place{numbers[0], numbers[1], numbers[2]};
  if (!is_on_earth(place) || !(std::abs(place.alt_m) <= kHighestM)) return std::nullopt;
  return place;
}

std::string crs_text(std::int32_t crs) {
  return fmt::format("EPSG:{}", crs);
}

std::string anchor_text(Place anchor) {
  return fmt::format("{},{},{}", anchor.lat_deg, anchor.lon_deg, anchor.alt_m);
}

std::string as_flag(const Georeference& georeference) {
  if (georeference.crs) return "--crs " + crs_text(*georeference.crs);
  return georeference.anchor ? "--anchor " + anchor_text(*georeference.anchor) : "";
}

void place_on_earth(Map& map, const Georeference& georeference) {
  if (!georeference) return;
  // A zone's eastings lie around 500 km. Surveys reach a little into the next zone.
  const Point at = middle_of(map);
  if (georeference.crs && !(at.x > 5e4 && at.x < 9.5e5 && at.y > -1e6 && at.y < 1.1e7)) {
    throw Error(Failure::kInput,
                fmt::format("the map lies at x = {:g}, y = {:g}, which is no easting and northing "
                            "of {}; give its --origin in that zone, or use --anchor LAT,LON,ALT",
                            at.x, at.y, crs_text(*georeference.crs)));
  }
  map.georeference = georeference;
}

void require_same_frame(const Map& map, const Map& other, std::string_view other_name) {
  if (!map.georeference || !other.georeference || map.georeference == other.georeference) return;
  throw Error(Failure::kInput,
              fmt::format("{} is placed by {}, and the map it is used with by {}; give one in the "
                          "same frame",
                          other_name, as_flag(other.georeference), as_flag(map.georeference)));
}

}  // namespace prm
