#include "kernels/sampling/node_set.hpp"

#include <algorithm>
#include <cmath>

namespace prm {

NodeSet::NodeSet(Extent extent, Point resolution, double min_spacing_m)
    : resolution_(resolution),
      min_spacing_m_(min_spacing_m),
      ruled_out_(BitGrid::uninitialised(extent)),
      slots_(extent.rows(), -1) {}

Cell NodeSet::slot_of(Cell cell) {
  const BitGridView grid = ruled_out_.view();
  std::int32_t& slot = slots_[std::int64_t{cell.z} * grid.extent.ny + cell.y];
  if (slot < 0) {
    slot = used_slots_++;
    std::fill_n(&ruled_out_.words()[grid.word_index({0, slot})], grid.words_per_row(), 0);
  }
  return {cell.x, slot};
}

void NodeSet::offer(Cell cell) {
  const Cell slot = slot_of(cell);
  if (ruled_out_.test(slot)) return;
  nodes_.push_back(cell);
  ruled_out_.set(slot);
  if (min_spacing_m_ > 0) rule_out_around(cell);
}

// The balls of nodes that keep their distance overlap only a few times, so all calls together cost
// a few passes over the grid.
void NodeSet::rule_out_around(Cell node) {
  const Extent extent = ruled_out_.extent();
  const double radius = min_spacing_m_ * (1 - 1e-9);  // Exactly the spacing is far enough.
  const auto span = [](double reach_m, double side_m, int centre, int cells) {
    const int reach = static_cast<int>(std::min<double>(reach_m / side_m, cells));
    return std::pair{std::max(centre - reach, 0), std::min(centre + reach, cells - 1)};
  };
  const auto [low_z, high_z] = span(radius, resolution_.z, node.z, extent.nz);
  const auto [low_y, high_y] = span(radius, resolution_.y, node.y, extent.ny);
  for (int z = low_z; z <= high_z; ++z) {
    for (int y = low_y; y <= high_y; ++y) {
      const double dy = (y - node.y) * resolution_.y;
      const double dz = (z - node.z) * resolution_.z;
      const double left = radius * radius - dy * dy - dz * dz;
      if (left <= 0) continue;
      const auto [low_x, high_x] = span(std::sqrt(left), resolution_.x, node.x, extent.nx);
      ruled_out_.set_run(slot_of({low_x, y, z}), high_x + 1);
    }
  }
}

}  // namespace prm
