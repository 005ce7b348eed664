#include "io/maps/formats.hpp"

#include <fmt/core.h>

#include "io/text/fields.hpp"

namespace prm {

std::string ascii_of(std::string_view head) {
  std::string text = lower_case(head);
  std::erase_if(text, [](unsigned char c) { return c == 0 || c >= 128; });
  return text;
}

Geometry place(Placement placement, const MapRequest& request) {
  auto& [sides, corner, yaw] = placement;
  const auto replace = [](std::vector<double>& stated, std::vector<double> given) {
    if (given.size() == 2 && stated.size() == 3) given.push_back(stated[2]);
    if (!given.empty()) stated = std::move(given);
  };
  replace(sides, request.overrides.resolution);
  replace(corner, request.overrides.origin);
  if (sides.size() > 3) {
    throw Error(Failure::kInput, fmt::format("the resolution has {} values; it must have one, or "
                                             "one per axis (or give --resolution)",
                                             sides.size()));
  }
  if (corner.size() == 1 || corner.size() > 3) {
    throw Error(Failure::kInput,
                fmt::format("the origin has {} values; it must have x, y and perhaps z (or give "
                            "--origin)",
                            corner.size()));
  }

  if (sides.empty()) {
    request.monitor.note("the map states no resolution, so cells are 1 m; --resolution sets it");
    sides = {1};
  }
  if (corner.empty()) {
    request.monitor.note("the map states no origin, so cell 0 is centred at 0; --origin sets it");
  }
  sides.resize(3, double{sides.front()});
  while (corner.size() < 3) corner.push_back(-sides[corner.size()] / 2);
  return {{sides[0], sides[1], sides[2]}, {corner[0], corner[1], corner[2]}, yaw};
}

}  // namespace prm
