#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kernels/base/monitor.hpp"
#include "kernels/model/cell_box.hpp"
#include "kernels/model/roadmap_data.hpp"

namespace prm {

/// Two opposite corners in the world. It stands for the cells whose inside it overlaps. Only z may
/// be infinite.
struct WorldBox {
  Point a;
  Point b;
};

/// New values for the cells from `first` on. What lies outside the map is ignored.
struct Patch {
  Map cells;
  Cell first;
};

/// It takes effect in the order of its members. Waypoints and keep-out zones stay as they are.
struct MapChange {
  std::shared_ptr<const Map> map;
  std::vector<Patch> patches;
  std::vector<WorldBox> free;
  std::vector<WorldBox> block;
  std::string map_name = "the new map";  ///< For messages.
  SettingsRecord settings;               ///< What the roadmap is to record of that map.

  /// Returns boxes that hold all the cells that it wrote, and warns of a box that stands for none.
  /// Throws kInput for a map of another geometry.
  std::vector<CellBox> apply_to(Map& target, const Monitor& monitor = {}) const;
};

}  // namespace prm
