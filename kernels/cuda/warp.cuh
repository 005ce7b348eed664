#pragma once

// Constants and helpers for code that the 32 lanes of a warp run together.

namespace prm::cuda {

inline constexpr int kWarp = 32;
inline constexpr unsigned kAllLanes = ~0U;

/// Returns the sum of `value` over the warp, to every lane. All lanes must call it.
__device__ inline int sum_of_lanes(int value) {
  for (int other = kWarp / 2; other > 0; other /= 2)
    value += __shfl_xor_sync(kAllLanes, value, other);
  return value;
}

}  // namespace prm::cuda
