#include "io/text/boxes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/earth/projection.hpp"
#include "io/text/fields.hpp"
#include "io/text/units.hpp"

namespace prm {
namespace {

Point place_corner(GivenPoint corner, double default_z, const Map& map) {
  const double z = corner.z.value_or(default_z);
  if (corner.unit != Unit::kDegrees) return {corner.x, corner.y, z};
  const Place middle = map.georeference ? to_place(middle_of(map), map.georeference) : Place{};
  corner.z = std::isfinite(z) ? z : middle.alt_m;
  const Point at = *corner.on(map);
  return {at.x, at.y, std::isfinite(z) ? at.z : z};
}

WorldBox box_as(const GivenBox& box, Reading reading, const Map& map) {
  const GivenPoint a = read_as(box[0], reading);
  const GivenPoint b = read_as(box[1], reading);
  WorldBox placed{place_corner(a, -HUGE_VAL, map), place_corner(b, HUGE_VAL, map)};
  if (a.unit == Unit::kDegrees) {
    placed.along = east_at((a.y + b.y) / 2, a.x + std::remainder(b.x - a.x, 360) / 2, map);
  }
  return placed;
}

/// An obstacle of a metre, read as degrees, would swallow the map. So only a side of the box
/// counts.
bool has_side_on_map(const GivenBox& box, Reading reading, const Map& map) {
  const auto corner = [&](int of_x, int of_y) { return GivenPoint{box[of_x].x, box[of_y].y}; };
  const GivenBox sides[] = {{corner(0, 0), corner(0, 1)},
                            {corner(1, 0), corner(1, 1)},
                            {corner(0, 0), corner(1, 0)},
                            {corner(0, 1), corner(1, 1)}};
  return std::ranges::any_of(
      sides, [&](const GivenBox& side) { return box_as(side, reading, map).overlaps(map); });
}

WorldBox settle_box(const GivenBox& box, const Map& map, std::string_view way_out) {
  const auto lies_on_map = [&](Reading reading) {
    return reading == Reading::kMetres ? box_as(box, reading, map).overlaps(map)
                                       : has_side_on_map(box, reading, map);
  };
  return box_as(box, reading_of(box, lies_on_map, map, way_out), map);
}

}  // namespace

GivenBox parse_box(std::string_view text, std::string_view option) {
  const auto fields = split_fields(text, ',').value_or(std::vector<std::string>());
  const auto a = parse_given_point(std::span(fields).first(fields.size() / 2));
  const auto b = parse_given_point(std::span(fields).subspan(fields.size() / 2));
  if (a && b && a->unit == b->unit && fields.size() % 2 == 0) return {*a, *b};
  throw Error(Failure::kUsage,
              fmt::format("{} is {}; it must be X0,Y0[,Z0],X1,Y1[,Z1] in finite numbers, or in "
                          "degrees, such as 47.39N,8.54E,47.4N,8.55E",
                          option, excerpt(text)));
}

WorldBox place_box(const GivenBox& box, const Map& map) {
  return settle_box(box, map, kSettleInText);
}

void place_boxes(MapChange& change, const Map& map) {
  for (std::vector<WorldBox>* boxes : {&change.restore, &change.free, &change.block}) {
    for (WorldBox& box : *boxes) {
      const GivenBox given{{{box.a.x, box.a.y, box.a.z}, {box.b.x, box.b.y, box.b.z}}};
      box = settle_box(given, map, kSettleInArray);
    }
  }
}

std::optional<MapChange> parse_change(std::string_view line, const Map& map) {
  const std::string_view word = line.substr(0, line.find_first_of(" \t,"));
  if (word != "block" && word != "free" && word != "restore") return std::nullopt;
  const WorldBox box = place_box(parse_box(trim(line.substr(word.size())), word), map);
  if (word == "restore") return MapChange{.restore = {box}};
  if (word == "free") return MapChange{.free = {box}};
  check_blocks_something(box, map);
  return MapChange{.block = {box}};
}

}  // namespace prm
