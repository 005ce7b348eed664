#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/given_point.hpp"
#include "io/text/text_file.hpp"
#include "kernels/base/monitor.hpp"

/// The points, lines and areas of GeoJSON, ED-269, KML, GPX and MAVLink's missions and fences, in
/// one form. Zones and waypoints are both made from it.
namespace prm {

/// A feature's fields as a table's row has them, with numbers as text.
struct Properties {
  std::vector<std::string> keys;
  std::vector<std::string> values;

  /// An empty value counts as none.
  void add(std::string_view key, std::string_view value);
  /// Case and punctuation do not matter, since a shapefile turns min_z into MIN_Z.
  std::optional<std::string_view> find(std::string_view key) const;
};

/// All of a shape but where it lies. The parts of one feature share these.
struct ShapeFacts {
  struct Limit {
    double height_m = 0;
    Datum datum = Datum::kMap;  ///< kMap is that of altitudes.
  };

  std::string_view counted = "feature";
  std::int64_t number = 0;  ///< From 1; 0 for a file that is one bare shape.
  std::shared_ptr<const Properties> properties = std::make_shared<Properties>();
  std::optional<Limit> lower;  ///< These two, where the format itself has them.
  std::optional<Limit> upper;

  /// Throws kInput with "feature 3 " before `predicate`.
  [[noreturn]] void refuse(std::string_view predicate) const;
  /// None if there is no such property. Throws kInput if it is no finite number.
  std::optional<double> number_of(std::string_view key) const;
  /// The same for a length. Throws too if another property gives a unit other than metres.
  std::optional<double> metres_of(std::string_view key) const;
};

inline constexpr double kLargestRadiusM = 1e6;

struct Shape : ShapeFacts {
  enum Kind { kPoint, kLine, kArea };

  Kind kind = kPoint;
  /// Of an area, the outline and then its holes. In degrees, x is the longitude.
  std::vector<std::vector<GivenPoint>> rings;
  double radius_m = 0;  ///< Above 0 for a point that is the centre of a circle.
  bool keep_in = false;
};

struct ShapeFile {
  /// Throws kInput for an area of fewer than three corners, or numbers past the limits.
  void add(Shape shape);
  /// The unit of the coordinates, by the rules of `unit_of_geojson`.
  Unit unit_on(const Map& map) const;

  std::string_view format;
  std::vector<Shape> shapes;
  /// What GeoJSON says of its frame, which may be empty. None in a format that has only degrees.
  std::optional<std::string> crs;
};

inline constexpr TextLimit kShapesLimit{limits::kZoneBytes,
                                        "a file of shapes; keep only those near the map"};

/// A mission's file holds both.
enum class Wanted { kZones, kStops };

/// None for a text that is in none of the formats. Throws kInput or kLimit for whatever it cannot
/// take, and warns of each kind of thing that it passes over.
std::optional<ShapeFile> parse_shapes(std::string_view text, Wanted wanted, const Monitor& monitor);

/// Throws kInput, with the way to convert it, if the ending is that of shapes in a binary format.
void check_not_binary_shapes(const std::filesystem::path& path);

}  // namespace prm
