#include "io/roadmap/roadmap_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <optional>

#include "io/files/about_file.hpp"
#include "io/maps/waypoint_columns.hpp"
#include "io/roadmap/checked_file.hpp"
#include "io/roadmap/consistency.hpp"
#include "io/roadmap/map_checksum.hpp"
#include "io/roadmap/packed_graph.hpp"
#include "io/roadmap/packed_grid.hpp"
#include "io/roadmap/packed_zones.hpp"
#include "io/roadmap/rules.hpp"
#include "kernels/model/limits.hpp"
#include "kernels/roadmap/node_places.hpp"

namespace prm {
namespace {

using roadmap_format::require;

constexpr hsize_t kAny = CheckedFile::kAny;
constexpr std::int64_t kBlockEntries = 1 << 19;

void require_within(std::uint64_t count, std::uint64_t limit, std::string_view what) {
  if (count <= limit) return;
  throw Error(Failure::kLimit,
              fmt::format("the roadmap declares {} {}, past the limit of {}; build a smaller one",
                          count, what, limit));
}

Extent read_extent(const CheckedFile& file) {
  const auto sizes = file.read<std::int32_t>("/map/extent", {3});
  require(std::ranges::min(sizes) > 0, "/map/extent is not positive");
  return limits::checked_extent(sizes[0], sizes[1], sizes[2]);
}

Geometry read_geometry(const CheckedFile& file) {
  return {file.read<double, Point>("/map/resolution", {3}).front(),
          file.read<double, Point>("/map/origin", {3}).front(),
          file.read<double>("/map/yaw", {1}).front()};
}

SourceLayout read_layout(const CheckedFile& file) {
  SourceLayout layout;
  const auto axes = file.read<std::int32_t>("/map/source_axes", {3});
  require(std::ranges::is_permutation(axes, layout.axes), "/map/source_axes names no three axes");
  std::ranges::copy(axes, layout.axes.begin());
  std::ranges::copy(file.read<std::uint8_t>("/map/source_reversed", {3}), layout.reversed.begin());
  return layout;
}

std::vector<Waypoint> read_waypoints(const CheckedFile& file) {
  const std::string path = "/waypoints/position";
  if (!file.lists(path)) return {};
  const hsize_t count = file.open<double>(path, {kAny, 3}).shape().front();
  require_within(count, limits::kWaypoints, "waypoints");
  const auto positions = file.read<double, Point>(path, {count, 3});
  const auto names = file.read_texts("/waypoints/name", count);
  std::vector<Waypoint> waypoints;
  waypoints.reserve(count);
  for (std::size_t i = 0; i < count; ++i) waypoints.push_back({positions[i], names[i]});
  for (const WaypointColumn& column : {kHeadingColumn, kHoldColumn, kYawColumn, kGroundColumn}) {
    const std::string values = std::string("/waypoints/") + column.name;
    if (file.lists(values)) column.scatter(file.read<double>(values, {count}), waypoints);
  }
  return waypoints;
}

RoadmapSummary read_summary(const CheckedFile& file) {
  const roadmap_format::Header& header = file.header();
  const Contents contents{file.lists("/N"), file.lists("/steps"), file.lists("/graph/indptr")};
  require(contents.matrices || contents.graph, "it holds neither matrices nor a graph");
  require(!header.robot.vehicle || contents == Contents{},
          "a vehicle's roadmap holds more than D and N");
  const hsize_t nodes = header.node_count;
  const std::int64_t sampled = contents.matrices ? limits::kAllPairsNodes : limits::kNodes;
  require_within(nodes, sampled + limits::kWaypoints, "nodes");
  file.open<std::int32_t>("/cells", {nodes, 3});
  if (contents.matrices) {
    file.open<float>("/D", {nodes, nodes});
    file.open<std::uint8_t>("/N", {nodes, nodes});
  }
  if (contents.steps) file.open<std::uint32_t>("/steps", {nodes, nodes});
  return {header,
          contents,
          read_extent(file),
          read_geometry(file),
          read_layout(file),
          read_waypoints(file)};
}

std::vector<SpeedRun> read_speed_zones(const CheckedFile& file, const Monitor& monitor) {
  if (!file.lists("/map/speed_zones/runs")) return {};
  const auto places = file.read<std::int32_t>("/map/speed_zones/runs", {kAny, 3}, monitor);
  std::vector<SpeedRun> runs;
  for (const float limit : file.read<float>("/map/speed_zones/limit", {places.size() / 3})) {
    const std::int32_t* place = &places[3 * runs.size()];
    runs.push_back({place[0], place[1], place[2], limit});
  }
  return runs;
}

BitGrid read_stored_grid(const CheckedFile& file, const std::string& group, Extent extent,
                         const Monitor& monitor) {
  const hsize_t mask_words = PackedGrid::mask_words(extent);
  BitGrid grid = unpack({file.read<std::uint64_t>(group + "/changed", {mask_words}, monitor),
                         file.read<std::uint64_t>(group + "/changes", {kAny}, monitor)},
                        extent);
  grid.freeze();
  return grid;
}

std::shared_ptr<const BuiltCells> read_built_cells(const CheckedFile& file, Extent extent,
                                                   const Monitor& monitor) {
  if (!file.lists("/map/built/occupied/changed")) return nullptr;
  return std::make_shared<BuiltCells>(
      BuiltCells{read_stored_grid(file, "/map/built/occupied", extent, monitor),
                 read_stored_grid(file, "/map/built/unknown", extent, monitor)});
}

Map read_map(const CheckedFile& file, const RoadmapSummary& summary, const Monitor& monitor) {
  const auto read_grid = [&](const std::string& group) {
    return read_stored_grid(file, group, summary.extent, monitor);
  };
  Map map{read_grid("/map/occupied"), read_grid("/map/unknown"), summary.geometry, summary.layout,
          summary.waypoints};
  if (file.lists("/map/keep_out/changed")) map.keep_out = read_grid("/map/keep_out");
  map.georeference = summary.georeference;
  map.has_poses = static_cast<bool>(summary.robot.vehicle);
  if (file.lists("/map/zones/rings")) {
    map.zones = unpack(PackedZones{
        file.read<double, PackedZones::Ring>("/map/zones/rings", {kAny, PackedZones::kRingColumns}),
        file.read<double, Point>("/map/zones/corners", {kAny, 3}, monitor),
        file.lists("/map/zones/agl") ? file.read<double, Altitude>("/map/zones/agl", {kAny, 2})
                                     : std::vector<Altitude>()});
  }
  if (std::ranges::any_of(map.zones, &Zone::follows_ground)) {
    require(map.keep_out.has_value(), "/map/keep_out is missing");
    map.fixed_keep_out = read_grid("/map/fixed_keep_out");
  }
  if (file.lists("/map/surface/ground")) {
    const hdf5::Shape columns{static_cast<hsize_t>(summary.extent.ny),
                              static_cast<hsize_t>(summary.extent.nx)};
    map.surface = {file.read<float>("/map/surface/ground", columns, monitor),
                   file.read<float>("/map/surface/top", columns, monitor)};
  }
  map.speed_zones = read_speed_zones(file, monitor);
  require(map_checksum(map) == summary.map_checksum, "/map does not match the map checksum");
  return map;
}

void read_nodes(const CheckedFile& file, RoadmapData& roadmap, const Monitor& monitor) {
  const hdf5::Shape shape{static_cast<hsize_t>(file.header().node_count), 3};
  roadmap.nodes = file.read<std::int32_t, Cell>("/cells", shape, monitor);
  std::vector<Point> positions = file.read<double, Point>("/nodes", shape, monitor);
  const auto centre = [&](Cell cell) { return roadmap.map.geometry.centre(cell); };
  if (!std::ranges::equal(positions, roadmap.nodes, {}, {}, centre))
    roadmap.positions = std::move(positions);
  if (roadmap.robot.vehicle) roadmap.yaws_rad = file.read<double>("/yaw", {shape.front()}, monitor);
}

GivenGraph read_given_graph(const CheckedFile& file, const RoadmapData& roadmap,
                            const Monitor& monitor) {
  const std::string group = "/graph/given/";
  PackedGraph graph{.positions = positions_of(roadmap)};
  graph.node_ids = file.read<std::int64_t>(group + "node_id", {roadmap.nodes.size()}, monitor);
  graph.edge_ids = file.read<std::int64_t>(group + "edge_id", {kAny}, monitor);
  const hdf5::Shape pairs{graph.edge_ids.size(), 2};
  graph.edge_ends = file.read<std::int32_t, NodePair>(group + "edge_nodes", pairs, monitor);
  graph.edge_costs = file.read<float>(group + "edge_costs", pairs, monitor);
  graph.properties = file.read<std::uint8_t, char>(group + "properties", {kAny}, monitor);
  return unpack(graph);
}

Graph read_stored_graph(const CheckedFile& file, hsize_t nodes, const Monitor& monitor) {
  Graph graph;
  graph.indptr = file.read<std::int64_t>("/graph/indptr", {nodes + 1}, monitor);
  graph.indices = file.read<std::int32_t>("/graph/indices", {kAny}, monitor);
  graph.lengths_m = file.read<float>("/graph/data", {graph.indices.size()}, monitor);
  if (file.lists("/graph/speed_limit"))
    graph.speed_limits = file.read<float>("/graph/speed_limit", {graph.indices.size()}, monitor);
  if (file.lists("/graph/penalty"))
    graph.penalties = file.read<float>("/graph/penalty", {graph.indices.size()}, monitor);
  return graph;
}

WaypointRoutes read_routes(const CheckedFile& file, hsize_t count, const Monitor& monitor) {
  WaypointRoutes routes;
  routes.closed_tour = file.header().closed_tour;
  routes.keep_order = file.header().settings.contains("keep_order");
  routes.tour_length_m = file.header().tour_length_m;
  if (count == 0) return routes;
  routes.nodes = file.read<std::int32_t>("/waypoints/node", {count});
  routes.lengths_m = file.read<double>("/routes/length", {count, count});
  routes.points = file.read<double, Point>("/routes/points", {kAny, 3}, monitor);
  routes.offsets = file.read<std::int64_t>("/routes/offsets", {kAny});
  const hsize_t pairs = count * (count - 1) / 2;
  roadmap_format::require(
      routes.offsets.size() == pairs + 1 || routes.offsets.size() == 2 * pairs + 1,
      "/routes/offsets does not hold a route for each pair of waypoints");
  routes.tour = file.read<std::int32_t>("/routes/tour", {kAny});
  if (!file.header().robot.vehicle) return routes;
  routes.headings_rad = file.read<double>("/routes/heading", {routes.points.size()}, monitor);
  routes.directions = file.read<std::int8_t>("/routes/direction", {routes.points.size()}, monitor);
  return routes;
}

/// One matrix, block by block. Does nothing unless it is wanted.
template <class T>
class MatrixStream {
 public:
  MatrixStream(const CheckedFile& file, const std::string& path, bool wanted) : file_(file) {
    const hsize_t nodes = file.header().node_count;
    if (wanted) dataset_ = file.open<T>(path, {nodes, nodes});
  }

