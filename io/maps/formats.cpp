#include "io/maps/formats.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "io/text/fields.hpp"
#include "kernels/base/host_resources.hpp"
#include "kernels/base/sizes.hpp"

namespace prm {
namespace {

/// The number with the fewest digits within `error`: 0.3 for 0.30000000000000004.
double simplest_near(double value, double error) {
  if (std::abs(value) <= error) return 0;
  for (int digits = 1; digits < 16; ++digits) {
    const double rounded = parse_number(fmt::format("{:.{}g}", value, digits)).value_or(value);
    if (std::abs(rounded - value) <= error) return rounded;
  }
  return value;
}

}  // namespace

void MapReading::reserve(double bytes) const {
  reserved += bytes;
  const bool over_limit = memory_limit > 0 && reserved > static_cast<double>(memory_limit);
  // A small map is read sooner than the system tells what is free.
  if (!over_limit && bytes < 0x1p26) return;
  const auto at_hand = static_cast<double>(over_limit ? memory_limit : available_memory());
  if (!over_limit && bytes <= at_hand) return;
  throw Error(Failure::kLimit,
              fmt::format("reading it needs at least {} of memory, a build about twice that, and "
                          "{} is {}, crop the map or use larger cells",
                          format_bytes(reserved), format_bytes(at_hand),
                          over_limit ? "allowed; raise --memory-limit" : "free; free some"));
}

void MapReading::reserve(Extent extent) const {
  reserve(extent.cells() / 4.0 + 16.0 * BitGridView{nullptr, extent}.word_count());
}

AxisFit fit_axis(double first, double last, double side, std::int64_t count,
                 bool single_precision) {
  constexpr double kSlack = 1e-3;  // Of a cell: room for numbers rounded as text.
  const double precision = single_precision ? std::numeric_limits<float>::epsilon()
                                            : std::numeric_limits<double>::epsilon();
  const double rounding = 4 * precision * std::max({std::abs(first), std::abs(last), side});
  const double error = std::min(rounding, kSlack * side);
  const double resolution = simplest_near(side, error / std::max<std::int64_t>(count - 1, 1));
  return {resolution, simplest_near(std::min(first, last) - resolution / 2, error),
          std::min(kSlack * side + rounding, side / 4)};
}

std::string ascii_of(std::string_view head) {
  std::string text = lower_case(head);
  std::erase_if(text, [](unsigned char c) { return c == 0 || c >= 128; });
  return text;
}

Geometry place(Placement placement, const MapReading& request) {
  auto& [sides, corner, yaw] = placement;
  const auto replace = [](std::vector<double>& stated, std::vector<double> given) {
    if (given.size() == 2 && stated.size() == 3 && std::isfinite(stated[2]))
      given.push_back(stated[2]);
    if (!given.empty()) stated = std::move(given);
  };
  if (std::isnan(yaw)) {
    request.monitor.warn(
        "the map's yaw is not a number, as some map savers write it, so it is taken as 0");
    yaw = 0;
  }
  if (sides.size() == 3 && sides[2] <= 0 && !request.overrides.resolution.empty()) sides.clear();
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
