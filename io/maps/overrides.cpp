#include "io/maps/overrides.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/earth/georeference.hpp"
#include "io/text/fields.hpp"
#include "kernels/base/error.hpp"
#include "kernels/model/limits.hpp"

namespace prm {
namespace {

void require(bool condition, const std::string& message) {
  if (!condition) throw Error(Failure::kUsage, message);
}

}  // namespace

void MapOverrides::validate() const {
  if (!axes.empty()) parse_axes(axes);
  require(resolution.size() <= 3, "--resolution takes one cell size in metres, or X,Y[,Z]");
  for (const double side : resolution) {
    require(side >= limits::kSmallestCell && side <= limits::kLargestCell,
            fmt::format("--resolution is {}; it must be a cell size from {} to {} metres", side,
                        limits::kSmallestCell, limits::kLargestCell));
  }
  require(origin.size() != 1 && origin.size() <= 3 &&
              std::ranges::all_of(origin, [](double value) { return std::isfinite(value); }),
          "--origin takes X,Y[,Z] as finite numbers");
  require(std::isfinite(threshold.value_or(0)), "--threshold must be a finite number");
  require(std::isfinite(free_value.value_or(0)), "--free-value must be a finite number");
  require(!threshold || !free_value, "--threshold and --free-value exclude each other; give one");
  require(!georeference.crs || !georeference.anchor,
          "--crs and --anchor exclude each other; give one");
}

std::string MapOverrides::as_flags() const {
  std::vector<std::string> flags;
  if (!dataset.empty()) flags.push_back("--dataset " + dataset);
  if (!axes.empty()) flags.push_back("--axes " + axes);
  if (!resolution.empty())
    flags.push_back(fmt::format("--resolution {}", fmt::join(resolution, ",")));
  if (!origin.empty()) flags.push_back(fmt::format("--origin {}", fmt::join(origin, ",")));
  if (threshold) flags.push_back(fmt::format("--threshold {}", *threshold));
  if (free_value) flags.push_back(fmt::format("--free-value {}", *free_value));
  if (flatten) flags.push_back(fmt::format("--flatten {},{}", flatten->min_m, flatten->max_m));
  if (georeference) flags.push_back(as_flag(georeference));
  return fmt::format("{}", fmt::join(flags, " "));
}

std::vector<std::pair<std::string, std::string>> split_map_flags(const std::string& flags) {
  std::vector<std::pair<std::string, std::string>> values;
  std::string left = ' ' + flags;
  // The search goes from the end, since the first value is a dataset's name and may look like
  // flags.
  for (const char* key : {"anchor", "crs", "flatten", "free-value", "threshold", "origin",
                          "resolution", "axes", "dataset"}) {
    const std::string flag = fmt::format(" --{} ", key);
    const std::size_t at = left.rfind(flag);
    if (at == std::string::npos) continue;
    values.insert(values.begin(), {key, left.substr(at + flag.size())});
    left.resize(at);
  }
  return values;
}

std::vector<int> parse_axes(std::string_view letters) {
  const std::string lower = lower_case(letters);
  require(std::ranges::is_permutation(lower, std::string_view("xy")) ||
              std::ranges::is_permutation(lower, std::string_view("xyz")),
          fmt::format("--axes is '{}'; it must name x, y and perhaps z once each, as in xyz or yx",
                      letters));
  std::vector<int> axes;
  for (const char letter : lower) axes.push_back(letter - 'x');
  return axes;
}

}  // namespace prm
