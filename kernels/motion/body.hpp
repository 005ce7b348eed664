#pragma once

#include <span>
#include <vector>

#include "kernels/model/geometry.hpp"

// A vehicle's footprint in the form that the collision test needs. The pivot is the point that a
// pose locates, and coordinates are in cells, with x forwards.

namespace prm {

/// A straight piece of a vehicle's body, about its pivot and in cells. The pieces of an outline run
/// anticlockwise.
struct BodyLine {
  float x = 0;  ///< Where the piece starts.
  float y = 0;
  float dx = 0;  ///< From there to its end.
  float dy = 0;
  float length = 0;
};

/// The parts of a VehicleBody that SweptBody reads. The view owns nothing.
struct BodyView {
  std::span<const BodyLine> lines() const {
    return {outline, static_cast<std::size_t>(line_count)};
  }

  const BodyLine* outline = nullptr;
  int line_count = 0;
  float reach = 0;  ///< No point of the body lies further from the pivot.
  /// The core, which is the largest disc inside the body.
  float core_x = 0;
  float core_y = 0;
  float core_radius = 0;
};

/// A vehicle's footprint with its padding, in cells.
class VehicleBody {
 public:
  /// The outline follows a padded corner's arc with straight lines, which lie at most this many
  /// cells outside the arc.
  static constexpr double kBulge = 0.1;

  /// The polygon must be simple.
  VehicleBody(std::vector<Point> polygon, double padding);

  BodyView view() const;
  /// Lines that enclose the padded polygon. Some of them may also run inside it.
  std::span<const BodyLine> outline() const { return outline_; }
  /// Lines across the body, so close together that no cell fits between them. They find an obstacle
  /// that lies wholly inside the outline.
  std::span<const BodyLine> hatching() const { return hatching_; }
  double reach() const { return reach_; }
  Point core() const { return core_; }
  double core_radius() const { return core_radius_; }
  /// A lower bound on how deep a point lies inside the body. It is negative outside.
  double depth_of(double x, double y) const;

 private:
  void trace_outline();
  void hatch();

  std::vector<Point> polygon_;  ///< Anticlockwise.
  double padding_;
  std::vector<BodyLine> outline_;
  std::vector<BodyLine> hatching_;
  double reach_ = 0;
  Point core_;
  double core_radius_ = 0;
};

}  // namespace prm
