#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "kernels/model/map.hpp"

/// A georeference as users and files write it.
namespace prm {

inline constexpr std::string_view kCrsForm =
    "a WGS 84 UTM zone: EPSG:32601 to 32660 in the north, or EPSG:32701 to 32760 in the south";
inline constexpr std::string_view kAnchorForm =
    "LAT,LON,ALT, with the latitude within 90 degrees, the longitude within 180 and the height "
    "within 100 km";
/// The way out for whatever needs a georeference and has none.
inline constexpr std::string_view kPlaceTheMap =
    "the map has no place on Earth; build with --crs EPSG:CODE if it is in UTM, or with --anchor "
    "LAT,LON,ALT for its point 0,0,0";

/// These give none for what is not of the form above.
std::optional<std::int32_t> parse_crs(std::string_view text);
std::optional<Place> parse_anchor(std::string_view text);
std::optional<Place> anchor_of(std::span<const double> numbers);

std::string crs_text(std::int32_t crs);
std::string anchor_text(Place anchor);
/// "--crs EPSG:32632" or "--anchor 47,8,400"; empty for none.
std::string as_flag(const Georeference& georeference);

/// Gives the map that georeference in place of its own, unless it is empty. Throws kInput if the
/// map's coordinates cannot be of that UTM zone.
void place_on_earth(Map& map, const Georeference& georeference);

/// Throws kInput if both maps have a place on Earth, and not the same.
void require_same_frame(const Map& map, const Map& other, std::string_view other_name);

}  // namespace prm
