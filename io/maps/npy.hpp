#pragma once

#include <string>
#include <vector>

#include "io/maps/formats.hpp"

namespace prm {

/// A NumPy array in memory, described as the header of a .npy file would.
struct NumpyArray {
  const std::byte* values = nullptr;
  std::string descr;  ///< With its quotes: '<f8'.
  std::vector<std::uint64_t> shape;
  bool fortran_order = false;
};

/// The map that `read_map` would give for that file, turned by `yaw`. Throws as it does.
Map map_from_numpy(const NumpyArray& array, double yaw, const MapReading& reading);

}  // namespace prm
