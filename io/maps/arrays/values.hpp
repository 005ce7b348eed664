#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "kernels/model/element_type.hpp"

namespace prm {

static_assert(std::endian::native == std::endian::little);

/// A number from bytes at any alignment.
template <class T>
T load(const void* from, bool big_endian = false) {
  std::array<std::byte, sizeof(T)> bytes{};
  std::memcpy(bytes.data(), from, sizeof(T));
  if (big_endian) std::ranges::reverse(bytes);
  return std::bit_cast<T>(bytes);
}

/// How a file stores an array's values.
struct Encoding {
  ElementType type = ElementType::kUint8;
  bool big_endian = false;
};

/// Values as they were stored, owning nothing.
struct Values {
  const std::byte* bytes = nullptr;
  Encoding encoding;

  Values from(std::int64_t index) const {
    return {bytes + index * size_of(encoding.type), encoding};
  }
  double operator[](std::int64_t index) const {
    return with_type(encoding.type, [&]<class T>(T) {
      return static_cast<double>(load<T>(bytes + index * sizeof(T), encoding.big_endian));
    });
  }
};

}  // namespace prm
