#include "kernels/model/limits.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "kernels/base/error.hpp"

namespace prm::limits {

Extent checked_extent(std::uint64_t nx, std::uint64_t ny, std::uint64_t nz) {
  if (std::min({nx, ny, nz}) == 0) {
    throw Error(Failure::kInput,
                fmt::format("the map is empty ({} x {} x {} cells); give one with cells on every "
                            "axis",
                            nx, ny, nz));
  }
  if (std::max({nx, ny, nz}) > kCellsPerAxis ||
      divide_up<std::uint64_t>(nx, 64) * 64 * ny * nz > kCells) {
    throw Error(Failure::kLimit,
                fmt::format("{} x {} x {} cells is past the limit of {} per axis and {} in all; "
                            "crop the map or use larger cells",
                            nx, ny, nz, kCellsPerAxis, kCells));
  }
  return {static_cast<std::int32_t>(nx), static_cast<std::int32_t>(ny),
          static_cast<std::int32_t>(nz)};
}

}  // namespace prm::limits
