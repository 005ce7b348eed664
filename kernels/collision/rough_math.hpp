#pragma once

#include <cmath>

#include "kernels/base/host_device.hpp"

/// Arithmetic that only decides where the walk looks, never what it finds, so each machine may
/// round it its own fastest way.
namespace prm::rough {

PRM_HD inline float multiply_add(float a, float b, float c) {
#ifdef __CUDA_ARCH__
  return __fmaf_rn(a, b, c);
#else
  return a * b + c;
#endif
}

/// The reciprocal of a length that is 0 or at least 1/7. For 0 it is huge but finite.
PRM_HD inline float reciprocal(float length) {
  length += 1e-20F;
#ifdef __CUDA_ARCH__
  asm volatile("rcp.approx.ftz.f32 %0, %0;" : "+f"(length));
  return length;
#else
  return 1 / length;
#endif
}

PRM_HD inline float min(float a, float b) {
#ifdef __CUDA_ARCH__
  return fminf(a, b);
#else
  return a < b ? a : b;
#endif
}

/// Rounds down values from 0 to 2^23. A GPU adds eight times as fast as it converts.
PRM_HD inline int round_down(float value) {
#ifdef __CUDA_ARCH__
  return __float_as_int(__fadd_rd(value, 0x1p23F)) - __float_as_int(0x1p23F);
#else
  return static_cast<int>(value);
#endif
}

/// Keeps a value in its register. Otherwise nvcc works it out again in every turn of the walk's
/// loop, which doubles the loop's length.
PRM_HD inline float in_register(float value) {
#ifdef __CUDA_ARCH__
  asm volatile("" : "+f"(value));
#endif
  return value;
}

PRM_HD inline int in_register(int value) {
#ifdef __CUDA_ARCH__
  asm volatile("" : "+r"(value));
#endif
  return value;
}

}  // namespace prm::rough
