#pragma once

#include <span>
#include <vector>

#include "kernels/base/bits.hpp"
#include "kernels/base/thread_pool.hpp"
#include "kernels/model/roadmap_data.hpp"
#include "kernels/model/row_block.hpp"

namespace prm {

/// N as one bit per pair. With the nodes it stands for all the matrices.
class CollisionBits {
 public:
  explicit CollisionBits(std::int32_t nodes)
      : nodes_(nodes), row_bytes_(divide_up(nodes, 8)), bits_(bytes_for(nodes)) {}
  static std::int64_t bytes_for(std::int32_t nodes) {
    return std::int64_t{nodes} * divide_up(nodes, 8);
  }

  /// Keeps the block's rows of N.
  void store(const RowBlock& block, ThreadPool& threads);
  /// Fills the matrices that the block points to.
  void fill(const RowBlock& block, const RoadmapData& roadmap, ThreadPool& threads) const;

  /// Bit `j % 8` of byte `j / 8` stands for node j.
  std::span<const std::uint8_t> row(std::int32_t node) const {
    return std::span(bits_).subspan(node * row_bytes_, row_bytes_);
  }
  bool collides(std::int32_t from, std::int32_t to) const {
    return (row(from)[to / 8] >> to % 8 & 1) != 0;
  }
  /// Calls `visit(to)` for each 0 in a row, in order.
  template <class Visit>
  void for_each_free(std::int32_t from, Visit visit) const {
    for (std::int32_t first = 0; const std::uint8_t byte : row(from)) {
      for (unsigned bits = ~byte & 0xFFU; bits != 0 && first + lowest_bit(bits) < nodes_;
           bits &= bits - 1)
        visit(first + lowest_bit(bits));
      first += 8;
    }
  }
  /// With more nodes, all of whose pairs collide.
  CollisionBits grown_to(std::int32_t nodes) const;
  /// Of both directions.
  void flip(std::int32_t a, std::int32_t b);
  /// Of the graph of the free pairs.
  std::int64_t count_components() const;

 private:
  std::int32_t nodes_;
  std::int64_t row_bytes_;
  std::vector<std::uint8_t> bits_;  ///< Each row starts a new byte.
};

}  // namespace prm
