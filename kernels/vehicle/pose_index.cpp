#include "kernels/vehicle/pose_index.hpp"

#include <algorithm>

namespace prm {
namespace {

constexpr double kMostBucketsAlong = 128;

}  // namespace

PoseIndex::PoseIndex(const DistanceView& map, double side) {
  const double width = static_cast<double>(map.nx) * map.side_x;
  const double height = static_cast<double>(map.ny) * map.side_y;
  side_ = std::max({side, 1.0, std::max(width, height) / kMostBucketsAlong});
  extent_ = {static_cast<std::int32_t>(width / side_) + 1,
             static_cast<std::int32_t>(height / side_) + 1, 1};
  buckets_.resize(extent_.cells());
}

Cell PoseIndex::bucket_of(const Pose& pose) const {
  return {static_cast<std::int32_t>(std::clamp(pose.x / side_, 0.0, extent_.nx - 1.0)),
          static_cast<std::int32_t>(std::clamp(pose.y / side_, 0.0, extent_.ny - 1.0))};
}

void PoseIndex::add(const Pose& pose) {
  buckets_[extent_.index(bucket_of(pose))].push_back(size());
  poses_.push_back(pose);
}

std::vector<std::int32_t> PoseIndex::nearest(
    const Pose& to, std::size_t count, double reach,
    const std::function<bool(std::int32_t)>& is_wanted) const {
  std::vector<std::pair<double, std::int32_t>> found;
  const Cell home = bucket_of(to);
  const auto look_in = [&](Cell bucket) {
    if (!extent_.contains(bucket)) return;
    for (const std::int32_t number : buckets_[extent_.index(bucket)]) {
      const double away = to.distance_to(poses_[number]);
      if (away <= reach && is_wanted(number)) found.emplace_back(away, number);
    }
  };
  // Buckets are searched ring by ring, until `count` poses lie nearer than any in a further ring
  // can.
  for (int ring = 0; ring < std::max(extent_.nx, extent_.ny); ++ring) {
    for (int y = -ring; y <= ring; ++y) {
      for (int x = -ring; x <= ring; x += std::abs(y) == ring ? 1 : 2 * ring)
        look_in(home + Cell{x, y});
    }
    const auto is_sure = [&](const auto& entry) { return entry.first < ring * side_; };
    if (ring * side_ > reach ||
        static_cast<std::size_t>(std::ranges::count_if(found, is_sure)) >= count)
      break;
  }
  std::vector<std::int32_t> numbers(std::min(count, found.size()));
  std::ranges::partial_sort(found, found.begin() + std::ssize(numbers));
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = found[i].second;
  return numbers;
}

}  // namespace prm
