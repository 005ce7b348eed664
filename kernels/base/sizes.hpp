#pragma once

#include <cstdint>
#include <limits>
#include <string>

// Formats and multiplies sizes.

namespace prm {

/// A byte count for people, in binary units: "1.5 GiB".
std::string format_bytes(double bytes);

/// The number of values in an array of a shape that a file declares, or the largest integer if that
/// overflows.
template <class Shape>
std::uint64_t saturated_product(const Shape& shape) {
  std::uint64_t product = 1;
  for (const std::uint64_t length : shape) {
    if (__builtin_mul_overflow(product, length, &product)) {
      product = std::numeric_limits<std::uint64_t>::max();
    }
  }
  return product;
}

}  // namespace prm
