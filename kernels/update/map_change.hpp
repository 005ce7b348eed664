#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kernels/base/monitor.hpp"
#include "kernels/model/cell_box.hpp"
#include "kernels/model/roadmap_data.hpp"

namespace prm {

/// Two opposite corners in the world. It stands for the cells whose inside it overlaps; where it
/// has no thickness, for those that hold its points. On a 2D map its heights do not count. Only z
/// may be infinite.
struct WorldBox {
  Point a;
  Point b;
  Point along{1, 0};  ///< The direction of two of its sides, of length 1.

  /// Whether it stands for any cell.
  bool overlaps(const Map& map) const;
};

/// Throws kInput if the box stands for no cell, since routes would cross what it was to block.
void check_blocks_something(const WorldBox& box, const Map& map);

/// New values for the cells from `first` on. What lies outside the map is ignored.
struct Patch {
  Map cells;
  Cell first;
};

/// It takes effect in the order of its members. Waypoints and keep-out zones stay as they are, and
/// a zone that counts from the ground rises and sinks with it.
struct MapChange {
  std::shared_ptr<const Map> map;
  std::vector<Patch> patches;
  std::vector<WorldBox> restore;  ///< Their cells become what they were at the build.
  std::vector<WorldBox> free;
  std::vector<WorldBox> block;
  std::string map_name = "the new map";  ///< For messages.
  SettingsRecord settings;               ///< What the roadmap is to record of that map.

  /// Returns boxes that hold all the cells that it wrote, and warns of a box that frees or
  /// restores none. Throws kInput for a map of another geometry, and for a box that blocks none.
  std::vector<CellBox> apply_to(Map& target, const BuiltCells& built,
                                const Monitor& monitor = {}) const;
};

}  // namespace prm
