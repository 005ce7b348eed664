#include "kernels/roadmap/collision_bits.hpp"

#include <algorithm>
#include <cstring>

#include "kernels/base/bits.hpp"
#include "kernels/roadmap/node_places.hpp"

namespace prm {
namespace {

// Eight entries at a time, as the bytes of a little-endian word.
constexpr std::uint64_t kOnes = 0x0101'0101'0101'0101;

void pack(const std::uint8_t* entries, std::int32_t count, std::uint8_t* bits) {
  const auto pack_some = [=](std::int32_t first, std::int32_t some) {
    std::uint64_t word = 0;
    std::memcpy(&word, entries + first, some);
    bits[first / 8] = word * 0x0102'0408'1020'4080 >> 56;
  };
  for (std::int32_t first = 0; first + 8 <= count; first += 8) pack_some(first, 8);
  if (count % 8 > 0) pack_some(count / 8 * 8, count % 8);
}

void unpack(const std::uint8_t* bits, std::int32_t count, std::uint8_t* entries) {
  const auto unpack_some = [=](std::int32_t first, std::int32_t some) {
    const std::uint64_t spread = bits[first / 8] * kOnes & 0x8040'2010'0804'0201;
    const std::uint64_t word = (spread + 0x7f * kOnes) >> 7 & kOnes;
    std::memcpy(entries + first, &word, some);
  };
  for (std::int32_t first = 0; first + 8 <= count; first += 8) unpack_some(first, 8);
  if (count % 8 > 0) unpack_some(count / 8 * 8, count % 8);
}

}  // namespace

void CollisionBits::store(const RowBlock& block, ThreadPool& threads) {
  threads.for_each(block.rows, [&](std::int64_t r, int) {
    pack(block.collisions + r * block.columns, block.columns,
         &bits_[(block.first_row + r) * divide_up(block.columns, 8)]);
  });
}

void CollisionBits::fill(const RowBlock& block, const RoadmapData& roadmap,
                         ThreadPool& threads) const {
  const std::span<const Cell> nodes = roadmap.nodes;
  const Metric metric = Metric::of(roadmap.map.geometry.resolution());
  const NodePlaces places(roadmap);
  threads.for_each(block.rows, [&](std::int64_t r, int) {
    const std::int64_t row = block.first_row + r;
    const std::int64_t offset = r * block.columns;
    const Cell from = nodes[row];
    if (block.collisions != nullptr) {
      unpack(&bits_[row * divide_up(block.columns, 8)], block.columns, block.collisions + offset);
    }
    if (block.distances != nullptr) {
      std::ranges::transform(nodes, block.distances + offset,
                             [=](Cell to) { return metric(from, to); });
      const auto a = static_cast<std::int32_t>(row);
      places.for_each_off_centre_pair(
          a, [&](std::int32_t b) { block.distances[offset + b] = places.length_m(a, b); });
    }
    if (block.steps != nullptr) {
      std::ranges::transform(nodes, block.steps + offset,
                             [=](Cell to) { return steps_between(from, to); });
    }
  });
}

CollisionBits CollisionBits::grown_to(std::int32_t nodes) const {
  CollisionBits more(nodes);
  for (std::int32_t a = 0; a < nodes_; ++a)
    std::ranges::copy(row(a), &more.bits_[a * more.row_bytes_]);
  for (std::int32_t a = nodes_; a < nodes; ++a) {
    for (std::int32_t b = 0; b < a; ++b) more.flip(a, b);
  }
  return more;
}

void CollisionBits::flip(std::int32_t a, std::int32_t b) {
  bits_[a * row_bytes_ + b / 8] ^= 1 << b % 8;
  bits_[b * row_bytes_ + a / 8] ^= 1 << a % 8;
}

std::int64_t CollisionBits::count_components() const {
  std::vector<std::uint8_t> unreached(row_bytes_);
  for (std::int32_t node = 0; node < nodes_; ++node) unreached[node / 8] |= 1 << node % 8;
  std::vector<std::int32_t> pending;
  std::int64_t components = 0;
  for (std::int32_t seed = 0; seed < nodes_; ++seed) {
    if ((unreached[seed / 8] >> seed % 8 & 1) == 0) continue;
    ++components;
    for (pending.push_back(seed); !pending.empty();) {
      const std::uint8_t* collides = row(pending.back()).data();
      pending.pop_back();
      // Most rows reach nothing new, and this test is vector code.
      std::uint8_t news = 0;
      for (std::int32_t byte = 0; byte < row_bytes_; ++byte)
        news |= unreached[byte] & ~collides[byte];
      for (std::int32_t byte = 0; news != 0 && byte < row_bytes_; ++byte) {
        for (unsigned bits = unreached[byte] & ~collides[byte]; bits != 0; bits &= bits - 1) {
          unreached[byte] &= collides[byte];
          pending.push_back(8 * byte + lowest_bit(bits));
        }
      }
    }
  }
  return components;
}

}  // namespace prm
