#pragma once

#include <cstdint>

#include "kernels/base/host_device.hpp"

namespace prm {

/// A counter-based random number generator: a draw depends only on the key and its number, so any
/// thread can make any draw. The mixing function is SplitMix64's (Steele, Lea and Flood, 2014).
class Random {
 public:
  PRM_HD explicit Random(std::uint64_t seed) : key_(mix(seed)) {}

  PRM_HD std::uint64_t operator()(std::uint64_t number) const {
    return mix(key_ + (number + 1) * 0x9E3779B97F4A7C15U);
  }
  /// An independent generator for each `number`.
  PRM_HD Random stream(std::uint64_t number) const { return Random((*this)(number)); }

  /// A draw that is close to normally distributed, as the sum of four uniform draws, and in
  /// integers throughout.
  PRM_HD std::int32_t normal(std::uint64_t number, std::int32_t deviation) const {
    constexpr std::int64_t kDeviationOfSum = 37'837;
    std::int64_t sum = -2 * std::int64_t{0xFFFF};
    for (std::uint64_t bits = (*this)(number); bits != 0; bits >>= 16) sum += bits & 0xFFFF;
    const std::int64_t half = sum < 0 ? -kDeviationOfSum / 2 : kDeviationOfSum / 2;
    return static_cast<std::int32_t>((sum * deviation + half) / kDeviationOfSum);
  }

  /// Where `index` goes in a shuffle of the numbers below `count`: a Feistel network, applied again
  /// until it lands in range (Black and Rogaway, "Ciphers with Arbitrary Finite Domains", 2002).
  PRM_HD std::int64_t shuffle(std::int64_t index, std::int64_t count) const {
    int half_bits = 3;  // Fewer bits would shuffle unevenly.
    while (count > std::int64_t{1} << 2 * half_bits) ++half_bits;
    const std::uint64_t mask = (std::uint64_t{1} << half_bits) - 1;
    do {
      std::uint64_t left = index >> half_bits;
      std::uint64_t right = index & mask;
      for (int round = 0; round < 8; round += 2) {
        left ^= (*this)(right << 3 | round) & mask;
        right ^= (*this)(left << 3 | (round + 1)) & mask;
      }
      index = static_cast<std::int64_t>(left << half_bits | right);
    } while (index >= count);
    return index;
  }

 private:
  PRM_HD static std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
  }

  std::uint64_t key_;
};

}  // namespace prm
