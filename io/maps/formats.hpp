#pragma once

#include <string_view>
#include <vector>

#include "io/maps/input_file.hpp"
#include "io/maps/read_map.hpp"

namespace prm {

/// How a map is to be read, from a file or from memory.
struct MapReading {
  const MapOverrides& overrides;
  ThreadPool& pool;
  const Monitor& monitor;
  std::uint64_t memory_limit = 0;  ///< Bytes. 0: what is free.
  mutable double reserved = 0;

  /// Counts memory that the reader is about to take. Throws kLimit if there is not that much.
  void reserve(double bytes) const;
  /// The same for the cells of a map, as read and as arranged.
  void reserve(Extent extent) const;
};

/// What every format's reader is given. Their errors do not name the file; read_map does that.
struct MapRequest : MapReading {
  const InputFile& file;
};

// Each format has a test of the file's first bytes and a reader; read_map.cpp has their table.
bool is_matlab(std::string_view head);
LoadedMap read_matlab(const MapRequest& request);
bool is_hdf5(std::string_view head);
LoadedMap read_hdf5(const MapRequest& request);
bool is_npy(std::string_view head);
LoadedMap read_npy(const MapRequest& request);
bool is_npz(std::string_view head);
LoadedMap read_npz(const MapRequest& request);
bool is_octomap(std::string_view head);
LoadedMap read_octomap(const MapRequest& request);
bool is_movingai(std::string_view head);
LoadedMap read_movingai(const MapRequest& request);
bool is_ros_yaml(std::string_view head);
LoadedMap read_ros_yaml(const MapRequest& request);
bool is_image(std::string_view head);
LoadedMap read_bare_image(const MapRequest& request);

/// Throws kInput, with the way out, for a file that people mistake for a format of ours.
void check_not_lookalike(std::string_view head);
/// The same for a point cloud, a GeoTIFF or a mesh, which prm-survey turns into a map.
void check_not_survey(const InputFile& file, std::string_view head);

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

/// One axis of a grid, with rounding cleaned away so that 0:0.3:510 has cells of exactly 0.3.
struct AxisFit {
  double resolution = 0;
  double origin = 0;
  double slack = 0;  ///< How far off its place a centre may lie.
};
/// From the first and last of `count` centres that lie `side` apart.
AxisFit fit_axis(double first, double last, double side, std::int64_t count, bool single_precision);

/// Applies the overrides, then the defaults, and notes which defaults it took.
Geometry place(Placement placement, const MapReading& request);

}  // namespace prm
