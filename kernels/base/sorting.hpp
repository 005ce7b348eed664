#pragma once

#include <cstdint>

#include "kernels/base/host_device.hpp"

// Binary search and heap sort for a single thread, since GPU code cannot call <algorithm>.

namespace prm {

/// The last position in an ascending array whose value is at most `value`. There must be one.
template <class T>
PRM_HD std::int64_t last_not_above(const T* values, std::int64_t size, T value) {
  std::int64_t low = 0;
  while (size > 1) {
    const std::int64_t half = size / 2;
    if (values[low + half] <= value) low += half;
    size -= half;
  }
  return low;
}

/// Puts `value` into a max-heap in place of the entry at `hole`.
template <class T>
PRM_HD void sift_down(T* heap, std::int32_t size, std::int32_t hole, T value) {
  for (std::int32_t child = 2 * hole + 1; child < size; child = 2 * hole + 1) {
    if (child + 1 < size && heap[child + 1] > heap[child]) ++child;
    if (heap[child] <= value) break;
    heap[hole] = heap[child];
    hole = child;
  }
  heap[hole] = value;
}

template <class T>
PRM_HD void heap_sort(T* values, std::int32_t size) {
  for (std::int32_t i = size / 2 - 1; i >= 0; --i) sift_down(values, size, i, values[i]);
  while (--size > 0) {
    const T last = values[size];
    values[size] = values[0];
    sift_down(values, size, 0, last);
  }
}

}  // namespace prm
