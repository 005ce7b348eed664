#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kernels/base/monitor.hpp"
#include "kernels/model/cell_box.hpp"
#include "kernels/model/roadmap_data.hpp"

// Describes an edit of a roadmap's map, and applies it to the map's cells.

namespace prm {

/// A box in the world, given by two opposite corners. It selects the cells whose interior it
/// overlaps or, along an axis on which it has no thickness, the cells that hold its points. On a 2D
/// map its heights are ignored. Only z may be infinite.
struct WorldBox {
  Point a;
  Point b;
  Point along{1, 0};  ///< The box's own x axis, as a horizontal unit vector.

  /// Whether the box selects any cell of the map.
  bool overlaps(const Map& map) const;
};

/// Throws kInput if the box selects no cell, since routes would then cross what it was meant to
/// block.
void check_blocks_something(const WorldBox& box, const Map& map);

/// A small map to paste over the cells from `first` on. What lies outside the target is ignored.
struct Patch {
  Map cells;
  Cell first;
};

/// An edit of a map. Its parts take effect in the order of the members: a whole new map, patches,
/// and boxes to restore, to free and to block. Waypoints and keep-out zones stay as they are,
/// except that a zone whose heights count from the ground rises and sinks with the ground.
struct MapChange {
  std::shared_ptr<const Map> map;
  std::vector<Patch> patches;
  std::vector<WorldBox> restore;  ///< Their cells become what they were at the build.
  std::vector<WorldBox> free;
  std::vector<WorldBox> block;
  std::string map_name = "the new map";  ///< For messages.
  SettingsRecord settings;               ///< The new map's settings, for the roadmap to record.

  /// Applies the change to `target`, and returns boxes that cover all cells that were written.
  /// Warns of a box to free or restore that selects no cell. Throws kInput for a map of another
  /// geometry, and for a box to block that selects no cell.
  std::vector<CellBox> apply_to(Map& target, const BuiltCells& built,
                                const Monitor& monitor = {}) const;
};

}  // namespace prm
