#include "io/maps/arrays/classify.hpp"

#include <fmt/core.h>

#include <cmath>

namespace prm {
namespace {

/// A map has few distinct values in any 64 cells. So each is judged once, and its copies are found
/// by comparing raw bits, which vectorises for every type and byte order. After this many, the
/// rest are judged one by one.
constexpr int kDistinctValues = 4;

template <class Bits>
std::uint64_t copies_among_64(const std::byte* bytes, Bits wanted) {
  std::array<std::uint8_t, 64> same;
  for (std::size_t index = 0; index < same.size(); ++index) {
    Bits bits;
    std::memcpy(&bits, bytes + index * sizeof(Bits), sizeof(Bits));
    bits ^= wanted;
    if constexpr (sizeof(Bits) == 8) {
      // SSE2 cannot compare 64-bit integers.
      same[index] = static_cast<std::uint32_t>(bits | bits >> 32) == 0;
    } else {
      same[index] = bits == 0;
    }
  }
  std::uint64_t mask = 0;
  for (std::size_t first = 0; first < same.size(); first += 8) {
    // The product gathers the lowest bit of each byte in the top byte.
    mask |= (load<std::uint64_t>(&same[first]) * 0x0102'0408'1020'4080 >> 56) << first;
  }
  return mask;
}

template <class Bits>
Classes classify_as(Values values, std::int64_t count, const ValueRule& rule) {
  Classes classes;
  classes.blocked.resize(count / 64 + 2);
  classes.unknown.resize(count / 64 + 2);
  const bool scales = rule.packing && rule.packing->scales();
  const FreeRange free = rule.free_range(values.encoding.type);
  const auto judge = [&](std::int64_t index, std::uint64_t copies) {
    const std::optional<double> known =
        rule.packing ? rule.packing->unpack(values[index]) : values[index];
    // A scaled value has no more digits than that: 35 times 0.01 is the user's 0.35.
    const double value = scales ? static_cast<float>(known.value_or(0)) : known.value_or(0);
    classes.survey.include(value, value == 0.5 ? std::popcount(copies) : 0);
    const Occupancy occupancy = known ? free.of(value) : Occupancy::kUnknown;
    if (occupancy == Occupancy::kBlocked) classes.blocked[index / 64] |= copies;
    if (occupancy == Occupancy::kUnknown) {
      classes.unknown[index / 64] |= copies;
      classes.any_unknown = true;
    }
  };

  std::int64_t first = 0;
  // Whether the last word held 64 copies of a value that the survey does not count.
  bool follows_copies = false;
  for (; first + 64 <= count; first += 64) {
    const std::byte* bytes = values.bytes + first * sizeof(Bits);
    std::uint64_t left = ~std::uint64_t{0};
    if (std::memcmp(bytes, bytes + sizeof(Bits), 63 * sizeof(Bits)) == 0) {
      // Most words repeat the one before them.
      const std::int64_t word = first / 64;
      if (follows_copies && load<Bits>(bytes) == load<Bits>(bytes - sizeof(Bits))) {
        classes.blocked[word] = classes.blocked[word - 1];
        classes.unknown[word] = classes.unknown[word - 1];
      } else {
        const std::int64_t halves = classes.survey.halves;
        judge(first, left);
        follows_copies = classes.survey.halves == halves;
      }
      continue;
    }
    follows_copies = false;
    for (int distinct = 0; left != 0; ++distinct) {
      const int next = std::countr_zero(left);
      const std::uint64_t copies =
          distinct < kDistinctValues
              ? copies_among_64(bytes, load<Bits>(bytes + next * sizeof(Bits)))
              : std::uint64_t{1} << next;
      judge(first + next, copies);
      left &= ~copies;
    }
  }
  for (; first < count; ++first) judge(first, std::uint64_t{1} << (first % 64));
  return classes;
}

}  // namespace

std::optional<double> Packing::unpack(double stored) const {
  if (std::ranges::count(missing, stored) > 0) return std::nullopt;
  if (stored < 0) stored += wrap;
  if (stored < lowest_valid || stored > highest_valid) return std::nullopt;
  const double value = stored * scale + offset;
  return std::abs(value) < 1e-12 * std::abs(offset) ? 0 : value;
}

FreeRange ValueRule::free_range(ElementType type) const {
  double limit = free_value.value_or(threshold.value_or(0));
  // A stored 0.1f is the user's 0.1, though as a double it lies above.
  const bool is_single = type == ElementType::kFloat32 || (packing && packing->scales());
  if (is_single && std::abs(limit) <= std::numeric_limits<float>::max())
    limit = static_cast<float>(limit);
  if (free_value) return {limit, limit, true};
  return {limit >= 0 ? 0 : -HUGE_VAL, limit};
}

std::string ValueRule::describe() const {
  if (free_value) return fmt::format("{} is free, anything else blocked", *free_value);
  const double limit = threshold.value_or(0);
  if (limit == 0) return "0 is free, above 0 blocked, below 0 or NaN unknown";
  if (limit < 0) return fmt::format("up to {0} is free, above {0} blocked, NaN unknown", limit);
  return fmt::format("0 to {0} is free, above {0} blocked, below 0 or NaN unknown", limit);
}

Classes classify(Values values, std::int64_t count, const ValueRule& rule) {
  switch (size_of(values.encoding.type)) {
    case 1:
      return classify_as<std::uint8_t>(values, count, rule);
    case 2:
      return classify_as<std::uint16_t>(values, count, rule);
    case 4:
      return classify_as<std::uint32_t>(values, count, rule);
    default:
      return classify_as<std::uint64_t>(values, count, rule);
  }
}

}  // namespace prm
