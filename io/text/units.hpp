#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "io/text/given_point.hpp"

/// Degrees or metres: the one rule for numbers that do not say which they are. GeoJSON is in
/// degrees, as its standard says. Other numbers are metres, unless they lie on the map only as
/// degrees, and they are refused if they lie on it either way.
namespace prm {

/// What the first two numbers of a point are.
enum class Reading { kMetres, kLatLon, kLonLat };

/// Whether the numbers in question lie on the map when they are read so.
using LiesOnMap = std::function<bool(Reading)>;

/// How the user can settle the unit.
inline constexpr std::string_view kSettleInText =
    "write degrees as 47.39N,8.54E, or metres as 47.39m,8.54m";
inline constexpr std::string_view kSettleInTable =
    "add the header lat,lon for degrees, or x (m),y (m) for metres";
inline constexpr std::string_view kSettleInArray =
    "convert degrees first (Map.from_degrees, prm_places_to_positions), or move metres a little";

inline constexpr std::string_view kSettleInGeoJson =
    R"(add "crs": "map" for metres, or "crs": "OGC:CRS84" for degrees)";
inline constexpr std::string_view kCrs84 = "OGC:CRS84";

/// A point that states its unit stays as it is.
GivenPoint read_as(GivenPoint point, Reading reading);

/// Whether any of the points that state no unit lies on the map.
bool any_on_map(std::span<const GivenPoint> points, Reading reading, const Map& map);

/// Of points that belong together, such as a table's. `order` is the reading in degrees that counts
/// if both fit. Throws kInput, ending with `way_out`.
Reading reading_of(std::span<const GivenPoint> points, const Map& map, std::string_view way_out,
                   Reading order = Reading::kLatLon);
/// The same for a shape with these corners, which may lie on the map though no corner does.
Reading reading_of(std::span<const GivenPoint> corners, const LiesOnMap& lies_on_map,
                   const Map& map, std::string_view way_out);

/// Of GeoJSON that names this crs, which may be empty. Metres that it does not call so are
/// kUnstated. Throws kInput for a frame that is neither degrees nor the map's.
Unit unit_of_geojson(std::string_view crs, bool could_be_degrees, const Map& map);
/// For shapes that were taken for degrees. Throws kInput if they miss the map, though they would
/// lie on it in another reading.
void check_degrees_are_meant(std::string_view crs, const LiesOnMap& lies_on_map);
/// For bare numbers that were taken for metres. Throws kInput if they could be degrees, and span
/// less than `least_m` and two cells.
void check_metres_are_meant(std::span<const Point> points, double least_m, const Map& map,
                            std::string_view way_to_say_metres);

/// Of a long list, so many rows decide.
inline constexpr std::size_t kRowsJudged = 1024;

/// Positions that a program passes as bare numbers, in the map's world. Metres are not copied, so
/// they must outlive this.
class Positions {
 public:
  Positions(std::span<const Point> given, const Map& map);

  std::span<const Point> points() const { return converted_.empty() ? given_ : converted_; }

 private:
  std::span<const Point> given_;
  std::vector<Point> converted_;
};

/// The same for one position.
Point position_of(Point given, const Map& map);

}  // namespace prm
