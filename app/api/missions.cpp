#include <fmt/core.h>

#include <algorithm>

#include "app/api/handles.hpp"
#include "io/earth/georeference.hpp"
#include "io/earth/projection.hpp"
#include "io/maps/waypoint_file.hpp"
#include "io/text/points.hpp"

using namespace prm;
using namespace prm::api;

namespace {

/// `convert` takes the map and three doubles, and returns a struct of three.
template <class Convert>
prm_status convert_each(const prm_roadmap* roadmap, const double* from, std::int64_t count,
                        double* to, Convert convert) {
  return guarded([&] {
    const Map& map = required(roadmap, "roadmap")->roadmap->map;
    if (!map.georeference) throw Error(Failure::kInput, std::string(kPlaceTheMap));
    if (count < 0)
      throw Error(Failure::kUsage, fmt::format("count is {}, but must be 0 or more", count));
    for (std::int64_t i = 0; i < count; ++i) {
      const auto [a, b, c] = convert(map, required(from, "the array to convert") + 3 * i);
      std::ranges::copy(std::array{a, b, c}, required(to, "the array to fill") + 3 * i);
    }
  });
}

}  // namespace

prm_status prm_map_with_waypoints(prm_context* context, const prm_map* map, const char* path,
                                  const prm_options* options, prm_map** copy) {
  return created(copy, [&] {
    const MapOverrides overrides = settings_of(options).map;
    overrides.validate();
    auto made = std::make_unique<prm_map>(*required(map, "map"));
    made->map.has_poses = static_cast<bool>(settings_of(options).build.robot.vehicle);
    place_on_earth(made->map, overrides.georeference);
    required(context, "context")
        ->shared->run_exclusive_with_files([&](Context&, const Monitor& monitor) {
          made->map.waypoints = read_waypoint_file(required(path, "path"), made->map, monitor);
        });
    made->provenance.add_source(path);
    return made;
  });
}

prm_status prm_places_to_positions(const prm_roadmap* roadmap, const double* places, int64_t count,
                                   double* positions) {
  return convert_each(roadmap, places, count, positions, [](const Map& map, const double* place) {
    return *GivenPoint{place[1], place[0], place[2], Unit::kDegrees}.on(map);
  });
}

prm_status prm_positions_to_places(const prm_roadmap* roadmap, const double* positions,
                                   int64_t count, double* places) {
  return convert_each(roadmap, positions, count, places,
                      [](const Map& map, const double* position) {
                        return to_place(point_at(position), map.georeference);
                      });
}

prm_status prm_export(prm_context* context, const char* roadmap_path, const char* output_path,
                      const prm_options* options) {
  return guarded([&] {
    required(context, "context")
        ->shared->run_exclusive_with_files([&](Context&, const Monitor& monitor) {
          export_roadmap(required(roadmap_path, "roadmap_path"),
                         required(output_path, "output_path"), settings_of(options).exporting,
                         monitor);
        });
  });
}
