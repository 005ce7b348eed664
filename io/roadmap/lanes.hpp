#pragma once

#include "kernels/model/roadmap_data.hpp"

namespace prm {

/// Whether its graph was drawn as lanes, and not by a rule that joins pairs of nodes.
inline bool has_lanes(const RoadmapData& roadmap) {
  const auto connect = roadmap.settings.find("connect");
  return connect != roadmap.settings.end() &&
         connect->second == SettingsRecord::mapped_type("lanes");
}

}  // namespace prm
