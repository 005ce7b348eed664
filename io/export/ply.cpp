#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>

#include "io/export/formats.hpp"
#include "kernels/model/solid_boxes.hpp"

namespace prm {
namespace {

using Colour = std::array<std::uint8_t, 3>;
constexpr Colour kLowObstacle{110, 118, 130};
constexpr Colour kHighObstacle{215, 220, 228};
constexpr Colour kRoadmap{70, 140, 200};
constexpr Colour kRoute{225, 85, 25};

/// A box's corner k lies on its high side in x, y and z where k has the bits 1, 2 and 4.
/// Each side runs anticlockwise as seen from outside.
constexpr int kCorners = 8;
constexpr std::array<std::array<int, 4>, 6> kSides{
    {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}}};

/// Edges have no colours of their own, since trimesh takes all their properties for vertices.
constexpr std::string_view kHeader = R"(ply
format binary_little_endian 1.0
comment vertices: {0} nodes, {1} route points, {2} obstacle corners
element vertex {3}
property double x
property double y
property double z
property uchar red
property uchar green
property uchar blue
element face {4}
property list uchar int vertex_indices
element edge {5}
property int vertex1
property int vertex2
end_header
)";

Colour colour_at_height(double share) {
  Colour colour;
  std::ranges::transform(kLowObstacle, kHighObstacle, colour.begin(), [&](int low, int high) {
    return static_cast<std::uint8_t>(low + (high - low) * share);
  });
  return colour;
}

template <class... Fields>
void append_record(OutputFile& out, const Fields&... fields) {
  (out.append({reinterpret_cast<const char*>(&fields), sizeof fields}), ...);
}

void append_corners(OutputFile& out, const Map& map, SolidBox box) {
  for (int corner = 0; corner < kCorners; ++corner) {
    const auto side = [&](int bit) { return (corner & bit) != 0 ? box.high : box.low; };
    const Point at{1.0 * side(1).x, 1.0 * side(2).y, 1.0 * side(4).z};
    append_record(out, map.geometry.to_world(at), colour_at_height(at.z / map.extent().nz));
  }
}

void append_triangles(OutputFile& out, std::int32_t first_corner) {
  constexpr std::uint8_t kThree = 3;
  for (const auto& [a, b, c, d] : kSides) {
    append_record(out, kThree, first_corner + a, first_corner + b, first_corner + c);
    append_record(out, kThree, first_corner + a, first_corner + c, first_corner + d);
  }
}

}  // namespace

ExportReport export_ply(const ExportSource& source, const ExportOptions& /*options*/,
                        OutputFile& out) {
  const RoadmapData& roadmap = source.roadmap();
  const WaypointRoutes& routes = roadmap.routes;
  const Monitor& monitor = source.monitor();
  const std::vector<SolidBox> boxes = *solid_boxes(roadmap.map.occupied, monitor);
  const std::int32_t nodes = source.node_count();
  const std::int64_t first_corner = nodes + std::ssize(routes.points);
  const std::int64_t vertices = first_corner + kCorners * std::ssize(boxes);
  if (vertices > std::numeric_limits<std::int32_t>::max()) {
    source.refuse(Failure::kLimit, "the map has more obstacles than a PLY file can index; crop it");
  }
  if (source.has_edge_rules())
    monitor.warn("a PLY file is for viewing, and holds neither directions nor costs of edges");
  const std::int64_t segments = std::ssize(routes.points) - source.route_count();
  out.append(fmt::format(kHeader, nodes, routes.points.size(), vertices - first_corner, vertices,
                         2 * kSides.size() * boxes.size(), roadmap.edge_count + segments));

  for (std::int32_t node = 0; node < nodes; ++node) {
    monitor.check();
    append_record(out, source.position(node), kRoadmap);
  }
  for (const Point point : routes.points) append_record(out, point, kRoute);
  for (const SolidBox box : boxes) {
    monitor.check();
    append_corners(out, roadmap.map, box);
  }
  for (std::int32_t corner = first_corner; corner < vertices; corner += kCorners) {
    monitor.check();
    append_triangles(out, corner);
  }
  source.for_each_edge([&](std::int32_t a, std::int32_t b) { append_record(out, a, b); });
  for (std::size_t route = 1; route < routes.offsets.size(); ++route) {
    for (std::int32_t k = routes.offsets[route - 1] + 1; k < routes.offsets[route]; ++k) {
      append_record(out, nodes + k - 1, nodes + k);
    }
  }
  return {"PLY", nodes, roadmap.edge_count, source.route_count()};
}

}  // namespace prm
