#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "kernels/lanes/lanes.hpp"

namespace prm::lanes {

/// A cell's number in a Floor, ascending along x and then y.
using Spot = std::int64_t;

using Edge = std::pair<Spot, Spot>;

/// Per spot: 1 where it belongs, else 0.
using SpotSet = std::vector<std::uint8_t>;

/// In radii.
constexpr double kCornerRoom = 1.2;

/// A site with a ring of blocked cells around it, so that every free cell has eight neighbours.
class Floor {
 public:
  Floor(const LaneSite& site, const Monitor& monitor);

  const Monitor& monitor() const { return monitor_; }
  const BitGrid& blocked() const { return site_.blocked; }
  Extent extent() const { return blocked().extent(); }
  Point resolution() const { return site_.resolution; }
  /// A cell's longer side.
  double cell_m() const { return std::max(resolution().x, resolution().y); }
  /// The centres of two robots must stay so far apart. It is a little more than two radii, so that
  /// no rounding makes robots touch.
  double robot_width_m() const { return 2.0001 * site_.radius_m; }
  /// The room that a lane keeps where it cuts a corner for the sake of the trips between docks.
  double corner_room_m() const { return kCornerRoom * site_.radius_m + cell_m(); }
  Spot size() const { return width_ * (extent().ny + 2); }

  Spot spot(Cell cell) const { return (cell.y + 1) * width_ + cell.x + 1; }
  Cell cell(Spot spot) const {
    return {static_cast<std::int32_t>(spot % width_ - 1),
            static_cast<std::int32_t>(spot / width_ - 1)};
  }
  /// In metres from the first cell's centre, and the map's cell that is nearest to such a place.
  Vec place(Spot spot) const {
    return {cell(spot).x * resolution().x, cell(spot).y * resolution().y};
  }
  Spot nearest(Vec place) const;
  /// What to add to a spot for its neighbours, anticlockwise. The even ones share a side with it.
  std::array<Spot, 8> steps() const {
    return {1, width_ + 1, width_, width_ - 1, -1, -width_ - 1, -width_, 1 - width_};
  }
  double length_m(Spot a, Spot b) const { return std::sqrt(dot(a, b, b)); }
  /// Of the ways from `from` to the other two, in square metres.
  double dot(Spot from, Spot a, Spot b) const;
  double cosine(Spot from, Spot a, Spot b) const {
    return dot(from, a, b) / (length_m(from, a) * length_m(from, b));
  }
  /// The cell at that share of the way.
  Spot between(Spot a, Spot b, double share) const;
  /// The share of the way from `a` to `b` at which it is nearest to the spot.
  double foot_of(Spot spot, Spot a, Spot b) const {
    return a == b ? 0 : std::clamp(dot(a, spot, b) / dot(a, b, b), 0.0, 1.0);
  }
  double gap_m(Spot spot, Edge edge) const;

  const SpotSet& free() const { return free_; }
  bool is_free(Spot a, Spot b) const {
    return free_[a] != 0 && free_[b] != 0 && site_.is_free(cell(a), cell(b));
  }
  /// How far the robot can move in any direction, to within a cell.
  double depth_m(Spot spot) const { return depths_m_[spot]; }
  /// How far the nearest obstacle or border is, to within a cell; and the least of that on a way.
  double room_m(Spot spot) const { return site_.radius_m + depths_m_[spot]; }
  double room_m(Spot a, Spot b) const;

 private:
  std::vector<float> measure_depths() const;

  const LaneSite& site_;
  const Monitor& monitor_;
  Spot width_;
  SpotSet free_;
  std::vector<float> depths_m_;
};

}  // namespace prm::lanes
