#include "io/roadmap/roadmap_writer.hpp"

#include <algorithm>
#include <array>
#include <future>
#include <optional>

#include "io/files/about_file.hpp"
#include "io/files/checksum.hpp"
#include "io/files/file_stretch.hpp"
#include "io/hdf5/file.hpp"
#include "io/maps/waypoint_columns.hpp"
#include "io/roadmap/format.hpp"
#include "io/roadmap/map_checksum.hpp"
#include "io/roadmap/packed_graph.hpp"
#include "io/roadmap/packed_grid.hpp"
#include "io/roadmap/packed_zones.hpp"
#include "kernels/roadmap/node_places.hpp"

namespace prm {
namespace {

namespace format = roadmap_format;

/// Small enough to be still in the cache when it is copied after hashing.
constexpr std::size_t kSliceBytes = 512 << 10;

FileStretch::Buffers buffers_within(std::uint64_t memory_limit) {
  constexpr std::uint64_t kTightLimit = 256 << 20;
  return memory_limit > 0 && memory_limit <= kTightLimit ? FileStretch::Buffers::kNo
                                                         : FileStretch::Buffers::kYes;
}

}  // namespace

/// HDF5 lays the file out and writes its structure. The values go straight to their places, which
/// keeps HDF5 out of the long part of the work and gives the system's own errors.
class RoadmapWriter::Draft {
  /// A contiguous dataset that is being filled.
  struct Filling {
    hdf5::Dataset dataset;
    FileStretch stretch;
    Checksum checksum;
  };

 public:
  Draft(const std::filesystem::path& target, const Monitor& monitor, FileStretch::Buffers buffers)
      : monitor_(monitor), buffers_(buffers), output_(std::make_unique<OutputFile>(target)) {}

  void begin(const RoadmapData& roadmap) {
    file_ = hdf5::File::create(output_->temporary());
    write_map(roadmap.map);
    if (roadmap.built) write_built_cells(*roadmap.built, roadmap.map);
    write_nodes(roadmap);
    const hdf5::Shape square{roadmap.nodes.size(), roadmap.nodes.size()};
    if (roadmap.contents.matrices) {
      distances_ = start<float>("/D", square);
      collisions_ = start<std::uint8_t>("/N", square);
      if (roadmap.contents.steps) steps_ = start<std::uint32_t>("/steps", square);
    }
  }

  void rows(const RowBlock& block) {
    const auto add_to = [&](std::optional<Filling>& matrix, const auto* values) {
      if (!matrix || values == nullptr) return;
      add(*matrix, std::as_bytes(std::span(values, block.entries())));
    };
    add_to(distances_, block.distances);
    add_to(collisions_, block.collisions);
    add_to(steps_, block.steps);
  }

  void finish(const RoadmapData& roadmap) {
    for (std::optional<Filling>* matrix : {&distances_, &collisions_, &steps_}) {
      if (*matrix) complete(**matrix);
      matrix->reset();
    }
    if (roadmap.contents.graph) write_graph(roadmap.graph);
    if (roadmap.given) write_given_graph(pack(*roadmap.given));
    if (!roadmap.closed_lanes.empty())
      write<std::int32_t>("/graph/closed", roadmap.closed_lanes, 2);
    if (!roadmap.map.waypoints.empty()) write_waypoints(roadmap.map.waypoints, roadmap.routes);
    if (!roadmap.map.waypoints.empty() && roadmap.robot.vehicle) {
      write<double>("/routes/heading", roadmap.routes.headings_rad);
      write<std::int8_t>("/routes/direction", roadmap.routes.directions);
    }
    write_header(roadmap);
    file_->close();
  }

  std::unique_ptr<OutputFile> release_output() { return std::move(output_); }

