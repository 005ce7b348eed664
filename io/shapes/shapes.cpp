#include "io/shapes/shapes.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>

#include "io/earth/georeference.hpp"
#include "io/earth/projection.hpp"
#include "io/shapes/formats.hpp"
#include "io/text/fields.hpp"
#include "io/text/text_file.hpp"
#include "io/text/titles.hpp"
#include "io/text/units.hpp"
#include "kernels/model/limits.hpp"

namespace prm {
namespace {

/// Beyond this, a double no longer holds a place to the millimetre.
constexpr double kFarthestM = 1e12;

/// Points may be JSON of any layout too, so only these keys make it a file of shapes.
bool names_shapes(std::string_view json) {
  return std::ranges::any_of(
      Words{R"("features")", R"("geometry")", R"("geometries")", R"("geoFence")", R"("fileType")",
            R"("Point")", R"("MultiPoint")", R"("LineString")", R"("MultiLineString")",
            R"(Polygon")"},
      [&](std::string_view word) { return json.find(word) != std::string_view::npos; });
}

std::optional<ShapeFile> parse_json_shapes(std::string_view text, Wanted wanted,
                                           const Monitor& monitor) {
  kShapesLimit.check(text.size());
  const nlohmann::json root = parse_json(text);
  if (member(root, "fileType") == "Plan" || (root.contains("geoFence") && !root.contains("type")))
    return read_plan(root, wanted, monitor);
  const auto has = [&](const char* key) { return root.contains(key); };
  if (wanted == Wanted::kStops &&
      std::ranges::none_of(std::array{"features", "geometry", "geometries", "coordinates"}, has))
    return std::nullopt;
  return read_geojson(root, monitor);
}

ShapeFile parse_xml_shapes(std::string_view text, const Monitor& monitor) {
  kShapesLimit.check(text.size());
  pugi::xml_document document;
  const pugi::xml_parse_result result =
      document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!result) {
    const std::string_view before = text.substr(0, result.offset);
    reject_line(std::ranges::count(before, '\n') + 1,
                fmt::format("it is not whole XML ({}); save it again", result.description()));
  }
  const pugi::xml_node root = document.document_element();
  if (!root.next_sibling().empty())
    throw Error(Failure::kInput, "it is several XML documents in a row; save them as one");
  if (among({"kml", "Document", "Folder", "Placemark"}, local_name(root)))
    return read_kml(document, monitor);
  if (local_name(root) == "gpx") return read_gpx(root, monitor);
  throw Error(Failure::kInput,
              fmt::format("it is XML of the kind {}; convert it to KML, GPX or GeoJSON, as with "
                          "`ogr2ogr -t_srs EPSG:4326 OUT.geojson IN`",
                          excerpt(root.name())));
}

}  // namespace

void Properties::add(std::string_view key, std::string_view value) {
  if (trim(value).empty()) return;
  keys.emplace_back(key);
  values.emplace_back(trim(value));
}

std::optional<std::string_view> Properties::find(std::string_view key) const {
  const std::string wanted = Title(key).key;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const Title title(keys[i]);
    if (title.key == wanted && (title.unit.empty() || title.unit == "m")) return values[i];
  }
  return std::nullopt;
}

void ShapeFacts::refuse(std::string_view predicate) const {
  throw Error(Failure::kInput, number > 0 ? fmt::format("{} {} {}", counted, number, predicate)
                                          : fmt::format("it {}", predicate));
}

std::optional<double> ShapeFacts::number_of(std::string_view key) const {
  const std::optional<std::string_view> text = properties->find(key);
  if (!text) return std::nullopt;
  const double value = parse_number(*text).value_or(NAN);
  if (std::isfinite(value) && text->find(',') == std::string_view::npos) return value;
  refuse(
      fmt::format("has a {} of {}; give a number, without a unit or a comma", key, excerpt(*text)));
}

std::optional<double> ShapeFacts::metres_of(std::string_view key) const {
  const std::optional<double> value = number_of(key);
  for (std::size_t i = 0; value && i < properties->keys.size(); ++i) {
    const std::string name = Title(properties->keys[i]).key;
    const std::string unit = lower_case(properties->values[i]);
    if ((name.ends_with("unit") || name.ends_with("units") || name.ends_with("uom")) &&
        among({"ft", "feet", "foot", "fl", "km", "kilometers", "kilometres", "mi", "miles", "nm"},
              unit)) {
      refuse(fmt::format("has a {} and the unit {}; give it in metres", key, excerpt(unit)));
    }
  }
  return value;
}

void ShapeFile::add(Shape shape) {
  for (const std::vector<GivenPoint>& ring : shape.rings) {
    if (shape.kind == Shape::kArea && ring.size() < 3)
      shape.refuse("has a ring of fewer than three corners; give it an area");
    if (ring.empty()) shape.refuse("has no coordinates; give it a place, or remove it");
    for (const GivenPoint& at : ring) {
      if (!(std::abs(at.x) + std::abs(at.y) + std::abs(at.z.value_or(0)) <= kFarthestM))
        shape.refuse(
            fmt::format("has a corner past the limit of {:g} m; check its unit", kFarthestM));
      if (!crs && !is_on_earth({at.y, at.x})) {
        shape.refuse(
            fmt::format("has the latitude {} and the longitude {}, which is no place on "
                        "Earth; see that the two are not swapped",
                        at.y, at.x));
      }
    }
  }
  if (!(shape.radius_m >= 0 && shape.radius_m <= kLargestRadiusM))
    shape.refuse("has a circle without a radius from 0 to 1,000 km; give it in metres");
  shapes.push_back(std::move(shape));
}

Unit ShapeFile::unit_on(const Map& map) const {
  if (!crs) {
    if (map.georeference) return Unit::kDegrees;
    throw Error(Failure::kInput,
                fmt::format("{} is in latitude and longitude, but {}", format, kPlaceTheMap));
  }
  bool could_be_degrees = true;
  for (const Shape& shape : shapes) {
    for (const GivenPoint& at : shape.rings[0]) could_be_degrees &= is_on_earth({at.y, at.x});
  }
  return unit_of_geojson(*crs, could_be_degrees, map);
}

std::optional<ShapeFile> parse_shapes(std::string_view text, Wanted wanted,
                                      const Monitor& monitor) {
  const std::string_view content =
      text.substr(std::min(text.size(), text.find_first_not_of(" \t\r\n")));
  if (content.starts_with("QGC WPL")) return read_wpl(text, wanted, monitor);
  // A table's header may be <x> <y>.
  if (content.starts_with("<?xml") ||
      (content.starts_with('<') && content.find('/') != content.npos))
    return parse_xml_shapes(content, monitor);
  const bool is_json = content.starts_with('{') || content.starts_with('[');
  if (is_json && (wanted == Wanted::kZones || names_shapes(content)))
    return parse_json_shapes(text, wanted, monitor);
  return std::nullopt;
}

void check_not_binary_shapes(const std::filesystem::path& path) {
  const std::string ending = lower_case(path.extension().string());
  if (ending == ".kmz") {
    throw Error(Failure::kInput,
                path.string() + ": it is zipped KML; unzip it, and give the .kml that it holds");
  }
  if (among({".shp", ".gpkg", ".fgb"}, ending)) {
    throw Error(Failure::kInput,
                path.string() +
                    ": it is a shapefile or the like; convert it with `ogr2ogr -t_srs EPSG:4326 "
                    "OUT.geojson IN`");
  }
}

}  // namespace prm
