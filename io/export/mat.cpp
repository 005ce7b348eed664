#include <algorithm>

#include "io/export/formats.hpp"
#include "io/export/mat_writer.hpp"
#include "io/maps/waypoint_columns.hpp"

namespace prm {
namespace {

/// Edges per part of a variable that is written in parts.
constexpr std::size_t kEdgesAtOnce = 1 << 18;
/// What a cell takes besides its values.
constexpr std::uint64_t kCellBytes = 64;

std::vector<double> in_column_order(std::span<const Point> points) {
  std::vector<double> values;
  values.reserve(3 * points.size());
  for (const auto axis : {&Point::x, &Point::y, &Point::z}) {
    for (const Point& point : points) values.push_back(point.*axis);
  }
  return values;
}

std::vector<double> from_one(std::span<const std::int32_t> indices) {
  std::vector<double> numbers(indices.size());
  std::ranges::transform(indices, numbers.begin(), [](std::int32_t index) { return index + 1; });
  return numbers;
}

std::uint64_t largest_variable_bytes(const RoadmapData& roadmap) {
  const std::uint64_t nodes = roadmap.nodes.size();
  const WaypointRoutes& routes = roadmap.routes;
  return std::max<std::uint64_t>(
      {roadmap.contents.matrices ? nodes * nodes * sizeof(float) : 0, nodes * sizeof(Point),
       roadmap.edge_count * sizeof(NodePair),
       2 * routes.points.size() * sizeof(Point) + routes.lengths_m.size() * kCellBytes});
}

/// The older format takes each variable whole, which its 2 GB limit makes possible. Version 7.3
/// takes the large ones in parts, so that they need not fit in memory.
class MatExport {
 public:
  MatExport(const ExportSource& source, OutputFile& out, bool in_parts)
      : source_(source), roadmap_(source.roadmap()), in_parts_(in_parts), file_(out, in_parts) {}

  void write() {
    if (roadmap_.contents.matrices) {
      write_matrix("D", {.distances = true}, &RowBlock::distances);
      write_matrix("N", {.collisions = true}, &RowBlock::collisions);
    }
    if (roadmap_.contents.steps) write_matrix("steps", {.steps = true}, &RowBlock::steps);
    write_nodes();
    if (!roadmap_.map.has_poses) write_edges();
    write_waypoints();
    write_routes();
    file_.close();
  }

 private:
  /// A symmetric matrix has our rows for MATLAB's columns. A vehicle's must be transposed.
  template <class T>
  void write_matrix(const char* name, Matrices which, T* RowBlock::* member) {
    const std::size_t nodes = source_.node_count();
    const bool is_symmetric = !roadmap_.map.has_poses;
    std::vector<T> held(in_parts_ ? 0 : nodes * nodes);
    source_.reader().stream(which, [&](const RowBlock& block) {
      source_.monitor().progress(name, static_cast<double>(block.first_row) / nodes);
      const T* values = block.*member;
      const std::size_t rows = block.rows;
      if (is_symmetric && in_parts_)
        return file_.append(MatWriter::matrix(name, {nodes, rows}, values), 2);
      if (is_symmetric) {
        std::copy_n(values, block.entries(), &held[block.first_row * nodes]);
        return;
      }
      if (in_parts_) held.resize(block.entries());
      const std::size_t height = in_parts_ ? rows : nodes;
      T* first = held.data() + (in_parts_ ? 0 : block.first_row);
      for (std::size_t k = 0; k < rows * nodes; ++k)
        first[k / rows * height + k % rows] = values[k % rows * nodes + k / rows];
      if (in_parts_) file_.append(MatWriter::matrix(name, {rows, nodes}, held.data()), 1);
    });
    if (!in_parts_) put(name, {nodes, nodes}, held);
  }

  void write_nodes() {
    std::vector<double> indices;
    std::vector<double> ids;
    std::vector<Point> positions;
    for (std::int32_t node = 0; node < source_.node_count(); ++node) {
      indices.push_back(roadmap_.map.layout.index(roadmap_.nodes[node], roadmap_.map.extent()) + 1);
      positions.push_back(source_.position(node));
      if (roadmap_.given) ids.push_back(source_.id_of(node));
    }
    if (roadmap_.given) put("node_ids", {ids.size(), 1}, ids);
    put("node", {indices.size(), 1}, indices);
    put("positions", {positions.size(), 3}, in_column_order(positions));
    if (roadmap_.map.has_poses) put("yaw", {positions.size(), 1}, roadmap_.yaws_rad);
  }

