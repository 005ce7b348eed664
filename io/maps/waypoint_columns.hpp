#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "io/text/points.hpp"
#include "kernels/base/error.hpp"
#include "kernels/model/map.hpp"

namespace prm {

/// One member of every waypoint, such as `&Waypoint::position`.
template <class T>
std::vector<T> column_of(const std::vector<Waypoint>& waypoints, T Waypoint::* member) {
  std::vector<T> values(waypoints.size());
  std::ranges::transform(waypoints, values.begin(), member);
  return values;
}

/// A number that only some waypoints have. HDF5 files hold it as a vector with NaN for the others.
struct WaypointColumn {
  const char* name;
  std::optional<double> Waypoint::* member;

  /// Empty if no waypoint has it.
  std::vector<double> gather(std::span<const Waypoint> waypoints) const {
    std::vector<double> values;
    for (const Waypoint& waypoint : waypoints) values.push_back((waypoint.*member).value_or(NAN));
    if (std::ranges::all_of(values, [](double value) { return std::isnan(value); })) values.clear();
    return values;
  }

  void scatter(std::span<const double> values, std::span<Waypoint> waypoints) const {
    const auto is_wrong = [&](double value) {
      return std::isinf(value) ||
             (member == &Waypoint::hold_s && (value < 0 || value > kLongestHoldS));
    };
    if (values.size() != waypoints.size() || std::ranges::any_of(values, is_wrong)) {
      throw Error(Failure::kInput,
                  std::string("each waypoint needs a possible ") + name + ", or NaN for none");
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (!std::isnan(values[i])) waypoints[i].*member = values[i];
    }
  }
};

inline constexpr WaypointColumn kHeadingColumn{"heading", &Waypoint::heading_deg};
inline constexpr WaypointColumn kHoldColumn{"hold", &Waypoint::hold_s};
inline constexpr WaypointColumn kYawColumn{"yaw", &Waypoint::yaw_rad};
/// Those that a user gives, and that maps and exports carry.
inline constexpr WaypointColumn kGivenColumns[] = {kHeadingColumn, kHoldColumn, kYawColumn};
inline constexpr WaypointColumn kGroundColumn{"ground_z", &Waypoint::ground_z};

}  // namespace prm
