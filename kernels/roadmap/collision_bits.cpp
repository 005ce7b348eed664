#include "kernels/roadmap/collision_bits.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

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

/// Marks the nodes that free pairs lead to, reading as few rows as it can.
class Flood {
 public:
  Flood(const CollisionBits& collisions, std::int32_t nodes)
      : collisions_(collisions),
        nodes_(nodes),
        left_(nodes),
        reached_(divide_up(nodes, 8)),
        unreached_(reached_) {
    for (std::int32_t node = 0; node < nodes; ++node) unreached_[node / 8] |= 1 << node % 8;
  }

  bool has_reached(std::int32_t node) const { return (reached_[node / 8] >> node % 8 & 1) != 0; }

  void spread_from(std::int32_t seed) {
    std::int32_t rows_in_vain = 0;
    for (reach(seed); !pending_.empty();) {
      if (std::min<std::int64_t>(rows_in_vain, std::ssize(pending_)) > left_) {
        rows_in_vain = 0;
        ask_the_unreached();
        continue;
      }
      const std::int32_t node = pending_.back();
      pending_.pop_back();
      if (joins_any(node, unreached_)) {
        reach_all_from(node);
      } else {
        ++rows_in_vain;
      }
    }
  }

 private:
  void reach(std::int32_t node) {
    reached_[node / 8] |= 1 << node % 8;
    unreached_[node / 8] &= ~reached_[node / 8];
    pending_.push_back(node);
    --left_;
  }

  /// This loop becomes vector code.
  bool joins_any(std::int32_t node, std::span<const std::uint8_t> others) const {
    const std::uint8_t* collides = collisions_.row(node).data();
    std::uint8_t joined = 0;
    for (std::size_t byte = 0; byte < others.size(); ++byte)
      joined |= others[byte] & ~collides[byte];
    return joined != 0;
  }

  void reach_all_from(std::int32_t node) {
    const std::uint8_t* collides = collisions_.row(node).data();
    for (std::int32_t byte = 0; byte < std::ssize(unreached_); ++byte)
      for_each_bit(unreached_[byte] & ~collides[byte], [&](int bit) { reach(8 * byte + bit); });
  }

  /// Their rows tell as much as those of all pending nodes (Beamer, Asanovic and Patterson,
  /// "Direction-Optimizing Breadth-First Search", 2012).
  void ask_the_unreached() {
    pending_.clear();
    for (std::int32_t node = 0; node < nodes_; ++node) {
      if (!has_reached(node) && joins_any(node, reached_)) reach(node);
    }
  }

  const CollisionBits& collisions_;
  std::int32_t nodes_;
  std::int32_t left_;
  std::vector<std::uint8_t> reached_;
  std::vector<std::uint8_t> unreached_;
  std::vector<std::int32_t> pending_;
};

}  // namespace

CollisionBits::CollisionBits(const CollisionBits& other) : CollisionBits(other.nodes_) {
  std::ranges::copy(other.rows(0, nodes_), bits_.get());
}

void CollisionBits::take_from_gpu(GpuMemory memory) {
  on_gpu_ = GpuOriginal::make(std::move(memory), bits_, bytes_for(nodes_));
}

void CollisionBits::claim_pages(ThreadPool& threads) {
  constexpr std::int64_t kPage = 4096;
  constexpr std::int64_t kShare = 512 * kPage;
  threads.for_each(divide_up(bytes_for(nodes_), kShare), [&](std::int64_t part, int) {
    const std::int64_t end = std::min((part + 1) * kShare, bytes_for(nodes_));
    for (std::int64_t byte = part * kShare; byte < end; byte += kPage) bits_.get()[byte] = 0;
  });
}

void CollisionBits::store(const RowBlock& block, ThreadPool& threads) {
  threads.for_each(block.rows, [&](std::int64_t r, int) {
    std::uint8_t* bits = start_of(block.first_row + r);
    std::fill_n(bits + row_bytes_ - 4, 4, 0);
    pack(block.collisions + r * block.columns, block.columns, bits);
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
      unpack(start_of(row), block.columns, block.collisions + offset);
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
  std::fill_n(more.start_of(0), bytes_for(nodes), 0);
  for (std::int32_t a = 0; a < nodes_; ++a) std::ranges::copy(row(a), more.start_of(a));
  for (std::int32_t a = nodes_; a < nodes; ++a) {
    for (std::int32_t b = 0; b < a; ++b) more.flip(a, b);
  }
  return more;
}

void CollisionBits::flip(std::int32_t a, std::int32_t b) {
  start_of(a)[b / 8] ^= 1 << b % 8;
  start_of(b)[a / 8] ^= 1 << a % 8;
}

std::int64_t CollisionBits::count_components() const {
  Flood flood(*this, nodes_);
  std::int64_t components = 0;
  for (std::int32_t seed = 0; seed < nodes_; ++seed) {
    if (flood.has_reached(seed)) continue;
    flood.spread_from(seed);
    ++components;
  }
  return components;
}

}  // namespace prm
