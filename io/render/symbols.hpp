#pragma once

#include <span>
#include <string>

#include "io/render/figure.hpp"

/// How each thing looks, on the map and in the legend. `unit` is Figure::unit().
namespace prm::symbols {

inline constexpr double kWaypointRadius = 13.5;

/// `crowding` makes nodes and edges larger where there are few, and smaller where there are many.
void edge(Canvas& canvas, Spot from, Spot to, double unit, double crowding = 1);
/// The arrowhead on an edge that runs one way.
void one_way(Canvas& canvas, Spot from, Spot to, double unit, double crowding);
void closed_edge(Canvas& canvas, Spot from, Spot to, double unit, double crowding);
void node(Canvas& canvas, Spot at, double unit, double crowding = 1);
/// With an arrowhead on its longest segment, where there is room.
void route(Canvas& canvas, std::span<const Spot> spots, double unit);
/// For one of so many that full routes would hide the map.
void faint_route(Canvas& canvas, std::span<const Spot> spots, double unit);
void marker(Canvas& canvas, Spot at, Colour colour, double unit);
/// Joins a waypoint's place to its disc, which hides it unless the disc had to move.
void leader(Canvas& canvas, Spot place, Spot disc, double unit);
void waypoint(Canvas& canvas, Spot at, int number, bool reached, double unit);

LegendEntry area_entry(std::string label, Colour colour);
LegendEntry heights_entry(double lowest_m, double highest_m);
LegendEntry speeds_entry(float lowest_percent, float highest_percent);
LegendEntry roadmap_entry(std::string label);
LegendEntry one_way_entry(std::string label);
LegendEntry closed_entry(std::string label);
LegendEntry route_entry(std::string label);
LegendEntry marker_entry(std::string label, Colour colour);

}  // namespace prm::symbols
