#pragma once

#include <span>
#include <vector>

#include "kernels/model/metric.hpp"
#include "kernels/model/roadmap_data.hpp"

// Where a roadmap's nodes lie, also if they are not at their cells' centres.

namespace prm {

/// The cell that holds the point or, for one off the map, the nearest.
Cell nearest_cell(Point point, const Map& map);

/// The positions of all nodes in the world.
std::vector<Point> positions_of(const RoadmapData& roadmap);
/// Each node's id in a given graph, and otherwise its index.
std::int64_t id_of_node(std::int32_t node, const RoadmapData& roadmap);

/// Tells the nodes at their cells' centres, which the back ends serve, from the others, which are
/// left to the host.
class NodePlaces {
 public:
  /// The roadmap's nodes must outlive this object, unchanged.
  explicit NodePlaces(const RoadmapData& roadmap);

  bool is_centred(std::int32_t node) const { return off_centre_.empty() || is_centred_[node]; }
  bool are_centred(std::int32_t a, std::int32_t b) const { return is_centred(a) && is_centred(b); }
  /// The distance between two nodes, as D holds it.
  float length_m(std::int32_t a, std::int32_t b) const {
    return are_centred(a, b) ? metric_(cells_[a], cells_[b])
                             : static_cast<float>(distance(positions_[a], positions_[b]));
  }

  /// Calls `visit(b)` for each node b unless both it and `a` are centred.
  template <class Visit>
  void for_each_off_centre_pair(std::int32_t a, Visit visit) const {
    if (is_centred(a)) {
      for (const std::int32_t b : off_centre_) visit(b);
    } else {
      for (std::int32_t b = 0; b < std::ssize(cells_); ++b) visit(b);
    }
  }

 private:
  std::span<const Cell> cells_;
  std::span<const Point> positions_;
  Metric metric_;
  std::vector<bool> is_centred_;
  std::vector<std::int32_t> off_centre_;
};

}  // namespace prm
