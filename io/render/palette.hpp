#pragma once

#include "io/render/canvas.hpp"

/// Blue against vermilion stays distinct for colour-blind readers, and in greyscale.
namespace prm::palette {

inline constexpr Colour kPaper{255, 255, 255};
inline constexpr Colour kInk{45, 50, 58};
inline constexpr Colour kFrame{150, 156, 165};
inline constexpr Colour kObstacle{52, 60, 72};
inline constexpr Colour kLowestObstacle{238, 240, 244};
inline constexpr Colour kUnknown{214, 210, 202};
inline constexpr Colour kMargin{253, 228, 184};
inline constexpr Colour kZone{170, 40, 150};
inline constexpr Colour kSlow{110, 180, 70};
inline constexpr Colour kEdge{86, 160, 216};
inline constexpr Colour kNode{16, 104, 170};
inline constexpr Colour kRoute{222, 78, 18};
inline constexpr Colour kStart{0, 150, 108};
inline constexpr Colour kUnreached{125, 130, 138};

/// A zone tints what lies in it or under it.
inline Colour in_zone(Colour under) {
  const auto mix = [](int low, int tint) {
    return static_cast<std::uint8_t>((2 * low + tint) / 3);
  };
  return {mix(under.red, kZone.red), mix(under.green, kZone.green), mix(under.blue, kZone.blue)};
}

/// The lower the speed limit, the stronger the tint.
inline Colour in_speed_zone(Colour under, float percent) {
  const double share = 0.6 - 0.005 * percent;
  const auto mix = [&](int low, int tint) {
    return static_cast<std::uint8_t>(low + (tint - low) * share);
  };
  return {mix(under.red, kSlow.red), mix(under.green, kSlow.green), mix(under.blue, kSlow.blue)};
}

/// `share` runs from 0 for the lowest obstacle to 1 for the highest.
inline Colour obstacle_at(double share) {
  const auto mix = [&](int low, int high) {
    return static_cast<std::uint8_t>(low + (high - low) * share);
  };
  return {mix(kLowestObstacle.red, kObstacle.red), mix(kLowestObstacle.green, kObstacle.green),
          mix(kLowestObstacle.blue, kObstacle.blue)};
}

}  // namespace prm::palette
