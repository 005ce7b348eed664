#pragma once

#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "kernels/model/bit_grid.hpp"
#include "kernels/model/geometry.hpp"
#include "kernels/model/vehicle.hpp"

// The map with all that lies on it, such as waypoints and zones, and the robot that moves on it.

namespace prm {

struct Waypoint {
  Point position;
  std::string name;                   ///< May be empty.
  std::optional<double> heading_deg;  ///< Clockwise from true north.
  std::optional<double> hold_s;
  /// The z at which it was given, if that was on the ground and it was lifted straight up.
  std::optional<double> ground_z;
  std::optional<double> yaw_rad;  ///< From the world's x axis towards its y axis.

  friend bool operator==(const Waypoint&, const Waypoint&) = default;
};

/// WGS 84 degrees, and a height in the map's own vertical datum.
struct Place {
  double lat_deg = 0;
  double lon_deg = 0;
  double alt_m = 0;

  friend bool operator==(Place, Place) = default;
};

/// Where a map's world lies on Earth, by at most one of the two.
struct Georeference {
  /// The EPSG code of the WGS 84 UTM zone whose eastings and northings x and y are.
  std::optional<std::int32_t> crs;
  /// The place of world (0, 0, 0), with x east, y north and z up.
  std::optional<Place> anchor;

  explicit operator bool() const { return crs || anchor; }
  friend bool operator==(const Georeference&, const Georeference&) = default;
};

/// A polygon or a circle of the world, standing between two heights.
struct Zone {
  /// The outline, then its holes. Each closes by itself, and the points' z does not count.
  std::vector<std::vector<Point>> rings;
  double min_z = -std::numeric_limits<double>::infinity();
  double max_z = std::numeric_limits<double>::infinity();
  double radius_m = 0;   ///< Above 0 for a circle, whose one ring holds only its centre.
  bool keep_in = false;  ///< What lies outside it is forbidden, at every height.
  /// Further bounds, on the height over the ground of each column.
  double min_agl = -std::numeric_limits<double>::infinity();
  double max_agl = std::numeric_limits<double>::infinity();

  bool follows_ground() const { return std::isfinite(min_agl) || std::isfinite(max_agl); }
  friend bool operator==(const Zone&, const Zone&) = default;
};

/// How the grid lay in the user's own array, so that results can index that array.
struct SourceLayout {
  /// The world axis (0 is x) of each array axis, the one that varies fastest in memory first.
  std::array<int, 3> axes{0, 1, 2};
  /// Per world axis: the array index runs against it.
  std::array<bool, 3> reversed{};

  /// The cell's position in that array's memory, from 0, and back.
  std::int64_t index(Cell cell, Extent extent) const;
  Cell cell(std::int64_t index, Extent extent) const;

  friend bool operator==(const SourceLayout&, const SourceLayout&) = default;
};

/// What a survey measured in each column of a 3D map, unrounded: a world z, or NaN where it saw
/// nothing. x varies fastest. Ask ground.hpp for the ground, which serves every map.
struct Surface {
  std::vector<float> ground_z;
  std::vector<float> top_z;  ///< Of whatever stands in the column, or else of the ground.

  /// Bit for bit, so that NaN equals itself.
  friend bool operator==(const Surface& a, const Surface& b);
};

/// The columns of one row, from `first_x` up to but without `end_x`, that have one speed limit.
struct SpeedRun {
  std::int32_t y = 0;
  std::int32_t first_x = 0;
  std::int32_t end_x = 0;
  float limit = 0;  ///< In percent of the full speed: above 0, and at most 100.

  friend bool operator==(SpeedRun, SpeedRun) = default;
};

/// A map as read. All grids have the same extent, and no cell is both occupied and unknown.
struct Map {
  BitGrid occupied;
  BitGrid unknown;
  Geometry geometry;
  SourceLayout layout;
  std::vector<Waypoint> waypoints;
  /// The cells that keep-out zones overlap, whatever else they are. Absent if there are none.
  std::optional<BitGrid> keep_out;
  Georeference georeference;
  /// The shapes behind `keep_out`: with a georeference all of them, for a mission's fence, and
  /// otherwise those that follow the ground, for updates.
  std::vector<Zone> zones;
  std::optional<Surface> surface;
  /// Only where a zone follows the ground: `keep_out` without such zones, which an update moves.
  std::optional<BitGrid> fixed_keep_out;
  /// They ascend by y and then x, and none overlaps another. Ask speed_zones.hpp about them.
  std::vector<SpeedRun> speed_zones;
  /// It is a vehicle's, so the third number of a place on it is a yaw, or NaN for any.
  bool has_poses = false;

  /// Makes copies cheap, for a map that is done with being written.
  void freeze();
  bool in_zone(Cell cell) const { return keep_out && keep_out->test(cell); }
  Extent extent() const { return occupied.extent(); }
  std::optional<Cell> locate(Point world) const { return geometry.locate(world, extent()); }
  /// Where in the world a place lies.
  Point position_of(Point place) const {
    return has_poses ? Point{place.x, place.y, geometry.centre({}).z} : place;
  }
  Point place_of(const Waypoint& waypoint) const {
    const Point at = waypoint.position;
    return has_poses ? Point{at.x, at.y, waypoint.yaw_rad.value_or(NAN)} : at;
  }

  Waypoint waypoint_at(Point place, std::string name = {}) const {
    Waypoint waypoint{position_of(place), std::move(name)};
    if (has_poses && !std::isnan(place.z)) waypoint.yaw_rad = place.z;
    return waypoint;
  }

  friend bool operator==(const Map&, const Map&) = default;
};

/// Bounds on a height of the robot's centre. No margin is added to them.
struct Altitude {
  static constexpr double kRoundingM = 1e-9;

  double min_m = -std::numeric_limits<double>::infinity();
  double max_m = std::numeric_limits<double>::infinity();

  bool allows(double z_m) const { return z_m >= min_m - kRoundingM && z_m <= max_m + kRoundingM; }
  bool is_bounded() const { return *this != Altitude{}; }
  /// Sets the layers of the grid whose centres it does not allow.
  void block_other_layers(BitGrid& grid, const Geometry& geometry) const;

  friend bool operator==(Altitude, Altitude) = default;
};

/// Which cells of a map the robot may not enter.
struct RobotModel {
  bool unknown_is_free = false;
  double robot_radius_m = 0;
  /// Makes the robot an ellipsoid of this half-height; without it the robot is a ball.
  std::optional<double> vertical_radius_m;
  /// The robot keeps its true size, and routes turn anywhere. Otherwise whole cells are blocked.
  bool continuous = false;
  Altitude altitude;      ///< Of the world's z.
  Altitude above_ground;  ///< Of the height over the ground below the robot.
  /// The body may overhang the map's sides in x and y, which are otherwise walls.
  bool open_border = true;
  /// If there is one, the radius pads its footprint.
  Vehicle vehicle;

  bool has_margin() const { return robot_radius_m > 0 || vertical_radius_m.value_or(0) > 0; }
  friend bool operator==(const RobotModel&, const RobotModel&) = default;
};

/// The occupied cells, the keep-out zones, and the unknown cells unless they count as free. No
/// margin yet.
BitGrid obstacles(const Map& map, const RobotModel& robot);

}  // namespace prm