  T* read(const RowBlock& block) {
    if (!dataset_) return nullptr;
    values_.resize(block.entries());
    dataset_->read_rows(block.first_row, std::span(values_));
    checksum_.add(std::span(values_));
    if (block.first_row + block.rows == block.columns) file_.confirm(*dataset_, checksum_.value());
    return values_.data();
  }

 private:
  const CheckedFile& file_;
  std::optional<hdf5::Dataset> dataset_;
  std::vector<T> values_;
  Checksum checksum_;
};

}  // namespace

bool is_roadmap(const std::filesystem::path& file) {
  std::error_code error;
  try {
    return std::filesystem::is_regular_file(file, error) &&
           claims_to_be_roadmap(hdf5::File::open(file));
  } catch (const Error&) {
    return false;
  }
}

RoadmapReader::RoadmapReader(const std::filesystem::path& file) : path_(file) {
  about_file(path_, [&] {
    file_ = std::make_unique<CheckedFile>(file);
    summary_ = read_summary(*file_);
  });
}

RoadmapReader::~RoadmapReader() = default;

RoadmapData RoadmapReader::read(const Monitor& monitor) const {
  return about_file(path_, [&] {
    RoadmapData roadmap{.map = read_map(*file_, summary_, monitor),
                        .robot = summary_.robot,
                        .settings = summary_.settings,
                        .contents = summary_.contents,
                        .rules = rules_of(summary_.settings),
                        .graph = summary_.contents.graph
                                     ? read_stored_graph(*file_, summary_.node_count, monitor)
                                     : Graph(),
                        .routes = read_routes(*file_, summary_.waypoints.size(), monitor),
                        .edge_count = summary_.edge_count,
                        .component_count = summary_.component_count};
    read_nodes(*file_, roadmap, monitor);
    roadmap.built = read_built_cells(*file_, summary_.extent, monitor);
    if (roadmap.rules.connect.kind == Connect::Kind::kGiven || roadmap.settings.contains("one_way"))
      roadmap.given = std::make_shared<GivenGraph>(read_given_graph(*file_, roadmap, monitor));
    if (file_->lists("/disabled"))
      roadmap.disabled = file_->read<std::uint8_t>("/disabled", {roadmap.nodes.size()}, monitor);
    if (file_->lists("/graph/closed"))
      roadmap.closed_lanes =
          file_->read<std::int32_t, NodePair>("/graph/closed", {kAny, 2}, monitor);
    if (roadmap.given) {
      check_rows(roadmap.graph, monitor);
      roadmap.graph.is_directed = roadmap.graph.lacks_a_mirror_image();
    }
    check_consistency(roadmap, monitor);
    return roadmap;
  });
}

void RoadmapReader::stream(Matrices matrices, const RowConsumer& consumer,
                           const Monitor& monitor) const {
  // The consumer's own errors are not about this file.
  const auto checked = [&](const auto& step) { return about_file(path_, step); };
  auto collisions =
      checked([&] { return MatrixStream<std::uint8_t>(*file_, "/N", matrices.collisions); });
  auto distances = checked([&] { return MatrixStream<float>(*file_, "/D", matrices.distances); });
  auto steps =
      checked([&] { return MatrixStream<std::uint32_t>(*file_, "/steps", matrices.steps); });

  const auto nodes = static_cast<std::int32_t>(summary_.node_count);
  CollisionMatrixCheck check(nodes);
  for (RowBlock block{.columns = nodes}; block.first_row < nodes; block.first_row += block.rows) {
    monitor.check();
    // A power of two lines up with the chunks of a file that the consumer may be writing.
    const auto rows = std::bit_floor<std::uint32_t>(kBlockEntries / nodes);
    block.rows = std::clamp<std::int64_t>(rows, 1, nodes - block.first_row);
    checked([&] {
      block.collisions = collisions.read(block);
      block.distances = distances.read(block);
      block.steps = steps.read(block);
      if (matrices.collisions) check.add(block);
    });
    consumer(block);
  }
  if (!matrices.collisions) return;
  checked([&] {
    const std::int64_t free_pairs = check.finish(!summary_.robot.vehicle);
    require(summary_.contents.graph || free_pairs == summary_.edge_count,
            "its edge count is not /N's");
  });
}

}  // namespace prm
