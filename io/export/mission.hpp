#pragma once

#include <array>
#include <vector>

#include "io/export/export.hpp"
#include "io/export/source.hpp"
#include "kernels/mission/fence.hpp"

namespace prm {

/// A MAVLink mission item.
struct MissionItem {
  /// Of MAV_CMD.
  enum Command {
    kWaypoint = 16,
    kLand = 21,
    kTakeoff = 22,
    kConditionYaw = 115,
    kChangeSpeed = 178
  };
  /// Of MAV_FRAME.
  enum Frame { kGlobal = 0, kNoPosition = 2, kAboveHome = 3 };

  Command command;
  Frame frame;
  /// With a position, the last three are its latitude, longitude and height. NaN leaves a value to
  /// the autopilot.
  std::array<double, 7> params;
};

struct Mission {
  Flight flight;
  Place home;
  Fence fence;
  std::vector<MissionItem> items;
};

/// Throws kInput, with the way out, for a roadmap without a georeference or a tour.
Flight flight_of(const ExportSource& source);

/// Also refuses a robot without a radius and a tour that cannot take off from home, and warns of
/// what the operator must know.
Mission mission_of(const ExportSource& source, const ExportOptions& options);

}  // namespace prm
