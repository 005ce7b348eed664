#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "kernels/base/host_device.hpp"

namespace prm {

/// The types that a map's values may have. Booleans are kUint8.
enum class ElementType {
  kInt8,
  kUint8,
  kInt16,
  kUint16,
  kInt32,
  kUint32,
  kInt64,
  kUint64,
  kFloat16,
  kFloat32,
  kFloat64,
};

/// IEEE half precision, for which GCC 11 has no type on x86-64.
struct Float16 {
  std::uint16_t bits;

  friend constexpr bool operator==(Float16, Float16) = default;
  PRM_HD explicit operator double() const {
    const int exponent = bits >> 10 & 31;
    const int fraction = bits & 1023;
    const double finite =
        exponent == 0 ? ldexp(1.0 * fraction, -24) : ldexp(1024.0 + fraction, exponent - 25);
    const double size = exponent < 31 ? finite : fraction == 0 ? INFINITY : NAN;
    return bits >> 15 == 0 ? size : -size;
  }
};

/// Calls `visitor` with a zero of the C++ type.
template <class Visitor>
auto with_type(ElementType type, const Visitor& visitor) {
  // clang-format off
  switch (type) {
    case ElementType::kInt8:    return visitor(std::int8_t{});
    case ElementType::kUint8:   return visitor(std::uint8_t{});
    case ElementType::kInt16:   return visitor(std::int16_t{});
    case ElementType::kUint16:  return visitor(std::uint16_t{});
    case ElementType::kInt32:   return visitor(std::int32_t{});
    case ElementType::kUint32:  return visitor(std::uint32_t{});
    case ElementType::kInt64:   return visitor(std::int64_t{});
    case ElementType::kUint64:  return visitor(std::uint64_t{});
    case ElementType::kFloat16: return visitor(Float16{});
    case ElementType::kFloat32: return visitor(float{});
    default:                    return visitor(double{});
  }
  // clang-format on
}

inline std::size_t size_of(ElementType type) {
  return with_type(type, [](auto zero) { return sizeof zero; });
}

}  // namespace prm
