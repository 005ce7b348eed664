#include <algorithm>

#include "app/api/gpu_memory.hpp"
#include "app/api/handles.hpp"
#include "io/maps/read_map.hpp"
#include "kernels/model/limits.hpp"

using namespace prm;
using namespace prm::api;

prm_status prm_map_load(prm_context* context, const char* path, const prm_options* options,
                        prm_map** map) {
  return created(map, [&] {
    const MapOverrides overrides = settings_of(options).map;
    const auto load = [&](Context& workers, const Monitor& monitor) {
      return read_map(required(path, "path"), overrides, workers.threads(), monitor,
                      workers.settings().memory_limit);
    };
    SharedContext& shared = *required(context, "context")->shared;
    LoadedMap loaded = shared.run_exclusive_with_files(load);
    return std::make_unique<prm_map>(prm_map{std::move(loaded.map), loaded.provenance});
  });
}

prm_status prm_map_create(prm_context* context, const int8_t* cells, int64_t nx, int64_t ny,
                          int64_t nz, const double resolution[3], const double origin[3],
                          double yaw, prm_map** map) {
  return created(map, [&] {
    if (std::min({nx, ny, nz}) < 1) {
      throw Error(Failure::kUsage, "nx, ny and nz must be at least 1; a 2D map has nz = 1");
    }
    const Geometry geometry(point_at(required(resolution, "resolution")),
                            point_at(required(origin, "origin")), yaw);
    return std::make_unique<prm_map>(
        prm_map{map_of_cells(required(cells, "cells"), limits::checked_extent(nx, ny, nz), geometry,
                             required(context, "context")->shared->threads())});
  });
}

void prm_map_destroy(prm_map* map) {
  delete map;
}
