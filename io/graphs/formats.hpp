#pragma once

#include <optional>
#include <string_view>

#include "kernels/base/monitor.hpp"
#include "kernels/model/given_graph.hpp"
#include "kernels/model/map.hpp"

/// One reader for each format of graphs. Their ids may repeat or be kNoId, and their edges may end
/// where they start; `parse_graph` settles that.
namespace prm {

inline constexpr std::int64_t kNoId = -1;

GivenGraph parse_nav2_graph(std::string_view text, const Map& map, const Monitor& monitor);
GivenGraph parse_edge_table(std::string_view text, const Map& map, const Monitor& monitor);

/// These check the number that a file has for the field of that name, which is NaN for what is no
/// number. They throw kInput, and leave it to the caller to say where the field stands.
std::int64_t checked_id(double number, std::string_view field);
float checked_speed_limit(double percent);
float checked_penalty(double penalty);
/// On a 2D map, z does not count.
Point checked_position(double x, double y, std::optional<double> z, const Map& map);

}  // namespace prm
