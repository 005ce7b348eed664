#pragma once

#include <cstdint>

#include "kernels/model/cell.hpp"

/// Every stated limit; docs/limits.md has the same table. Going past one is Failure::kLimit.
namespace prm::limits {

/// The walk's rounding margin is proved for segments of this length.
inline constexpr std::int64_t kCellsPerAxis = 65'536;
/// Counted with rows rounded up to 64 cells, as they are stored.
inline constexpr std::int64_t kCells = std::int64_t{1} << 33;
inline constexpr std::int64_t kNodes = 50'000'000;
/// With matrices, or with `--connect all`.
inline constexpr std::int64_t kAllPairsNodes = 262'144;
inline constexpr std::int64_t kNeighbours = 4'096;
inline constexpr std::int64_t kWaypoints = 1'024;
/// Of one smooth route.
inline constexpr std::int64_t kCurvePoints = 4'000'000;
inline constexpr std::int64_t kTourStops = 4'096;
/// Of the rows of a matrix of route lengths, and of its columns.
inline constexpr std::int64_t kMatrixPoints = 50'000;
/// Of a vehicle's footprint: its corners, and how far they lie from the pivot.
inline constexpr std::size_t kFootprintCorners = 64;
inline constexpr int kFootprintCells = 1'000;
/// Of the side of a vehicle's map, on which floats must resolve a hundredth of a cell.
inline constexpr int kVehicleMapCells = 16'384;
inline constexpr double kReverseCost = 100;
/// A full turn, as people round it. A larger yaw is probably in degrees.
inline constexpr double kYawRad = 6.3;
inline constexpr std::int64_t kThreads = 1'024;
inline constexpr std::int64_t kLineBytes = 1 << 20;
/// Of a table, a config file or a map in a text format.
inline constexpr std::int64_t kTextBytes = std::int64_t{1} << 31;
/// Of points in YAML or JSON: yaml-cpp takes up to a few hundred times the text's size in memory.
inline constexpr std::int64_t kYamlPointBytes = 32 << 20;
/// Of zones in JSON, whose parsed tree takes many times the text's size.
inline constexpr std::int64_t kZoneBytes = 256 << 20;
/// Of the file of a graph, in GeoJSON or as a table.
inline constexpr std::int64_t kGraphBytes = 256 << 20;
/// Of all outlines in one file of zones: tracing adds about a hundred corners per degree.
inline constexpr double kOutlineDegrees = 20'000;
/// Titles, comments and a header above a table's first row.
inline constexpr std::int64_t kPreambleLines = 1'000;
/// Of a table's row, whose quoted fields may hold line ends.
inline constexpr std::int64_t kLinesPerRow = 64;
inline constexpr std::int64_t kAttributeValues = 1 << 20;
/// Of the texts in one HDF5 attribute or dataset.
inline constexpr std::int64_t kHdf5TextBytes = 1 << 27;
/// Of a NumPy archive: every array's header is unpacked to find the map.
inline constexpr std::int64_t kNpzMembers = 10'000;
/// Of HDF5 groups, MATLAB structs and folders.
inline constexpr std::int64_t kNesting = 32;
/// Pixels along the longer side of the map in a picture.
inline constexpr int kSmallestPicture = 100;
inline constexpr int kLargestPicture = 10'000;
/// A cell's side in metres: squared distances must stay normal float32 numbers.
inline constexpr double kSmallestCell = 1e-9;
inline constexpr double kLargestCell = 1e9;

/// The extent for sizes that a file or a caller declares. Throws kInput for an empty grid and
/// kLimit for one too large, so call it before allocating anything.
Extent checked_extent(std::uint64_t nx, std::uint64_t ny, std::uint64_t nz);

}  // namespace prm::limits
