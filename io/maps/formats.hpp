#pragma once

#include <string_view>
#include <vector>

#include "io/maps/input_file.hpp"
#include "io/maps/read_map.hpp"

namespace prm {

/// What every format's reader is given. Their errors do not name the file; read_map does that.
struct MapRequest {
  const InputFile& file;
  const MapOverrides& overrides;
  ThreadPool& pool;
  const Monitor& monitor;
};

// Each format has a test of the file's first bytes and a reader; read_map.cpp has their table.
bool is_matlab(std::string_view head);
LoadedMap read_matlab(const MapRequest& request);
bool is_hdf5(std::string_view head);
LoadedMap read_hdf5(const MapRequest& request);
bool is_npy(std::string_view head);
LoadedMap read_npy(const MapRequest& request);
bool is_octomap(std::string_view head);
LoadedMap read_octomap(const MapRequest& request);
bool is_movingai(std::string_view head);
LoadedMap read_movingai(const MapRequest& request);
bool is_ros_yaml(std::string_view head);
LoadedMap read_ros_yaml(const MapRequest& request);
bool is_image(std::string_view head);
LoadedMap read_bare_image(const MapRequest& request);

/// How many bytes those tests are shown.
inline constexpr std::size_t kHeadBytes = 16'384;

/// The ASCII characters among the first bytes, in lower case: enough to recognise text in any
/// encoding.
std::string ascii_of(std::string_view head);

/// Where a file says that its grid lies. An empty list means that it does not say.
struct Placement {
  std::vector<double> resolution;  ///< One value, or x, y[, z].
  std::vector<double> origin;      ///< x, y[, z].
  double yaw = 0;
};

/// Applies the overrides, then the defaults, and notes which defaults it took.
Geometry place(Placement placement, const MapRequest& request);

}  // namespace prm
