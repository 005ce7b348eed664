#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "io/shapes/formats.hpp"
#include "io/text/fields.hpp"
#include "io/text/text_file.hpp"

namespace prm {
namespace {

/// MAVLink's MAV_CMD.
enum MavCommand {
  kMavWaypoint = 16,
  kMavLoiter = 17,
  kMavLoiterTurns = 18,
  kMavLoiterTime = 19,
  kMavLoiterToHeight = 31,
  kMavSplineWaypoint = 82,
  kMavPlacePayload = 94,
  kMavCornerIn = 5001,
  kMavCornerOut = 5002,
  kMavCircleIn = 5003,
  kMavCircleOut = 5004,
};

struct MavItem {
  ShapeFacts facts;
  double frame = 0;
  double command = 0;
  std::array<double, 7> params{};  ///< The last three are latitude, longitude and height.

  bool is(std::initializer_list<MavCommand> commands) const {
    return std::ranges::any_of(commands, [&](int each) { return each == command; });
  }
  /// Zeros say "where the vehicle is".
  bool has_place() const { return std::abs(params[4]) + std::abs(params[5]) > 0; }
  GivenPoint place() const { return {params[5], params[4]}; }
};

/// By MAVLink's MAV_FRAME, each of which has a twin for whole numbers.
Datum datum_of_frame(const MavItem& item) {
  if (item.frame == 0 || item.frame == 5) return Datum::kMap;
  if (item.frame == 3 || item.frame == 6) return Datum::kHome;
  if (item.frame == 10 || item.frame == 11) return Datum::kGround;
  item.facts.refuse(
      fmt::format("has the frame {}; give it a latitude and a longitude", item.frame));
}

Shape stop_of_item(const MavItem& item) {
  auto properties = std::make_shared<Properties>();
  // Ground stations write 0 for no yaw and no hold.
  if (item.is({kMavWaypoint, kMavSplineWaypoint, kMavLoiterTime}) && item.params[0] > 0)
    properties->add("hold", fmt::format("{}", item.params[0]));
  if (item.is({kMavWaypoint, kMavLoiter}) && std::abs(item.params[3]) > 0)
    properties->add("heading", fmt::format("{}", item.params[3]));
  Shape shape{item.facts};
  shape.properties = properties;
  shape.rings = {{{item.params[5], item.params[4], item.params[6], {}, datum_of_frame(item)}}};
  return shape;
}

/// The first item is home. Its stated height is only a plan: the vehicle takes off from the ground.
void add_stops(std::span<const MavItem> items, ShapeFile& file, const Monitor& monitor) {
  std::vector<double> others;
  for (const MavItem& item : items) {
    const bool is_home = &item == items.data() && item.is({kMavWaypoint}) && item.frame == 0;
    if (is_home && !item.has_place()) continue;
    if (item.has_place() && item.is({kMavWaypoint, kMavLoiter, kMavLoiterTurns, kMavLoiterTime,
                                     kMavLoiterToHeight, kMavSplineWaypoint, kMavPlacePayload})) {
      Shape stop = stop_of_item(item);
      if (is_home) stop.rings = {{{item.params[5], item.params[4], 0, {}, Datum::kGround}}};
      file.add(std::move(stop));
    } else {
      others.push_back(item.command);
    }
  }
  if (others.empty()) return;
  const std::size_t count = others.size();
  std::ranges::sort(others);
  others.erase(std::unique(others.begin(), others.end()), others.end());
  others.resize(std::min<std::size_t>(others.size(), 10));
  monitor.warn(fmt::format("{} of its items are no waypoints, and are left out (commands {})",
                           count, fmt::join(others, ", ")));
}

/// Each corner of a polygon is an item that says how many corners there are.
void add_fence_items(std::span<const MavItem> items, ShapeFile& file) {
  while (!items.empty()) {
    const MavItem& first = items.front();
    Shape shape{first.facts};
    shape.keep_in = first.is({kMavCornerIn, kMavCircleIn});
    shape.rings = {{first.place()}};
    items = items.subspan(1);
    if (first.is({kMavCircleIn, kMavCircleOut})) {
      shape.radius_m = first.params[0] > 0 ? first.params[0] : NAN;
      file.add(std::move(shape));
    } else if (first.is({kMavCornerIn, kMavCornerOut})) {
      shape.kind = Shape::kArea;
      for (std::vector<GivenPoint>& ring = shape.rings[0];
           static_cast<double>(ring.size()) != first.params[0]; items = items.subspan(1)) {
        if (items.empty() || items[0].command != first.command ||
            items[0].params[0] != first.params[0]) {
          shape.refuse(
              fmt::format("begins a polygon of {} corners, but {} are there; save the "
                          "fence again",
                          first.params[0], ring.size()));
        }
        ring.push_back(items[0].place());
      }
      file.add(std::move(shape));
    }
  }
  if (!file.shapes.empty()) return;
  throw Error(Failure::kInput,
              "it is a mission without a fence; give it to --waypoints, or save "
              "the fence as a file of its own");
}

void require_of_plan(bool condition, std::string_view otherwise) {
  if (condition) return;
  throw Error(Failure::kInput,
              fmt::format("its {}; save the plan again with QGroundControl", otherwise));
}

/// A plan has the latitude first, and GeoJSON the longitude.
GivenPoint plan_corner(const nlohmann::json& at, std::string_view part = "fence") {
  require_of_plan(at.is_array() && at.size() >= 2 && at[0].is_number() && at[1].is_number(),
                  fmt::format("{} has a point that is not [latitude, longitude]", part));
  return {at[1].get<double>(), at[0].get<double>()};
}

void add_plan_fence(const nlohmann::json& fence, ShapeFile& file) {
  for (const bool circles : {false, true}) {
    const nlohmann::json& shapes = member(fence, circles ? "circles" : "polygons");
    require_of_plan(shapes.is_array(),
                    R"(fence lacks the lists "polygons" and "circles" of version 2)");
    for (std::int64_t number = 0; const nlohmann::json& given : shapes) {
      Shape shape{{circles ? "the fence's circle" : "the fence's polygon", ++number}};
      const nlohmann::json& inclusion = member(given, "inclusion");
      require_of_plan(inclusion.is_boolean(),
                      R"(fence has a shape whose "inclusion" is not true or false)");
      shape.keep_in = inclusion.get<bool>();
      if (circles) {
        const nlohmann::json& radius = member(member(given, "circle"), "radius");
        shape.radius_m = radius.is_number() && radius > 0 ? radius.get<double>() : NAN;
        shape.rings = {{plan_corner(member(member(given, "circle"), "center"))}};
      } else {
        shape.kind = Shape::kArea;
        shape.rings.emplace_back();
        for (const auto& at : member(given, "polygon")) shape.rings[0].push_back(plan_corner(at));
      }
      file.add(std::move(shape));
    }
  }
}

MavItem plan_item(const nlohmann::json& given, std::int64_t number) {
  const nlohmann::json& params = member(given, "params");
  require_of_plan(
      member(given, "frame").is_number() && member(given, "command").is_number() &&
          params.is_array() && params.size() == 7,
      fmt::format("item {} is neither a command with seven params nor a survey", number));
  MavItem item{{"item", number}, given["frame"].get<double>(), given["command"].get<double>()};
  std::ranges::transform(params, item.params.begin(), [](const nlohmann::json& value) {
    return value.is_number() ? value.get<double>() : NAN;
  });
  return item;
}

std::vector<MavItem> plan_items(const nlohmann::json& mission) {
  const GivenPoint home = plan_corner(member(mission, "plannedHomePosition"), "home");
  std::vector<MavItem> items{{{}, 0, kMavWaypoint, {0, 0, 0, 0, home.y, home.x, 0}}};
  for (const nlohmann::json& given : member(mission, "items")) {
    const nlohmann::json& of_survey = member(member(given, "TransectStyleComplexItem"), "Items");
    if (of_survey.empty()) items.push_back(plan_item(given, std::ssize(items)));
    for (const nlohmann::json& part : of_survey)
      items.push_back(plan_item(part, std::ssize(items)));
  }
  return items;
}

}  // namespace

ShapeFile read_plan(const nlohmann::json& root, Wanted wanted, const Monitor& monitor) {
  ShapeFile file{.format = "a QGroundControl plan"};
  if (wanted == Wanted::kZones) {
    add_plan_fence(member(root, "geoFence"), file);
  } else {
    add_stops(plan_items(member(root, "mission")), file, monitor);
  }
  return file;
}

ShapeFile read_wpl(std::string_view text, Wanted wanted, const Monitor& monitor) {
  std::vector<MavItem> items;
  Lines lines(text);
  lines.next_filled();
  while (const auto line = lines.next_filled()) {
    monitor.check();
    if (line->starts_with('#')) continue;
    std::vector<double> numbers;
    const std::vector<std::string_view> words = split_words(*line);
    for (const std::string_view word : words) {
      if (const std::optional<double> number = parse_number(word)) numbers.push_back(*number);
    }
    if (words.size() != 12 || numbers.size() != 12 || !std::isfinite(numbers[3])) {
      reject_line(lines.number(), fmt::format("{} is not the 12 numbers of a mission's item; save "
                                              "the file again with its ground station",
                                              excerpt(*line)));
    }
    MavItem& item = items.emplace_back(MavItem{{"line", lines.number()}, numbers[2], numbers[3]});
    std::copy_n(numbers.begin() + 4, item.params.size(), item.params.begin());
  }
  ShapeFile file{.format = "MAVLink's QGC WPL"};
  if (wanted == Wanted::kZones) {
    add_fence_items(items, file);
  } else {
    add_stops(items, file, monitor);
  }
  return file;
}

}  // namespace prm
