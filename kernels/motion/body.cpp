#include "kernels/motion/body.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "kernels/model/polygon.hpp"
#include "kernels/motion/pose.hpp"

namespace prm {
namespace {

/// The spacing of the hatching. Every cell contains a point of a square grid of this pitch, however
/// the grid is rotated.
constexpr double kHatchPitch = 0.7;

BodyLine line_between(Point a, Point b) {
  return {static_cast<float>(a.x), static_cast<float>(a.y), static_cast<float>(b.x - a.x),
          static_cast<float>(b.y - a.y), static_cast<float>(distance(a, b))};
}

}  // namespace

VehicleBody::VehicleBody(std::vector<Point> polygon, double padding)
    : polygon_(std::move(polygon)), padding_(padding) {
  if (twice_the_area(polygon_) < 0) std::ranges::reverse(polygon_);
  for (const Point corner : polygon_) reach_ = std::max(reach_, distance({}, corner) + padding);
  if (padding > 0) reach_ += kBulge;
  core_ = polygon_.front();
  core_radius_ = padding;
  trace_outline();
  hatch();
}

BodyView VehicleBody::view() const {
  return {outline_.data(),
          static_cast<int>(outline_.size()),
          static_cast<float>(reach_),
          static_cast<float>(core_.x),
          static_cast<float>(core_.y),
          static_cast<float>(core_radius_)};
}

double VehicleBody::depth_of(double x, double y) const {
  double squared = HUGE_VAL;
  for (Point a = polygon_.back(); const Point b : polygon_) {
    const double dx = b.x - a.x;
    const double dy = b.y - a.y;
    const double share =
        std::clamp(((x - a.x) * dx + (y - a.y) * dy) / (dx * dx + dy * dy), 0.0, 1.0);
    const double off_x = a.x + share * dx - x;
    const double off_y = a.y + share * dy - y;
    squared = std::min(squared, off_x * off_x + off_y * off_y);
    a = b;
  }
  return padding_ + (encloses(polygon_, {x, y}) ? 1 : -1) * std::sqrt(squared);
}

/// Each side moves outwards by the padding, and tangents lead round each convex corner.
void VehicleBody::trace_outline() {
  const auto corner_at = [&](std::size_t i) { return polygon_[i % polygon_.size()]; };
  const auto outwards = [&](std::size_t side) {
    return angle_of(corner_at(side + 1).y - corner_at(side).y,
                    corner_at(side).x - corner_at(side + 1).x);
  };
  const auto out_from = [](Point corner, double angle, double away) {
    const Pose pose = Pose::at(corner.x, corner.y, angle).moved(away, 0);
    return Point{pose.x, pose.y};
  };
  const double widest = 2 * angle_of(padding_, std::sqrt(kBulge * (2 * padding_ + kBulge)));
  for (std::size_t side = 0; side < polygon_.size(); ++side) {
    const Point corner = corner_at(side + 1);
    const double angle = outwards(side);
    Point end = out_from(corner, angle, padding_);
    outline_.push_back(line_between(out_from(corner_at(side), angle, padding_), end));
    const double turn = wrapped(outwards(side + 1) - angle);
    if (padding_ == 0 || turn <= 0) continue;
    const auto parts = static_cast<int>(std::ceil(turn / widest));
    const double away = padding_ / HalfAngle<double>(turn / parts).cos;
    for (int k = 0; k <= parts; ++k) {
      const Point next = k < parts ? out_from(corner, angle + (k + 0.5) * turn / parts, away)
                                   : out_from(corner, angle + turn, padding_);
      outline_.push_back(line_between(std::exchange(end, next), next));
    }
  }
}

/// Makes the hatching, and finds the core on the way: the deepest point, with ties going to the one
/// nearest the middle of the bounding box.
void VehicleBody::hatch() {
  const auto [low_x, high_x] = std::ranges::minmax(polygon_, {}, &Point::x);
  const auto [low_y, high_y] = std::ranges::minmax(polygon_, {}, &Point::y);
  const Point middle{(low_x.x + high_x.x) / 2, (low_y.y + high_y.y) / 2};
  const auto columns = static_cast<int>((high_x.x - middle.x + padding_) / kHatchPitch);
  const auto rows = static_cast<int>((high_y.y - middle.y + padding_) / kHatchPitch);
  for (int row = -rows; row <= rows; ++row) {
    std::optional<Point> first;
    for (int column = -columns; column <= columns + 1; ++column) {
      const Point at{middle.x + column * kHatchPitch, middle.y + row * kHatchPitch};
      const double depth = depth_of(at.x, at.y);
      const double gain = depth - core_radius_;
      if (gain > 1e-9 || (gain > -1e-9 && distance(at, middle) < distance(core_, middle))) {
        core_ = at;
        core_radius_ = depth;
      }
      if (depth >= 0 && column <= columns) {
        if (!first) first = at;
      } else if (first) {
        hatching_.push_back(line_between(*std::exchange(first, {}), {at.x - kHatchPitch, at.y}));
      }
    }
  }
}

}  // namespace prm
