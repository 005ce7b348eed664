#include "io/maps/write_map.hpp"

#include <algorithm>

#include "io/earth/georeference.hpp"
#include "io/hdf5/file.hpp"
#include "io/maps/hdf5_surface.hpp"
#include "io/maps/waypoint_columns.hpp"

namespace prm {
namespace {

/// Chunks are whole rows, about this many cells: enough of them for all cores to decode.
constexpr std::int32_t kChunkCells = 1 << 18;

/// A 2D map's dataset has no axis for z.
hdf5::Shape along_axes(const Map& map, hsize_t z, hsize_t y, hsize_t x) {
  return map.extent().nz > 1 ? hdf5::Shape{z, y, x} : hdf5::Shape{y, x};
}

void write_cells(const hdf5::Dataset& dataset, const Map& map, std::int32_t rows_per_chunk,
                 const Monitor& monitor) {
  const Extent extent = map.extent();
  std::vector<std::int8_t> values;
  for (std::int32_t z = 0; z < extent.nz; ++z) {
    for (std::int32_t first = 0; first < extent.ny; first += rows_per_chunk) {
      monitor.progress("write", (static_cast<double>(z) * extent.ny + first) / extent.rows());
      const std::int32_t rows = std::min(rows_per_chunk, extent.ny - first);
      values.clear();
      for (Cell c{0, first, z}; c.y < first + rows; ++c.y) {
        for (c.x = 0; c.x < extent.nx; ++c.x) {
          values.push_back(static_cast<std::int8_t>(map.occupied.test(c) - map.unknown.test(c)));
        }
      }
      dataset.write_box(along_axes(map, z, first, 0), along_axes(map, 1, rows, extent.nx),
                        H5T_NATIVE_INT8, values.data());
    }
  }
}

void write_occupancy(const hdf5::Group& root, const Map& map, const Monitor& monitor) {
  const Extent extent = map.extent();
  const std::int32_t rows_per_chunk = kChunkCells / extent.nx;
  const hdf5::Dataset dataset = root.create_dataset(
      "occupancy", H5T_NATIVE_INT8, along_axes(map, extent.nz, extent.ny, extent.nx),
      {.chunk = along_axes(map, 1, rows_per_chunk, extent.nx), .deflate_level = 4});
  write_cells(dataset, map, rows_per_chunk, monitor);

  const auto values_of = [](Point p) { return std::vector{p.x, p.y, p.z}; };
  dataset.set_attribute("resolution", values_of(map.geometry.resolution()));
  dataset.set_attribute("origin", values_of(map.geometry.origin()));
  dataset.set_attribute("yaw", map.geometry.yaw());
  if (const auto crs = map.georeference.crs) dataset.set_attribute("crs", crs_text(*crs));
  if (const auto at = map.georeference.anchor) {
    dataset.set_attribute("anchor", std::vector{at->lat_deg, at->lon_deg, at->alt_m});
  }
}

void write_waypoints(const hdf5::Group& root, const std::vector<Waypoint>& waypoints) {
  const std::vector<Point> positions = column_of(waypoints, &Waypoint::position);
  const std::vector<std::string> names = column_of(waypoints, &Waypoint::name);
  root.create_dataset("waypoints", H5T_NATIVE_DOUBLE, {positions.size(), 3})
      .write_box({0, 0}, {positions.size(), 3}, H5T_NATIVE_DOUBLE, positions.data());
  if (!std::ranges::all_of(names, &std::string::empty)) root.write_texts("waypoint_names", names);
  for (const WaypointColumn& column : kGivenColumns) {
    const std::vector<double> values = column.gather(waypoints);
    if (values.empty()) continue;
    root.write<double>(std::string("waypoint_") + column.name, {values.size()}, values);
  }
}

}  // namespace

void write_map(const std::filesystem::path& path, const Map& map, const Monitor& monitor,
               std::string_view sources) {
  hdf5::File file = hdf5::File::create(path);
  file.set_attribute(kMadeFromAttribute, sources);
  write_occupancy(file, map, monitor);
  write_surface(file, map);
  if (!map.waypoints.empty()) write_waypoints(file, map.waypoints);
  file.close();
}

}  // namespace prm
