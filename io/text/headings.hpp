#pragma once

#include <span>

#include "io/text/rows.hpp"

namespace prm {

/// A row's heading as a vehicle's yaw, or NaN if it has none. Throws kInput, naming the row.
double yaw_in_row(const TableRow& row, const Map& map);

/// Gives each waypoint the heading or yaw of its row, by the rules in docs/points.md. Throws
/// kInput, naming the row.
void set_headings(std::span<Waypoint> waypoints, std::span<const TableRow> rows, const Map& map,
                  const Monitor& monitor);

/// The same for the time to stay there.
void set_holds(std::span<Waypoint> waypoints, std::span<const TableRow> rows);

}  // namespace prm
