// Takes the place of kernels/model/limits.cpp. A few bytes may rightly declare gigabytes of cells,
// which a fuzzer would report as a fault or spend all its time on.

#include <algorithm>

#include "kernels/base/error.hpp"
#include "kernels/model/limits.hpp"

namespace prm::limits {

Extent checked_extent(std::uint64_t nx, std::uint64_t ny, std::uint64_t nz) {
  if (std::min({nx, ny, nz}) == 0 || std::max({nx, ny, nz}) > kCellsPerAxis ||
      (nx + 63) * ny * nz > 1 << 20) {
    throw Error(Failure::kLimit, "empty, or too large to fuzz");
  }
  return {static_cast<std::int32_t>(nx), static_cast<std::int32_t>(ny),
          static_cast<std::int32_t>(nz)};
}

}  // namespace prm::limits
