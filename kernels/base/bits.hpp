#pragma once

#include <cstdint>

#include "kernels/base/host_device.hpp"

// Bit operations and integer helpers, for host and device code.

namespace prm {

PRM_HD inline int count_bits(std::uint64_t word) {
#ifdef __CUDA_ARCH__
  return __popcll(word);
#else
  return __builtin_popcountll(word);
#endif
}

/// The index of the lowest set bit. The word must not be 0.
PRM_HD inline int lowest_bit(std::uint64_t word) {
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<long long>(word)) - 1;
#else
  return __builtin_ctzll(word);
#endif
}

template <class Visit>
void for_each_bit(std::uint64_t word, Visit visit) {
  for (; word != 0; word &= word - 1) visit(lowest_bit(word));
}

template <class Integer>
PRM_HD constexpr Integer divide_up(Integer value, Integer divisor) {
  return (value + divisor - 1) / divisor;
}

}  // namespace prm
