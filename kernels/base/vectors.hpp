// Shorthands for Highway's vectors of 32-bit lanes. A file that uses them defines
// HWY_TARGET_INCLUDE as its own name and includes this header, whereupon Highway compiles that file
// once for each kind of vector. That is why this header has no guard.

// SVE's vectors cannot be members. Its targets have other names in each release of Highway, but
// always lower bits than NEON.
#ifdef __aarch64__
#define HWY_DISABLED_TARGETS (HWY_NEON - 1)
#else
#define HWY_DISABLED_TARGETS HWY_SSSE3
#endif
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace prm::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<std::int32_t> kInts;
inline constexpr hn::ScalableTag<float> kFloats;
using Ints = hn::Vec<decltype(kInts)>;
using Floats = hn::Vec<decltype(kFloats)>;
using Flags = hn::Mask<decltype(kInts)>;

inline constexpr int kWidth = hn::MaxLanes(kInts);

HWY_INLINE Ints all(std::int32_t value) {
  return Set(kInts, value);
}
HWY_INLINE Floats all(float value) {
  return Set(kFloats, value);
}
HWY_INLINE Floats to_floats(Ints values) {
  return ConvertTo(kFloats, values);
}
/// The values must not be negative.
HWY_INLINE Ints round_down(Floats values) {
  return ConvertTo(kInts, values);
}
HWY_INLINE Ints gather(const void* words, Ints index) {
  return GatherIndex(kInts, static_cast<const std::int32_t*>(words), index);
}

}  // namespace prm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
