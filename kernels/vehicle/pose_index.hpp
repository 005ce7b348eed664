#pragma once

#include <functional>
#include <vector>

#include "kernels/motion/distance_field.hpp"
#include "kernels/motion/pose.hpp"

namespace prm {

/// A spatial index for finding the poses nearest to a position. Poses are numbered in the order in
/// which they are added, and kept in a grid of square buckets.
class PoseIndex {
 public:
  /// A bucket's side is about `side`.
  PoseIndex(const DistanceView& map, double side);

  void add(const Pose& pose);
  std::int32_t size() const { return static_cast<std::int32_t>(poses_.size()); }
  const Pose& operator[](std::int32_t number) const { return poses_[number]; }
  /// Returns up to `count` poses within `reach` that `is_wanted` accepts, the nearest first, with
  /// ties going to the lower number. Yaw is ignored.
  std::vector<std::int32_t> nearest(const Pose& to, std::size_t count, double reach,
                                    const std::function<bool(std::int32_t)>& is_wanted) const;

 private:
  Cell bucket_of(const Pose& pose) const;

  double side_;
  Extent extent_;
  std::vector<Pose> poses_;
  std::vector<std::vector<std::int32_t>> buckets_;
};

}  // namespace prm
