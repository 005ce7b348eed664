// The CF conventions, by which netCDF files say what an array's axes and numbers mean.

#include "io/maps/netcdf.hpp"

#include <fmt/core.h>

#include <cmath>

#include "io/text/fields.hpp"

namespace prm {
namespace {

/// In lower case; empty if there is no such text.
std::string word_of(const hdf5::Dataset& dataset, const char* attribute) {
  const bool text = dataset.has_attribute(attribute) &&
                    dataset.attribute_kind(attribute) == hdf5::ValueKind::kText;
  return text ? lower_case(trim(dataset.text(attribute))) : "";
}

/// 'x', 'y', 'z', or '?' for a dimension that does not say.
char axis_of(const hdf5::Dataset& scale) {
  constexpr std::string_view kWords[] = {" x projection_x_coordinate east easting lon longitude ",
                                         " y projection_y_coordinate north northing lat latitude ",
                                         " z height alt altitude elevation depth "};
  const std::string name = lower_case(scale.path().substr(scale.path().rfind('/') + 1));
  for (const std::string& word : {word_of(scale, "axis"), word_of(scale, "standard_name"), name}) {
    for (int axis = 0; axis < 3; ++axis) {
      if (kWords[axis].find(' ' + word + ' ') != std::string_view::npos) return "xyz"[axis];
    }
  }
  return '?';
}

/// None for what is no length, such as degrees or days.
std::optional<double> metres_per(const std::string& unit) {
  constexpr std::pair<std::string_view, double> kUnits[] = {
      {"  1 m metre metres meter meters ", 1},
      {" km kilometre kilometres kilometer kilometers ", 1000},
      {" cm ", 0.01},
      {" mm ", 0.001},
      {" ft foot feet ", 0.3048}};
  for (const auto& [words, metres] : kUnits) {
    if (words.find(' ' + unit + ' ') != std::string_view::npos) return metres;
  }
  return std::nullopt;
}

/// Empty for a dimension without a coordinate variable.
std::vector<double> centres_of(const hdf5::Dataset& scale, std::uint64_t length) {
  if (scale.shape() != hdf5::Shape{length} ||
      word_of(scale, "NAME").starts_with("this is a netcdf dimension") ||
      (scale.kind() != hdf5::ValueKind::kFloat && scale.kind() != hdf5::ValueKind::kInteger)) {
    return {};
  }
  const Packing packing = packing_of(scale).value_or(Packing{});
  const double factor = metres_per(word_of(scale, "units")).value_or(1) *
                        (word_of(scale, "positive") == "down" ? -1 : 1);
  std::vector<double> centres = scale.read<double>();
  for (double& centre : centres) centre = (centre * packing.scale + packing.offset) * factor;
  return centres;
}

/// The fit of at least two centres, if they are evenly spaced.
std::optional<AxisFit> fit_evenly(const std::vector<double>& centres, bool single_precision) {
  const double step = (centres.back() - centres[0]) / (centres.size() - 1);
  if (!std::isnormal(step)) return std::nullopt;
  const AxisFit fit =
      fit_axis(centres[0], centres.back(), std::abs(step), std::ssize(centres), single_precision);
  for (std::size_t index = 0; index < centres.size(); ++index) {
    if (!(std::abs(centres[index] - centres[0] - index * step) <= fit.slack)) return std::nullopt;
  }
  return fit;
}

/// As `--axes` would give them. Dimensions that do not say take the axes left, in the usual order.
std::string order_of(std::span<const std::optional<hdf5::Dataset>> scales) {
  std::string left = scales.size() == 2 ? "yx" : "zyx";
  std::string order;
  for (const auto& scale : scales) {
    const char axis = scale ? axis_of(*scale) : '?';
    order += std::erase(left, axis) > 0 ? axis : '?';
  }
  for (const char axis : left) order[order.find('?')] = axis;
  return order;
}

}  // namespace

std::optional<Packing> packing_of(const hdf5::Dataset& dataset) {
  Packing packing;
  bool any = word_of(dataset, "_Unsigned") == "true" && dataset.kind() == hdf5::ValueKind::kInteger;
  if (any) packing.wrap = std::ldexp(1, 8 * static_cast<int>(H5Tget_size(dataset.type().id())));
  const auto numbers = [&](const char* name) {
    if (!dataset.has_attribute(name) || dataset.attribute_kind(name) == hdf5::ValueKind::kText)
      return std::vector<double>();
    any = true;
    if (!dataset.holds<float>()) return dataset.numbers<double>(name);
    const std::vector<float> rounded = dataset.numbers<float>(name);
    return std::vector<double>(rounded.begin(), rounded.end());
  };
  // A factor stored as 0.01f means 0.01.
  const auto decimal = [](double value) {
    const auto single = static_cast<float>(value);
    return single == value ? parse_number(fmt::format("{}", single)).value_or(value) : value;
  };
  const auto unwrapped = [&](double value) { return value < 0 ? value + packing.wrap : value; };
  packing.missing = numbers("missing_value");
  for (const double value : numbers("_FillValue")) packing.missing.push_back(value);
  for (const double value : numbers("scale_factor")) packing.scale = decimal(value);
  for (const double value : numbers("add_offset")) packing.offset = decimal(value);
  for (const double value : numbers("valid_min")) packing.lowest_valid = unwrapped(value);
  for (const double value : numbers("valid_max")) packing.highest_valid = unwrapped(value);
  if (const std::vector<double> range = numbers("valid_range"); range.size() == 2) {
    packing.lowest_valid = unwrapped(range[0]);
    packing.highest_valid = unwrapped(range[1]);
  }
  return any ? std::optional(packing) : std::nullopt;
}

ArrayGrid grid_from_coordinates(const hdf5::File& file, const Variable& variable, bool sized,
                                const MapRequest& request) {
  ArrayGrid grid = grid_of(variable, "zyx", request.overrides);
  const std::vector<std::string> paths = file.dataset(variable.name).scale_paths();
  std::vector<std::optional<hdf5::Dataset>> scales;
  for (const std::size_t index : map_axes(variable)) {
    const bool found = !paths[index].empty() && file.member(paths[index]) == hdf5::Member::kDataset;
    scales.push_back(found ? std::optional(file.dataset(paths[index])) : std::nullopt);
  }
  grid = grid_of(variable, order_of(scales), request.overrides);

  auto& [extent, layout, placement] = grid;
  std::array<std::optional<AxisFit>, 3> fits;
  std::optional<double> height;  // Of a single layer.
  for (std::size_t index = 0; index < scales.size(); ++index) {
    if (!scales[index]) continue;
    const hdf5::Dataset& scale = *scales[index];
    const int axis = layout.axes[scales.size() - 1 - index];
    const std::vector<double> centres =
        centres_of(scale, std::array{extent.nx, extent.ny, extent.nz}[axis]);
    const std::string unit = word_of(scale, "units");
    if (centres.size() == 1 && axis_of(scale) == 'z' && metres_per(unit)) height = centres[0];
    if (centres.size() < 2) continue;
    layout.reversed[axis] = centres.back() < centres[0];
    if (metres_per(unit)) fits[axis] = fit_evenly(centres, scale.holds<float>());
    if (fits[axis] || sized) continue;
    if (metres_per(unit)) {
      throw Error(
          Failure::kInput,
          fmt::format(
              "the coordinates {} are not evenly spaced; resample the map, or give --resolution",
              excerpt(scale.path())));
    }
    request.monitor.warn(
        fmt::format("the coordinates {} are in {}, which is no length; give --resolution and "
                    "--origin in metres",
                    excerpt(scale.path()), excerpt(unit)));
  }
  if (!fits[0] || !fits[1]) return grid;
  if (height) fits[2] = {fits[0]->resolution, *height - fits[0]->resolution / 2};
  for (const std::optional<AxisFit>& fit : fits) {
    if (!fit) break;
    placement.resolution.push_back(fit->resolution);
    placement.origin.push_back(fit->origin);
  }
  return grid;
}

}  // namespace prm
