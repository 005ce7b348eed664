#pragma once

#include "io/maps/formats.hpp"
#include "io/maps/ros_mask.hpp"

namespace prm {

/// How a ROS map turns greys into cells. The defaults are what ROS's map saver writes.
struct GreyRule {
  enum class Mode { kTrinary, kScale, kRaw };

  Mode mode = Mode::kTrinary;
  bool negate = false;
  float free_thresh = 0.196F;
  float occupied_thresh = 0.65F;
};

/// The image's bottom row is y = 0. The format's name and the geometry are the caller's to set.
LoadedMap read_image_cells(const InputFile& image, const GreyRule& rule, const MapRequest& request);
/// The same with each cell's value.
RosMask read_image_values(const InputFile& image, const GreyRule& rule, const MapRequest& request);

}  // namespace prm
