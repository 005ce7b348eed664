#pragma once

#include <string>
#include <vector>

#include "io/maps/formats.hpp"
#include "kernels/model/occupancy.hpp"

namespace prm {

/// A NumPy array in memory, described as the header of a .npy file would.
struct NumpyArray {
  const std::byte* values = nullptr;
  std::string descr;  ///< With its quotes: '<f8'.
  std::vector<std::uint64_t> shape;
  bool fortran_order = false;
  bool is_tensor = false;  ///< Of a framework such as PyTorch.
  /// For values that the host cannot read: what can, and their strides along `shape`.
  ClassifiedCells (*classify)(const StridedCells&, FreeRange) = nullptr;
  std::vector<std::int64_t> strides;
};

/// The map that `read_map` would give for that file, turned by `yaw`. Throws as it does.
Map map_from_numpy(const NumpyArray& array, double yaw, const MapReading& reading);

}  // namespace prm
