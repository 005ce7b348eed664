#include "io/roadmap/format.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <cstring>

#include "io/earth/georeference.hpp"
#include "io/files/checksum.hpp"
#include "io/text/footprint.hpp"
#include "kernels/base/error.hpp"
#include "kernels/model/limits.hpp"

namespace prm::roadmap_format {
namespace {

constexpr const char* kVerticalRadius = "passability_vertical_radius";
constexpr const char* kContinuous = "passability_continuous";
constexpr const char* kWalls = "passability_walls";
constexpr const char* kMinAltitude = "passability_min_altitude";
constexpr const char* kMaxAltitude = "passability_max_altitude";
constexpr const char* kMinAboveGround = "passability_min_above_ground";
constexpr const char* kMaxAboveGround = "passability_max_above_ground";

/// Removes the attribute, so that only the settings are left in the end.
template <class T>
T take(Attributes& attributes, const std::string& name, bool may_be_negative = false) {
  const auto entry = attributes.extract(name);
  if (entry.empty() || !std::holds_alternative<T>(entry.mapped())) {
    damaged(fmt::format("the attribute '{}' is missing or of the wrong type", name));
  }
  const T& value = std::get<T>(entry.mapped());
  if constexpr (std::is_arithmetic_v<T>) {
    if (!((may_be_negative || value >= 0) && std::isfinite(value))) {
      damaged(fmt::format("the attribute '{}' is {}", name, value));
    }
  }
  return value;
}

/// A vehicle stands among the settings, so this takes from a copy of them.
Vehicle vehicle_in(Attributes settings) {
  const auto corners = parse_footprint(take<std::string>(settings, "footprint"));
  require(corners.has_value(), "its footprint is no simple polygon");
  Vehicle vehicle{*corners, take<double>(settings, "turning_radius"),
                  take<std::int64_t>(settings, "forward_only") != 0,
                  take<double>(settings, "reverse_cost")};
  require(vehicle.reverse_cost >= 1 && vehicle.reverse_cost <= limits::kReverseCost,
          "its reverse cost is out of range");
  return vehicle;
}

std::uint64_t from_hex(std::string_view text) {
  std::uint64_t value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value, 16);
  require(to_hex(value) == text, "a checksum is not 16 hexadecimal digits");
  return value;
}

std::map<std::string, std::uint64_t> parse_datasets(std::string_view lines) {
  std::map<std::string, std::uint64_t> datasets;
  while (!lines.empty()) {
    const std::size_t space = lines.find(' ');
    const std::size_t end = lines.find('\n');
    require(space < end && end < lines.size(), "the attribute 'datasets' is malformed");
    datasets.emplace(lines.substr(0, space), from_hex(lines.substr(space + 1, end - space - 1)));
    lines.remove_prefix(end + 1);
  }
  return datasets;
}

void add_terminated(Checksum& checksum, const std::string& text) {
  checksum.add(std::span(text.c_str(), std::strlen(text.c_str()) + 1));
}

}  // namespace

Attributes to_attributes(const Header& header) {
  std::string datasets;
  for (const auto& [path, checksum] : header.datasets) {
    datasets += fmt::format("{} {}\n", path, to_hex(checksum));
  }
  Attributes attributes{{"format", std::string(kName)},
                        {"format_version", kVersion},
                        {"datasets", datasets},
                        {"map_checksum", to_hex(header.map_checksum)},
                        {"node_count", header.node_count},
                        {"edge_count", header.edge_count},
                        {"component_count", header.component_count},
                        {"tour_closed", std::int64_t{header.closed_tour}},
                        {"tour_length", header.tour_length_m},
                        {"passability_unknown_is_free", std::int64_t{header.robot.unknown_is_free}},
                        {"passability_robot_radius", header.robot.robot_radius_m}};
  if (const auto radius = header.robot.vertical_radius_m) {
    attributes[kVerticalRadius] = *radius;
  }
  if (header.robot.continuous) attributes[kContinuous] = std::int64_t{1};
  if (!header.robot.open_border) attributes[kWalls] = std::int64_t{1};
  if (const Altitude altitude = header.robot.altitude; altitude.is_bounded()) {
    attributes[kMinAltitude] = altitude.min_m;
    attributes[kMaxAltitude] = altitude.max_m;
  }
  if (const Altitude band = header.robot.above_ground; band.is_bounded()) {
    attributes[kMinAboveGround] = band.min_m;
    attributes[kMaxAboveGround] = band.max_m;
  }
  if (const auto crs = header.georeference.crs) attributes["crs"] = crs_text(*crs);
  if (const auto anchor = header.georeference.anchor) attributes["anchor"] = anchor_text(*anchor);
  for (const auto& setting : header.settings) {
    if (!attributes.insert(setting).second) {
      throw Error(Failure::kRuntime,
                  fmt::format("the setting '{}' has a name that the file reserves", setting.first));
    }
  }
  return attributes;
}

