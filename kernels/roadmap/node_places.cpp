#include "kernels/roadmap/node_places.hpp"

#include "kernels/model/given_graph.hpp"

namespace prm {

Cell nearest_cell(Point point, const Map& map) {
  const Point at = map.geometry.to_cells(point);
  const auto along = [](double place, std::int32_t count) {
    return place > 0 ? static_cast<std::int32_t>(std::min(place, count - 1.0)) : 0;
  };
  const auto [nx, ny, nz] = map.extent();
  return map.locate(point).value_or(Cell{along(at.x, nx), along(at.y, ny), along(at.z, nz)});
}

std::vector<Point> positions_of(const RoadmapData& roadmap) {
  std::vector<Point> positions(roadmap.nodes.size());
  for (std::size_t node = 0; node < positions.size(); ++node)
    positions[node] = roadmap.position(node);
  return positions;
}

std::int64_t id_of_node(std::int32_t node, const RoadmapData& roadmap) {
  return roadmap.given ? roadmap.given->nodes[node].id : node;
}

NodePlaces::NodePlaces(const RoadmapData& roadmap)
    : cells_(roadmap.nodes),
      positions_(roadmap.positions),
      metric_(Metric::of(roadmap.map.geometry.resolution())) {
  for (std::int32_t node = 0; node < std::ssize(positions_); ++node) {
    is_centred_.push_back(positions_[node] == roadmap.map.geometry.centre(cells_[node]));
    if (!is_centred_.back()) off_centre_.push_back(node);
  }
}

}  // namespace prm
