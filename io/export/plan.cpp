#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>

#include "io/earth/projection.hpp"
#include "io/export/formats.hpp"
#include "io/export/mission.hpp"

namespace prm {
namespace {

using PlanJson = nlohmann::ordered_json;

/// PX4's; a circle counts as one. ArduPilot's Copter holds about 70 on a Pixhawk.
constexpr std::size_t kFenceCornersHeld = 64;

// Of MAV_AUTOPILOT and MAV_TYPE.
constexpr int kArduPilotFirmware = 3;
constexpr int kPx4Firmware = 12;
constexpr int kQuadrotor = 2;
constexpr int kGroundRover = 10;

PlanJson mission_json(const Mission& mission, const Map& map, const ExportOptions& options) {
  PlanJson json{
      {"version", 2},
      {"firmwareType", options.autopilot == Autopilot::kPx4 ? kPx4Firmware : kArduPilotFirmware},
      {"vehicleType", map.extent().nz == 1 ? kGroundRover : kQuadrotor},
      {"plannedHomePosition", {mission.home.lat_deg, mission.home.lon_deg, mission.home.alt_m}}};
  for (const char* key : {"cruiseSpeed", "hoverSpeed"}) {
    if (options.speed_m_s) json[key] = *options.speed_m_s;
  }
  PlanJson& items = json["items"];
  for (const MissionItem& item : mission.items) {
    items.push_back({{"type", "SimpleItem"},
                     {"doJumpId", items.size() + 1},
                     {"command", item.command},
                     {"frame", item.frame},
                     {"params", item.params},  // NaN becomes null.
                     {"autoContinue", true}});
  }
  return json;
}

PlanJson fence_json(const Fence& fence, const Georeference& georeference) {
  PlanJson json{{"version", 2}, {"polygons", PlanJson::array()}, {"circles", PlanJson::array()}};
  for (const Zone& shape : fence.shapes) {
    PlanJson corners;
    for (const Point corner : shape.rings[0]) {
      const Place place = to_place(corner, georeference);
      corners.push_back({place.lat_deg, place.lon_deg});
    }
    PlanJson entry{{"version", 1}, {"inclusion", shape.keep_in}};
    if (shape.radius_m > 0) {
      const double radius_m = shape.radius_m / scale_at(shape.rings[0][0], georeference);
      entry["circle"] = {{"center", corners[0]}, {"radius", std::round(radius_m * 1e3) / 1e3}};
    } else {
      entry["polygon"] = corners;
    }
    json[shape.radius_m > 0 ? "circles" : "polygons"].push_back(entry);
  }
  return json;
}

void tell_of_fence(const Fence& fence, Autopilot autopilot, const Monitor& monitor) {
  if (!fence.left_out.empty()) {
    monitor.warn(
        fmt::format("the fence leaves out {} of the zones, so the autopilot will not guard them: "
                    "the flight passes over, under or between their parts, which a fence forbids",
                    fence.left_out.size()));
  }
  if (!fence.shapes.empty() && autopilot == Autopilot::kArduPilot) {
    monitor.note(
        "ArduPilot heeds the fence only with FENCE_ENABLE 1; set FENCE_TYPE 4 too, or by default "
        "it also turns back 300 m from home and 100 m above it");
  }
  std::size_t corners = 0;
  for (const Zone& shape : fence.shapes) corners += shape.rings[0].size();
  if (corners > kFenceCornersHeld) {
    monitor.warn(fmt::format(
        "the fence has {} corners, and common autopilots hold {} (PX4) to about 70 (ArduPilot); "
        "draw fewer or simpler zones",
        corners, kFenceCornersHeld));
  }
}

}  // namespace

ExportReport export_plan(const ExportSource& source, const ExportOptions& options,
                         OutputFile& out) {
  const Map& map = source.roadmap().map;
  const Mission mission = mission_of(source, options);
  const Fence& fence = mission.fence;
  tell_of_fence(fence, options.autopilot, source.monitor());
  const PlanJson plan{{"groundStation", "prm"},
                      {"fileType", "Plan"},
                      {"version", 1},
                      {"mission", mission_json(mission, map, options)},
                      {"geoFence", fence_json(fence, map.georeference)},
                      {"rallyPoints", {{"version", 2}, {"points", PlanJson::array()}}}};
  out.append(plan.dump(2) + '\n');
  return {.format = "QGroundControl plan",
          .items = std::ssize(mission.items),
          .fence_shapes = std::ssize(fence.shapes)};
}

}  // namespace prm