  void write_edges() {
    const bool in_parts = in_parts_ && roadmap_.edge_count > 0;
    std::vector<std::int32_t> ends;
    std::vector<std::int32_t> far_ends;
    std::vector<float> lengths_m;
    std::vector<std::uint8_t> one_way;
    std::vector<float> speed_limits;
    std::vector<float> penalties;
    std::vector<double> costs;
    const auto flush_variable = [&](const char* name, auto& values, std::size_t columns = 1) {
      const auto part = MatWriter::matrix(name, {values.size() / columns, columns}, values.data());
      in_parts ? file_.append(part, 1) : file_.write(part);
      values.clear();
    };
    const auto flush = [&] {
      ends.insert(ends.end(), far_ends.begin(), far_ends.end());
      far_ends.clear();
      flush_variable("edges", ends, 2);
      flush_variable("edge_lengths", lengths_m);
      if (!source_.has_edge_rules()) return;
      flush_variable("edge_one_way", one_way);
      flush_variable("edge_speed_limits", speed_limits);
      flush_variable("edge_penalties", penalties);
      flush_variable("edge_costs", costs);
    };
    source_.for_each_listed_edge([&](const ListedEdge& edge) {
      if (in_parts && ends.size() == kEdgesAtOnce) flush();
      ends.push_back(edge.from + 1);
      far_ends.push_back(edge.to + 1);
      lengths_m.push_back(edge.length_m);
      if (!source_.has_edge_rules()) return;
      one_way.push_back(edge.is_one_way ? 1 : 0);
      speed_limits.push_back(edge.speed_limit);
      penalties.push_back(edge.penalty);
      costs.push_back(edge.cost());
    });
    flush();
  }

  void write_waypoints() {
    const std::vector<Waypoint>& waypoints = roadmap_.map.waypoints;
    put("waypoints", {waypoints.size(), 3},
        in_column_order(column_of(waypoints, &Waypoint::position)));
    for (const WaypointColumn& column : kGivenColumns) {
      const std::vector<double> values = column.gather(waypoints);
      const std::string name = std::string("waypoint_") + column.name;
      if (!values.empty()) put(name.c_str(), {values.size(), 1}, values);
    }
    put("waypoint_nodes", {waypoints.size(), 1}, from_one(roadmap_.routes.nodes));
    file_.write(MatWriter::cell_array("waypoint_names", {waypoints.size(), 1}, [&](std::size_t i) {
      return MatWriter::text(waypoints[i].name);
    }));
  }

  void write_routes() {
    const WaypointRoutes& routes = roadmap_.routes;
    const std::size_t count = source_.waypoint_count();
    std::vector<double> by_column(routes.lengths_m.size());
    for (std::size_t k = 0; k < by_column.size(); ++k)
      by_column[k] = routes.lengths_m[k % count * count + k / count];
    put("waypoint_lengths", {count, count}, by_column);
    file_.write(MatWriter::cell_array("routes", {count, count}, [&](std::size_t index) {
      source_.monitor().check();
      const std::vector<Point> points = routes.route(index % count, index / count);
      return MatWriter::copy_of({points.size(), 3}, in_column_order(points).data());
    }));
    const auto put_per_point = [&](const char* name, auto Route::* member) {
      file_.write(MatWriter::cell_array(name, {count, count}, [&](std::size_t index) {
        const auto own = routes.whole_route(index % count, index / count).*member;
        return MatWriter::copy_of({own.size(), 1},
                                  std::vector<double>(own.begin(), own.end()).data());
      }));
    };
    if (roadmap_.map.has_poses) {
      put_per_point("route_yaws", &Route::headings_rad);
      put_per_point("route_directions", &Route::directions);
    }
    put("order", {1, routes.tour.size()}, from_one(routes.tour));
    put("tour_length", {1, 1}, std::vector{routes.tour_length_m});
    put("tour_closed", {1, 1}, std::vector<std::uint8_t>{routes.closed_tour});
  }

  template <class T>
  void put(const char* name, MatWriter::Size size, const std::vector<T>& values) {
    source_.monitor().check();
    file_.write(MatWriter::matrix(name, size, values.data()));
  }

  const ExportSource& source_;
  const RoadmapData& roadmap_;
  bool in_parts_;
  MatWriter file_;
};

}  // namespace

ExportReport export_mat(const ExportSource& source, const ExportOptions& options, OutputFile& out) {
  const bool version_73 = largest_variable_bytes(source.roadmap()) > options.largest_v7_variable;
  MatExport(source, out, version_73).write();
  return {version_73 ? "MATLAB v7.3" : "MATLAB", source.node_count(), source.roadmap().edge_count,
          source.route_count()};
}

}  // namespace prm
