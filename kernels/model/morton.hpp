#pragma once

#include "kernels/model/cell.hpp"

namespace prm {

/// A cell's Morton (Z-order) key, which is the bits of x, y and z interleaved, x lowest: cells that
/// are close get keys that are close.
PRM_HD inline std::uint64_t morton_key(Cell cell) {
  const auto spread = [](std::uint64_t bits) {
    bits = (bits | bits << 16) & 0x0000FF0000FFU;
    bits = (bits | bits << 8) & 0x00F00F00F00FU;
    bits = (bits | bits << 4) & 0x0C30C30C30C3U;
    return (bits | bits << 2) & 0x249249249249U;
  };
  return spread(cell.x) | spread(cell.y) << 1 | spread(cell.z) << 2;
}

PRM_HD inline Cell morton_cell(std::uint64_t key) {
  const auto gather = [](std::uint64_t bits) {
    bits &= 0x249249249249U;
    bits = (bits | bits >> 2) & 0x0C30C30C30C3U;
    bits = (bits | bits >> 4) & 0x00F00F00F00FU;
    bits = (bits | bits >> 8) & 0x0000FF0000FFU;
    return static_cast<std::int32_t>((bits | bits >> 16) & 0xFFFFU);
  };
  return {gather(key), gather(key >> 1), gather(key >> 2)};
}

}  // namespace prm
