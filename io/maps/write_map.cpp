#include "io/maps/write_map.hpp"

#include <algorithm>

#include "io/earth/georeference.hpp"
#include "io/hdf5/file.hpp"
#include "io/maps/waypoint_columns.hpp"

namespace prm {
namespace {

/// Chunks are whole rows, about this many cells: enough of them for all cores to decode.
constexpr std::int32_t kChunkCells = 1 << 18;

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
      hdf5::Shape start{static_cast<hsize_t>(first), 0};
      hdf5::Shape count{static_cast<hsize_t>(rows), static_cast<hsize_t>(extent.nx)};
      if (extent.nz > 1) {
        start.insert(start.begin(), z);
        count.insert(count.begin(), 1);
      }
      dataset.write_box(start, count, H5T_NATIVE_INT8, values.data());
    }
  }
}

void write_occupancy(const hdf5::Group& root, const Map& map, const Monitor& monitor) {
  const Extent extent = map.extent();
  const std::int32_t rows_per_chunk = kChunkCells / extent.nx;
  hdf5::Shape shape{static_cast<hsize_t>(extent.ny), static_cast<hsize_t>(extent.nx)};
  hdf5::Shape chunk{static_cast<hsize_t>(rows_per_chunk), shape.back()};
  if (extent.nz > 1) {
    shape.insert(shape.begin(), extent.nz);
    chunk.insert(chunk.begin(), 1);
  }
  const hdf5::Dataset dataset = root.create_dataset("occupancy", H5T_NATIVE_INT8, shape,
                                                    {.chunk = chunk, .deflate_level = 4});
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
  std::vector<double> positions;
  std::vector<std::string> names;
  for (const Waypoint& waypoint : waypoints) {
    const Point position = waypoint.position;
    positions.insert(positions.end(), {position.x, position.y, position.z});
    names.push_back(waypoint.name);
  }
  root.write<double>("waypoints", {waypoints.size(), 3}, positions);
  if (!std::ranges::all_of(names, &std::string::empty)) root.write_texts("waypoint_names", names);
  for (const WaypointColumn& column : {kHeadingColumn, kHoldColumn}) {
    const std::vector<double> values = column.gather(waypoints);
    if (values.empty()) continue;
    root.write<double>(std::string("waypoint_") + column.name, {values.size()}, values);
  }
}

}  // namespace

void write_map(const std::filesystem::path& path, const Map& map, const Monitor& monitor) {
  hdf5::File file = hdf5::File::create(path);
  write_occupancy(file, map, monitor);
  if (!map.waypoints.empty()) write_waypoints(file, map.waypoints);
  file.close();
}

}  // namespace prm
