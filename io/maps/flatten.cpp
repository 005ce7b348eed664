#include "io/maps/flatten.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "kernels/base/error.hpp"

namespace prm {
namespace {

/// In cells. A height on the side between two layers does not reach into the one beyond.
constexpr double kOnLayerSide = 1e-6;

BitGrid union_of_layers(const BitGrid& cells, std::int32_t first, std::int32_t end) {
  BitGrid flat({cells.extent().nx, cells.extent().ny, 1});
  const std::span words = flat.words();
  for (std::int32_t z = first; z < end; ++z) {
    for (std::size_t i = 0; i < words.size(); ++i) words[i] |= cells.words()[z * words.size() + i];
  }
  return flat;
}

}  // namespace

void flatten(Map& map, Altitude heights, const Monitor& monitor) {
  const std::int32_t layers = map.extent().nz;
  if (layers == 1) return monitor.warn("--flatten has no effect on a map that is 2D");
  const Geometry geometry = map.geometry;
  const auto in_layers = [&](double z) { return geometry.to_cells({0, 0, z}).z; };
  const double low = std::floor(in_layers(heights.min_m) + kOnLayerSide);
  const double high = std::max(std::ceil(in_layers(heights.max_m) - kOnLayerSide), low + 1);
  if (low >= layers || high <= 0) {
    throw Error(Failure::kInput,
                fmt::format("it has no cell within --flatten {:g},{:g}; give world heights from "
                            "{:g} to {:g} m",
                            heights.min_m, heights.max_m, geometry.origin().z,
                            geometry.to_world({0, 0, 1.0 * layers}).z));
  }
  const auto first = static_cast<std::int32_t>(std::max(low, 0.0));
  const auto end = static_cast<std::int32_t>(std::min<double>(high, layers));
  map.occupied = union_of_layers(map.occupied, first, end);
  map.unknown = union_of_layers(map.unknown, first, end);
  for (std::size_t i = 0; i < map.unknown.words().size(); ++i)
    map.unknown.words()[i] &= ~map.occupied.words()[i];

  const Point origin{geometry.origin().x, geometry.origin().y, -geometry.resolution().z / 2};
  map.geometry = Geometry(geometry.resolution(), origin, geometry.yaw());
  map.surface.reset();
  for (Waypoint& waypoint : map.waypoints) waypoint.position.z = 0;
}

}  // namespace prm
