#include "io/maps/hdf5_surface.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace prm {
namespace {

constexpr const char* kSurfaceGround = "surface/ground";
constexpr const char* kSurfaceTop = "surface/top";

hdf5::Shape columns_of(const Map& map) {
  return {static_cast<hsize_t>(map.extent().ny), static_cast<hsize_t>(map.extent().nx)};
}

std::vector<float> read_heights(const hdf5::Group& root, const char* name, const Geometry& stated,
                                const Map& map) {
  const auto refusal = [&] {
    return Error(
        Failure::kInput,
        fmt::format("/{} must hold a finite height or NaN for each of the {} x {} columns; "
                    "make the map again with prm-survey, or delete /surface",
                    name, map.extent().ny, map.extent().nx));
  };
  if (root.member(name) != hdf5::Member::kDataset) throw refusal();
  const hdf5::Dataset dataset = root.dataset(name);
  if (dataset.shape() != columns_of(map)) throw refusal();
  std::vector<float> heights = dataset.read<float>();
  if (stated != map.geometry) {
    for (float& z : heights)
      z = static_cast<float>(map.geometry.to_world({0, 0, stated.to_cells({0, 0, z}).z}).z);
  }
  if (std::ranges::any_of(heights, [](float z) { return std::isinf(z); })) throw refusal();
  // Processors differ in the NaN that arithmetic gives, and these bits are stored.
  std::ranges::replace_if(heights, [](float z) { return std::isnan(z); }, NAN);
  return heights;
}

}  // namespace

bool has_surface(const hdf5::Group& root) {
  return root.member("surface") == hdf5::Member::kGroup && root.contains(kSurfaceGround);
}

void read_surface(const hdf5::Group& root, const Placement& stated, Map& map,
                  const MapReading& request) {
  if (map.extent().nz == 1) return;
  if (map.layout != SourceLayout{}) {
    throw Error(Failure::kInput,
                "--axes would turn its cells, but not the ground in /surface; leave --axes out");
  }
  request.reserve(2.0 * sizeof(float) * map.extent().nx * map.extent().ny);
  const Geometry geometry = place(stated, {MapOverrides{}, request.pool, Monitor{}});
  map.surface = {read_heights(root, kSurfaceGround, geometry, map),
                 read_heights(root, kSurfaceTop, geometry, map)};
}

void write_surface(const hdf5::Group& root, const Map& map) {
  if (!map.surface) return;
  const hdf5::Shape shape = columns_of(map);
  const hdf5::Storage packed{
      .chunk = {std::min<hsize_t>(shape[0], 64), shape[1]}, .deflate_level = 4, .shuffle = true};
  root.create_group("surface");
  root.write<float>(kSurfaceGround, shape, map.surface->ground_z, packed);
  root.write<float>(kSurfaceTop, shape, map.surface->top_z, packed);
}

}  // namespace prm
