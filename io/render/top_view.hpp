#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "io/render/palette.hpp"
#include "kernels/base/monitor.hpp"
#include "kernels/model/map.hpp"

namespace prm {

/// How many layers, from the lowest, can be shown with the free space in sight from above. Outdoors
/// that is all of them.
std::int32_t layers_below_roof(const Map& map, const Monitor& monitor);

/// What each column of cells shows from above: its highest obstacle, else free or unknown space.
/// The robot's margin shows where it closes a column that is not mostly obstacle. Where much of a
/// map's free space has a roof, the view starts below the roof. A keep-out zone at any height tints
/// its columns, and so does a speed zone.
class TopView {
 public:
  /// `blocked` holds the cells that the robot may not enter. With a layer, only that is looked at.
  TopView(const Map& map, const RobotModel& robot, const BitGrid& blocked,
          std::optional<std::int32_t> layer, const Monitor& monitor);

  Colour colour(std::int32_t x, std::int32_t y) const {
    const std::int64_t column = std::int64_t{y} * width_ + x;
    Colour under = colours_[shades_[column]];
    if (speed_limits_ && percents_[column] > 0)
      under = palette::in_speed_zone(under, percents_[column]);
    return shows_zones_ && zones_.test({x, y}) ? palette::in_zone(under) : under;
  }

  bool shows_obstacles() const { return top_ > 0; }
  bool shows_unknown() const { return shows_unknown_; }
  bool shows_margin() const { return shows_margin_; }
  bool shows_zones() const { return shows_zones_; }
  /// The world heights of the lightest and the darkest shade, if obstacles are shaded.
  std::optional<std::array<double, 2>> heights_m() const { return heights_m_; }
  /// The lowest and the highest limit, if the map has speed zones.
  std::optional<std::array<float, 2>> speed_limits() const { return speed_limits_; }

 private:
  /// From kFirstHeight on, the shades divide the layers looked at evenly.
  enum Shade : std::uint8_t { kFree, kUnknown, kMargin, kFirstHeight };
  static constexpr int kHeights = 256 - kFirstHeight;

  void choose_colours(std::int32_t layers);
  void add_speed_zones(const Map& map);

  std::int32_t width_;
  std::vector<std::uint8_t> shades_;
  BitGrid zones_;
  std::vector<std::uint8_t> percents_;  ///< Each column's speed limit, rounded up.
  std::optional<std::array<float, 2>> speed_limits_;
  std::array<Colour, 256> colours_;
  std::int32_t top_ = 0;  ///< In layers, of the highest obstacle seen.
  bool shows_unknown_ = false;
  bool shows_margin_ = false;
  bool shows_zones_ = false;
  std::optional<std::array<double, 2>> heights_m_;
};

}  // namespace prm