 private:
  void write_map(const Map& map) {
    const Extent extent = map.extent();
    const auto [axes, reversed] = map.layout;
    file_->create_group("/map");
    write<std::int32_t>("/map/extent", std::array{extent.nx, extent.ny, extent.nz});
    write<double>("/map/resolution", std::array{map.geometry.resolution()});
    write<double>("/map/origin", std::array{map.geometry.origin()});
    write<double>("/map/yaw", std::array{map.geometry.yaw()});
    write<std::int32_t>("/map/source_axes", axes);
    write<std::uint8_t>("/map/source_reversed", reversed);
    write_grid("/map/occupied", map.occupied);
    write_grid("/map/unknown", map.unknown);
    if (map.keep_out) write_grid("/map/keep_out", *map.keep_out);
    if (map.fixed_keep_out) write_grid("/map/fixed_keep_out", *map.fixed_keep_out);
    if (!map.zones.empty()) write_zones(pack(map.zones));
    if (map.surface) {
      file_->create_group("/map/surface");
      write<float>("/map/surface/ground", map.surface->ground_z, extent.nx);
      write<float>("/map/surface/top", map.surface->top_z, extent.nx);
    }
    if (!map.speed_zones.empty()) write_speed_zones(map.speed_zones);
    header_.map_checksum = map_checksum(map);
    header_.georeference = map.georeference;
  }

  void write_built_cells(const BuiltCells& built, const Map& map) {
    if (built.occupied == map.occupied && built.unknown == map.unknown) return;
    file_->create_group("/map/built");
    write_grid("/map/built/occupied", built.occupied);
    write_grid("/map/built/unknown", built.unknown);
  }

  void write_zones(const PackedZones& zones) {
    file_->create_group("/map/zones");
    write<double>("/map/zones/rings", zones.rings, PackedZones::kRingColumns);
    write<double>("/map/zones/corners", zones.corners, 3);
    if (!zones.agl.empty()) write<double>("/map/zones/agl", zones.agl, 2);
  }

  void write_speed_zones(std::span<const SpeedRun> runs) {
    std::vector<std::int32_t> places;
    std::vector<float> limits;
    for (const auto [y, first_x, end_x, limit] : runs) {
      places.insert(places.end(), {y, first_x, end_x});
      limits.push_back(limit);
    }
    file_->create_group("/map/speed_zones");
    write<std::int32_t>("/map/speed_zones/runs", places, 3);
    write<float>("/map/speed_zones/limit", limits);
  }

  void write_grid(const std::string& group, const BitGrid& grid) {
    const PackedGrid packed = pack(grid);
    file_->create_group(group);
    write<std::uint64_t>(group + "/changed", packed.changed);
    write<std::uint64_t>(group + "/changes", packed.changes);
  }

  void write_nodes(const RoadmapData& roadmap) {
    write<std::int32_t>("/cells", roadmap.nodes, 3);
    write<double>("/nodes", positions_of(roadmap), 3);
    if (roadmap.robot.vehicle) write<double>("/yaw", roadmap.yaws_rad);
    if (!roadmap.disabled.empty()) write<std::uint8_t>("/disabled", roadmap.disabled);
  }

  void write_graph(const Graph& graph) {
    file_->create_group("/graph");
    write<std::int64_t>("/graph/indptr", graph.indptr);
    write<std::int32_t>("/graph/indices", graph.indices);
    write<float>("/graph/data", graph.lengths_m);
    if (!graph.speed_limits.empty()) write<float>("/graph/speed_limit", graph.speed_limits);
    if (!graph.penalties.empty()) write<float>("/graph/penalty", graph.penalties);
  }

  void write_given_graph(const PackedGraph& graph) {
    file_->create_group("/graph/given");
    write<std::int64_t>("/graph/given/node_id", graph.node_ids);
    write<std::int64_t>("/graph/given/edge_id", graph.edge_ids);
    write<std::int32_t>("/graph/given/edge_nodes", graph.edge_ends, 2);
    write<float>("/graph/given/edge_costs", graph.edge_costs, 2);
    write<std::uint8_t>("/graph/given/properties", graph.properties);
  }

  void write_waypoints(const std::vector<Waypoint>& waypoints, const WaypointRoutes& routes) {
    const std::vector<std::string> names = column_of(waypoints, &Waypoint::name);
    file_->create_group("/waypoints");
    write<double>("/waypoints/position", column_of(waypoints, &Waypoint::position), 3);
    seal(file_->write_texts("/waypoints/name", names), format::checksum_of(names));
    write<std::int32_t>("/waypoints/node", routes.nodes);
    for (const WaypointColumn& column : {kHeadingColumn, kHoldColumn, kYawColumn, kGroundColumn}) {
      const std::vector<double> values = column.gather(waypoints);
      if (!values.empty()) write<double>(std::string("/waypoints/") + column.name, values);
    }
    file_->create_group("/routes");
    write<double>("/routes/length", routes.lengths_m, waypoints.size());
    write<double>("/routes/points", routes.points, 3);
    write<std::int64_t>("/routes/offsets", routes.offsets);
    write<std::int32_t>("/routes/tour", routes.tour);
  }

