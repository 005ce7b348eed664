#include <fmt/core.h>

#include "io/earth/georeference.hpp"
#include "io/maps/arrays/array_map.hpp"
#include "io/maps/arrays/hdf5_array.hpp"
#include "io/maps/hdf5_surface.hpp"
#include "io/maps/matlab/variables.hpp"
#include "io/maps/netcdf.hpp"
#include "io/maps/waypoint_columns.hpp"
#include "io/roadmap/signature.hpp"
#include "io/text/fields.hpp"
#include "io/text/points.hpp"
#include "io/text/text_file.hpp"

namespace prm {
namespace {

constexpr const char* kOccupancy = "occupancy";

bool is_array(hdf5::Member member) {
  return member == hdf5::Member::kDataset || member == hdf5::Member::kExternalLink;
}

Variable find_array(const hdf5::File& file, const std::string& name, const MapRequest& request) {
  const std::string wanted = name.empty() ? kOccupancy : name;
  if (is_array(file.member(wanted))) return hdf5_variable(file, wanted, request);

  std::vector<Variable> variables;
  walk_hdf5(file, request.monitor, [&](const std::string& path, hdf5::Member member) {
    if (is_array(member)) variables.push_back(hdf5_variable(file, path, request));
    return true;
  });
  return choose_variable(variables, name, request.monitor);
}

/// Null if neither has the attribute.
const hdf5::Object* holder_of(const char* name, const hdf5::Dataset& dataset,
                              const hdf5::File& file) {
  if (dataset.has_attribute(name)) return &dataset;
  return file.has_attribute(name) ? &file : nullptr;
}

Placement placement_of(const hdf5::Dataset& dataset, const hdf5::File& file,
                       const MapOverrides& overrides) {
  const auto holder = [&](const char* name) { return holder_of(name, dataset, file); };
  // An attribute that is overridden may mean something else, or be text.
  const auto numbers = [&](const char* name, const std::vector<double>& given) {
    if (holder(name) == nullptr) return std::vector<double>();
    try {
      return holder(name)->numbers<double>(name);
    } catch (const Error& error) {
      if (!given.empty()) return given;
      throw Error(error.failure(), fmt::format("{} (or give --{})", error.what(), name));
    }
  };
  return {numbers("resolution", overrides.resolution), numbers("origin", overrides.origin),
          holder("yaw") != nullptr ? holder("yaw")->number<double>("yaw") : 0};
}

Georeference georeference_of(const hdf5::Dataset& dataset, const hdf5::File& file) {
  const auto is_text = [](const hdf5::Object* holder, const char* name) {
    return holder->attribute_kind(name) == hdf5::ValueKind::kText;
  };
  Georeference found;
  if (const hdf5::Object* holder = holder_of("crs", dataset, file)) {
    const std::string text = is_text(holder, "crs")
                                 ? holder->text("crs")
                                 : fmt::format("{}", holder->number<double>("crs"));
    found.crs = parse_crs(text);
    if (!found.crs)
      throw Error(Failure::kInput, fmt::format("its crs is {}, not {}", excerpt(text), kCrsForm));
  }
  if (const hdf5::Object* holder = holder_of("anchor", dataset, file)) {
    found.anchor = is_text(holder, "anchor") ? parse_anchor(holder->text("anchor"))
                                             : anchor_of(holder->numbers<double>("anchor"));
    if (!found.anchor)
      throw Error(Failure::kInput, fmt::format("its anchor is not {}", kAnchorForm));
  }
  if (found.crs && found.anchor) throw Error(Failure::kInput, "it has both a crs and an anchor");
  return found;
}

/// Other programs use these names too, and their maps still serve in metres.
void read_georeference(const hdf5::Dataset& dataset, const hdf5::File& file, Map& map,
                       const Monitor& monitor) {
  try {
    place_on_earth(map, georeference_of(dataset, file));
  } catch (const Error& error) {
    monitor.warn(
        fmt::format("the map has no place on Earth without --crs or --anchor: {}", error.what()));
  }
}

std::vector<Waypoint> read_own_waypoints(const hdf5::File& file, const Map& map,
                                         const MapRequest& request) {
  if (!is_array(file.member("waypoints"))) return {};
  auto waypoints = read_waypoint_array(hdf5_variable(file, "waypoints", request), map);
  for (const WaypointColumn& column : kGivenColumns) {
    const std::string name = std::string("waypoint_") + column.name;
    if (!is_array(file.member(name))) continue;
    const Variable values = hdf5_variable(file, name, request);
    values.require_numeric();
    check_waypoint_count(values.size());
    column.scatter(values.read_all(), waypoints);
  }
  if (!file.contains("waypoint_names")) return waypoints;

  const hdf5::Dataset names = file.dataset("waypoint_names");
  if (names.size() != waypoints.size()) {
    throw Error(Failure::kInput, fmt::format("/waypoint_names has {} names for {} waypoints",
                                             names.size(), waypoints.size()));
  }
  auto waypoint = waypoints.begin();
  for (std::string& name : names.read_texts())
    waypoint++->name = decode_text(std::move(name), request.monitor);
  return waypoints;
}

bool was_saved_by_octave(const hdf5::File& file, const Monitor& monitor) {
  bool found = false;
  walk_hdf5(file, monitor, [&](const std::string& path, hdf5::Member member) {
    found |= member == hdf5::Member::kGroup && file.group(path).has_attribute("OCTAVE_NEW_FORMAT");
    return false;
  });
  return found;
}

}  // namespace

bool is_hdf5(std::string_view head) {
  // The signature may follow a user block of 512 bytes, or twice that, and so on.
  for (std::size_t offset = 0; offset < head.size();
       offset = std::max<std::size_t>(512, 2 * offset)) {
    if (head.substr(offset).starts_with("\x89HDF\r\n\x1A\n")) return true;
  }
  return false;
}

LoadedMap read_hdf5(const MapRequest& request) {
  const hdf5::File file = hdf5::File::open(request.file.path());
  std::string name = request.overrides.dataset;
  if (name.size() > 1 && name.front() == '/') name.erase(0, 1);
  if (name.empty() && claims_to_be_roadmap(file)) {
    throw Error(Failure::kInput, "it is a roadmap, not a map; give the map that it was built from");
  }
  // Its arrays look like any others, but have their axes reversed.
  if (was_saved_by_octave(file, request.monitor)) {
    throw Error(Failure::kInput, "it is in Octave's own HDF5 format; save it with `save -v7`");
  }
  const bool prefers_drone = name.empty() && file.contains("Map_Obs") && !file.contains(kOccupancy);
  const Variable variable = find_array(file, prefers_drone ? "Map_Obs" : name, request);
  if (('/' + variable.name).ends_with("/Map_Obs")) {
    return read_matlab_map({"HDF5", mat73_variables(file, request)}, request);
  }
  variable.require_numeric();
  const hdf5::Dataset dataset = file.dataset(variable.name);
  Placement placement = placement_of(dataset, file, request.overrides);
  const bool sized = !placement.resolution.empty() || !request.overrides.resolution.empty();
  ArrayGrid grid = grid_from_coordinates(file, variable, sized, request);
  if (placement.resolution.empty()) placement.resolution = grid.placement.resolution;
  if (placement.origin.empty()) placement.origin = grid.placement.origin;
  grid.placement = placement;
  LoadedMap loaded = read_array_map(variable, grid, {.packing = packing_of(dataset)}, request);
  if (!request.overrides.georeference)
    read_georeference(dataset, file, loaded.map, request.monitor);
  loaded.format = "HDF5";
  loaded.dataset = '/' + variable.name;
  if (variable.name == kOccupancy) {
    loaded.format = "HDF5, prm's layout";
    loaded.map.waypoints = read_own_waypoints(file, loaded.map, request);
    if (has_surface(file)) read_surface(file, placement_of(dataset, file, {}), loaded.map, request);
  }
  return loaded;
}

}  // namespace prm
