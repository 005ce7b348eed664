#pragma once

#include "kernels/motion/steering.hpp"
#include "kernels/motion/swept_body.hpp"

// What the back ends need to make D and N for a vehicle, whose nodes are poses. Nothing here owns
// memory.

namespace prm {

/// The local paths between a vehicle's nodes.
struct PosePaths {
  std::span<const Pose> poses;
  double turning_radius = 0;  ///< In cells.
  double cell_m = 1;

  Motion path(std::int32_t from, std::int32_t to) const {
    return from == to ? Motion{} : steering::forwards(poses[from], poses[to], turning_radius);
  }
  /// A path's entry in D.
  PRM_HD float length_m(const Motion& motion) const {
    return static_cast<float>(motion.length() * cell_m);
  }
};

struct PoseJob {
  PosePaths paths;
  SweptBody swept;
  /// Per pose, 1 if the body is not free there. Such a pose collides with all others.
  std::span<const std::uint8_t> disabled;

  PRM_HD bool is_ruled_out(std::int32_t from, std::int32_t to) const {
    return from != to && (disabled[from] | disabled[to]) != 0;
  }
};

}  // namespace prm