  void write_header(const RoadmapData& roadmap) {
    header_.settings = roadmap.settings;
    header_.robot = roadmap.robot;
    header_.node_count = std::ssize(roadmap.nodes);
    header_.edge_count = roadmap.edge_count;
    header_.component_count = roadmap.component_count;
    header_.closed_tour = roadmap.routes.closed_tour;
    header_.tour_length_m = roadmap.routes.tour_length_m;
    const format::Attributes attributes = format::to_attributes(header_);
    for (const auto& entry : attributes) {
      std::visit([&](const auto& value) { file_->set_attribute(entry.first, value); },
                 entry.second);
    }
    file_->set_attribute(format::kChecksum, format::to_hex(format::checksum_of(attributes)));
  }

  /// Stores items that consist of T as a vector or, given `columns`, as a matrix.
  template <class T, class Items>
  void write(const std::string& path, const Items& items, hsize_t columns = 0) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span(items));
    const hsize_t count = bytes.size() / sizeof(T);
    Filling filling =
        start<T>(path, columns == 0 ? hdf5::Shape{count} : hdf5::Shape{count / columns, columns});
    add(filling, bytes);
    complete(filling);
  }

  template <class T>
  Filling start(const std::string& path, const hdf5::Shape& shape) {
    hdf5::Dataset dataset = file_->create_dataset(path, hdf5::native_type<T>(), shape);
    const std::uint64_t bytes = dataset.size() * sizeof(T);
    const std::uint64_t offset = bytes > 0 ? dataset.file_offset() : 0;
    return {std::move(dataset), {*output_, offset, bytes, buffers_}};
  }

  void add(Filling& filling, std::span<const std::byte> bytes) {
    if (bytes.size() > filling.stretch.bytes_left()) {
      throw Error(Failure::kRuntime, filling.dataset.path() + " was given too many values");
    }
    // A second thread sums large blocks, so that this one keeps the disk busy.
    const auto policy = bytes.size() > 8 * kSliceBytes ? std::launch::async : std::launch::deferred;
    std::future<void> summing = std::async(policy, [&, bytes] { filling.checksum.add(bytes); });
    while (!bytes.empty()) {
      monitor_.check();
      const auto slice = bytes.first(std::min(bytes.size(), kSliceBytes));
      filling.stretch.append(slice);
      bytes = bytes.subspan(slice.size());
    }
    summing.get();
  }

  void complete(const Filling& filling) {
    if (filling.stretch.bytes_left() > 0) {
      throw Error(Failure::kRuntime, filling.dataset.path() + " was given too few values");
    }
    seal(filling.dataset, filling.checksum.value());
  }

  void seal(const hdf5::Dataset& dataset, std::uint64_t checksum) {
    dataset.set_attribute(format::kChecksum, format::to_hex(checksum));
    header_.datasets[dataset.path()] = checksum;
  }

  const Monitor& monitor_;
  FileStretch::Buffers buffers_;
  std::unique_ptr<OutputFile> output_;
  std::optional<hdf5::File> file_;
  std::optional<Filling> distances_;
  std::optional<Filling> collisions_;
  std::optional<Filling> steps_;
  format::Header header_;
};

RoadmapWriter::RoadmapWriter(const std::filesystem::path& target, const Monitor& monitor,
                             std::uint64_t memory_limit)
    : target_(target),
      monitor_{monitor.cancel},
      draft_(std::make_unique<Draft>(target, monitor_, buffers_within(memory_limit))) {}

RoadmapWriter::~RoadmapWriter() = default;

void RoadmapWriter::begin(const RoadmapData& roadmap) {
  about_file(target_, [&] { draft_->begin(roadmap); });
}

void RoadmapWriter::rows(const RowBlock& block) {
  draft_->rows(block);
}

void RoadmapWriter::finish(const RoadmapData& roadmap) {
  finish_uncommitted(roadmap)->commit(monitor_);
}

std::unique_ptr<OutputFile> RoadmapWriter::finish_uncommitted(const RoadmapData& roadmap) {
  about_file(target_, [&] { draft_->finish(roadmap); });
  return draft_->release_output();
}

}  // namespace prm
