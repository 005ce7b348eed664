#pragma once

#include <cstdint>

#include "kernels/model/cell.hpp"

/// The limits on the size of inputs. docs/limits.md lists them with the exit status of each, which
/// for most is that of Failure::kLimit.
namespace prm::limits {

/// The most cells along one axis. The walk's rounding margin is proved for segments of this length.
inline constexpr std::int64_t kCellsPerAxis = 65'536;
/// The most cells of a map, counted with rows rounded up to 64 cells, as they are stored.
inline constexpr std::int64_t kCells = std::int64_t{1} << 33;
inline constexpr std::int64_t kNodes = 50'000'000;
/// The most nodes of a roadmap with matrices or with `--connect all`.
inline constexpr std::int64_t kAllPairsNodes = 262'144;
inline constexpr std::int64_t kNeighbours = 4'096;
inline constexpr std::int64_t kWaypoints = 1'024;
/// The most points of one smooth route, or of a path to verify.
inline constexpr std::int64_t kCurvePoints = 4'000'000;
inline constexpr std::int64_t kTourStops = 4'096;
/// The most rows of a matrix of route lengths, and the most columns.
inline constexpr std::int64_t kMatrixPoints = 50'000;
/// The most corners of a vehicle's footprint, and how many cells they may lie from the pivot.
inline constexpr std::size_t kFootprintCorners = 64;
inline constexpr int kFootprintCells = 1'000;
/// The longest side of a vehicle's map, on which floats must resolve a hundredth of a cell.
inline constexpr int kVehicleMapCells = 16'384;
inline constexpr double kReverseCost = 100;
/// The largest yaw: a full turn, as people round it. A larger one is probably in degrees.
inline constexpr double kYawRad = 6.3;
inline constexpr std::int64_t kRobots = 10'000;
inline constexpr std::int64_t kThreads = 1'024;
inline constexpr std::int64_t kLineBytes = 1 << 20;
/// The largest table or map in a text format.
inline constexpr std::int64_t kTextBytes = std::int64_t{1} << 31;
/// The largest file of points in YAML or JSON. yaml-cpp takes up to a few hundred times the text's
/// size in memory.
inline constexpr std::int64_t kYamlPointBytes = 32 << 20;
/// The largest file of zones. Its parsed tree takes many times the text's size.
inline constexpr std::int64_t kZoneBytes = 256 << 20;
/// The largest file of a graph, in GeoJSON or as a table.
inline constexpr std::int64_t kGraphBytes = 256 << 20;
/// The total length of the outlines in one file of zones. Tracing adds about a hundred corners per
/// degree.
inline constexpr double kOutlineDegrees = 20'000;
/// The most lines of titles, comments and header above a table's first row.
inline constexpr std::int64_t kPreambleLines = 1'000;
/// The most lines of one row of a table, whose quoted fields may hold line ends.
inline constexpr std::int64_t kLinesPerRow = 64;
/// The most values in one HDF5 attribute.
inline constexpr std::int64_t kAttributeValues = 1 << 20;
/// The most bytes of text in one HDF5 attribute or dataset.
inline constexpr std::int64_t kHdf5TextBytes = 1 << 27;
/// The most arrays in a NumPy archive, since every array's header is unpacked to find the map.
inline constexpr std::int64_t kNpzMembers = 10'000;
/// The deepest nesting of HDF5 groups, MATLAB structs and folders.
inline constexpr std::int64_t kNesting = 32;
/// The range of pixels along the longer side of the map in a picture.
inline constexpr int kSmallestPicture = 100;
inline constexpr int kLargestPicture = 10'000;
/// The range of a cell's side in metres. Squared distances must stay normal float32 numbers.
inline constexpr double kSmallestCell = 1e-9;
inline constexpr double kLargestCell = 1e9;

/// Returns the extent for sizes that a file or a caller declares. Throws kInput for an empty grid
/// and kLimit for one too large, so call it before allocating anything.
Extent checked_extent(std::uint64_t nx, std::uint64_t ny, std::uint64_t nz);

}  // namespace prm::limits
