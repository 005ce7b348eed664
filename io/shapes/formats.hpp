#pragma once

#include <pugixml.hpp>

#include "io/shapes/shapes.hpp"
#include "io/text/json.hpp"

/// One reader for each format of shapes. `parse_shapes` tells which applies.
namespace prm {

/// Also with the circles and heights of ED-318, and the zones of ED-269.
ShapeFile read_geojson(const nlohmann::json& root, const Monitor& monitor);
/// QGroundControl's plan, and MAVLink's plain text.
ShapeFile read_plan(const nlohmann::json& root, Wanted wanted, const Monitor& monitor);
ShapeFile read_wpl(std::string_view text, Wanted wanted, const Monitor& monitor);
ShapeFile read_kml(pugi::xml_node root, const Monitor& monitor);
ShapeFile read_gpx(pugi::xml_node root, const Monitor& monitor);

/// These go by an element's name without its namespace prefix.
std::string_view local_name(pugi::xml_node node);
pugi::xml_node child_named(pugi::xml_node parent, std::string_view name);
/// In the order of the file, without those inside another of them. Throws kInput past
/// limits::kNesting.
std::vector<pugi::xml_node> descendants_named(pugi::xml_node root,
                                              std::initializer_list<std::string_view> names);
/// All of it, also where a comment or a CDATA section parts it.
std::string text_in(pugi::xml_node element);

}  // namespace prm