Header from_attributes(Attributes attributes) {
  take<std::string>(attributes, "format");
  take<std::int64_t>(attributes, "format_version");
  Header header;
  header.datasets = parse_datasets(take<std::string>(attributes, "datasets"));
  header.map_checksum = from_hex(take<std::string>(attributes, "map_checksum"));
  header.node_count = take<std::int64_t>(attributes, "node_count");
  header.edge_count = take<std::int64_t>(attributes, "edge_count");
  header.component_count = take<std::int64_t>(attributes, "component_count");
  header.closed_tour = take<std::int64_t>(attributes, "tour_closed") != 0;
  header.tour_length_m = take<double>(attributes, "tour_length");
  RobotModel& robot = header.robot;
  robot.unknown_is_free = take<std::int64_t>(attributes, "passability_unknown_is_free") != 0;
  robot.robot_radius_m = take<double>(attributes, "passability_robot_radius");
  if (attributes.contains(kVerticalRadius)) {
    robot.vertical_radius_m = take<double>(attributes, kVerticalRadius);
  }
  robot.continuous =
      attributes.contains(kContinuous) && take<std::int64_t>(attributes, kContinuous) != 0;
  robot.open_border = !attributes.contains(kWalls) || take<std::int64_t>(attributes, kWalls) == 0;
  if (attributes.contains("footprint")) robot.vehicle = vehicle_in(attributes);
  if (attributes.contains("clearance"))
    attributes["clearance"] = take<double>(attributes, "clearance");
  if (attributes.contains(kMinAltitude)) {
    robot.altitude = {take<double>(attributes, kMinAltitude, true),
                      take<double>(attributes, kMaxAltitude, true)};
  }
  if (attributes.contains(kMinAboveGround)) {
    robot.above_ground = {take<double>(attributes, kMinAboveGround, true),
                          take<double>(attributes, kMaxAboveGround, true)};
  }
  if (attributes.contains("crs")) {
    header.georeference.crs = parse_crs(take<std::string>(attributes, "crs"));
    require(header.georeference.crs.has_value(), "its crs is no UTM zone");
  } else if (attributes.contains("anchor")) {
    header.georeference.anchor = parse_anchor(take<std::string>(attributes, "anchor"));
    require(header.georeference.anchor.has_value(), "its anchor is no place on Earth");
  }
  header.settings = std::move(attributes);
  return header;
}

std::uint64_t checksum_of(const Attributes& attributes) {
  Checksum checksum;
  for (const auto& [name, value] : attributes) {
    add_terminated(checksum, name);
    if (const auto* integer = std::get_if<std::int64_t>(&value)) {
      checksum.add(std::span("i", 1)).add(std::span(integer, 1));
    } else if (const auto* real = std::get_if<double>(&value)) {
      checksum.add(std::span("f", 1)).add(std::span(real, 1));
    } else {
      add_terminated(checksum, 's' + std::get<std::string>(value));
    }
  }
  return checksum.value();
}

std::uint64_t checksum_of(std::span<const std::string> texts) {
  Checksum checksum;
  for (const std::string& text : texts) add_terminated(checksum, text);
  return checksum.value();
}

std::string to_hex(std::uint64_t checksum) {
  return fmt::format("{:016x}", checksum);
}

void damaged(std::string_view what) {
  throw Error(Failure::kInput,
              fmt::format("the roadmap is damaged or was altered: {}; build it again", what));
}

}  // namespace prm::roadmap_format
