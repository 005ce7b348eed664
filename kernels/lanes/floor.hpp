#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "kernels/lanes/lanes.hpp"

// The grid that lanes are drawn on: which cells are free, their clearance, and plane geometry on
// numbered cells.

namespace prm::lanes {

/// A cell's number in a Floor, ascending along x and then y.
using Spot = std::int64_t;

using Edge = std::pair<Spot, Spot>;

/// A set of spots, with a byte per spot: 1 for a member, else 0.
using SpotSet = std::vector<std::uint8_t>;

/// The clearance that a lane keeps where it cuts a corner, in robot radii.
constexpr double kCornerRoom = 1.2;

/// A LaneSite with a ring of blocked cells around it, so that every free cell has eight neighbours.
class Floor {
 public:
  Floor(const LaneSite& site, const Monitor& monitor);

  const Monitor& monitor() const { return monitor_; }
  const BitGrid& blocked() const { return site_.blocked; }
  Extent extent() const { return blocked().extent(); }
  Point resolution() const { return site_.resolution; }
  /// A cell's longer side.
  double cell_m() const { return std::max(resolution().x, resolution().y); }
  /// The least distance between the centres of two robots. It is a little more than two radii, so
  /// that no rounding makes robots touch.
  double robot_width_m() const { return 2.0001 * site_.radius_m; }
  /// The radius that lanes keep clear round a dock. It is half a cell more than the robot's width,
  /// since a step between two cells comes nearer to the dock than either.
  double berth_m() const { return robot_width_m() + cell_m() / 2; }
  /// The clearance that a lane keeps where it cuts a corner to shorten the trips between docks.
  double corner_room_m() const { return kCornerRoom * site_.radius_m + cell_m(); }
  Spot size() const { return width_ * (extent().ny + 2); }

  Spot spot(Cell cell) const { return (cell.y + 1) * width_ + cell.x + 1; }
  Cell cell(Spot spot) const {
    return {static_cast<std::int32_t>(spot % width_ - 1),
            static_cast<std::int32_t>(spot / width_ - 1)};
  }
  /// A spot's position, in metres from the first cell's centre.
  Vec place(Spot spot) const {
    return {cell(spot).x * resolution().x, cell(spot).y * resolution().y};
  }
  /// The spot within the map that is nearest to such a position.
  Spot nearest(Vec place) const;
  /// The offsets from a spot to its eight neighbours, anticlockwise from +x. Those at even indices
  /// lead to the neighbours that share a side with it.
  std::array<Spot, 8> steps() const {
    return {1, width_ + 1, width_, width_ - 1, -1, -width_ - 1, -width_, 1 - width_};
  }
  double length_m(Spot a, Spot b) const { return std::sqrt(dot(a, b, b)); }
  /// The dot product of the vectors from `from` to `a` and to `b`, in square metres.
  double dot(Spot from, Spot a, Spot b) const;
  double cosine(Spot from, Spot a, Spot b) const {
    return dot(from, a, b) / (length_m(from, a) * length_m(from, b));
  }
  /// The spot that lies `share` of the way from `a` to `b`.
  Spot between(Spot a, Spot b, double share) const;
  /// Projects the spot onto the segment from `a` to `b`, and returns the share of the way, 0 to 1.
  double foot_of(Spot spot, Spot a, Spot b) const {
    return a == b ? 0 : std::clamp(dot(a, spot, b) / dot(a, b, b), 0.0, 1.0);
  }
  /// The distance from the spot to the nearest point of the edge.
  double gap_m(Spot spot, Edge edge) const;

  const SpotSet& free() const { return free_; }
  bool is_free(Spot a, Spot b) const {
    return free_[a] != 0 && free_[b] != 0 && site_.is_free(cell(a), cell(b));
  }
  /// A spot's depth: how far the robot can move from it in any direction, to within a cell.
  double depth_m(Spot spot) const { return depths_m_[spot]; }
  /// A spot's room, or clearance: its distance to the nearest obstacle or border, to within a cell.
  double room_m(Spot spot) const { return site_.radius_m + depths_m_[spot]; }
  /// The least room along the segment from `a` to `b`.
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
