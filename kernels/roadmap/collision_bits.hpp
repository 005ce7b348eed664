#pragma once

#include <span>

#include "kernels/base/bits.hpp"
#include "kernels/base/gpu_original.hpp"
#include "kernels/base/host_buffer.hpp"
#include "kernels/base/thread_pool.hpp"
#include "kernels/model/roadmap_data.hpp"
#include "kernels/model/row_block.hpp"

namespace prm {

/// N as one bit per pair, which is how a roadmap keeps it in memory. D and the steps are computed
/// from the nodes when they are asked for.
class CollisionBits {
 public:
  /// The rows are uninitialised until they are stored.
  explicit CollisionBits(std::int32_t nodes)
      : nodes_(nodes),
        row_bytes_(row_bytes_for(nodes)),
        bits_(static_cast<std::uint8_t*>(allocate_host(bytes_for(nodes))), std::free) {}
  CollisionBits(const CollisionBits& other);
  CollisionBits(CollisionBits&&) = default;
  static std::int64_t bytes_for(std::int32_t nodes) { return nodes * row_bytes_for(nodes); }

  /// Takes all rows from the GPU's memory, where they stay until the host reads them.
  void take_from_gpu(GpuMemory memory);
  /// The rows in the GPU's memory, or null if the host has them.
  std::shared_ptr<const void> on_gpu() const { return on_gpu_ ? on_gpu_->memory() : nullptr; }
  void move_to_host() const {
    if (on_gpu_) on_gpu_->move_to_host();
  }
  /// Spares the one thread that is about to write all rows their page faults. It writes to the
  /// rows, so it must come before they are stored or taken from the GPU.
  void claim_pages(ThreadPool& threads);
  /// Keeps the block's rows of N.
  void store(const RowBlock& block, ThreadPool& threads);
  /// Fills the matrices that the block points to.
  void fill(const RowBlock& block, const RoadmapData& roadmap, ThreadPool& threads) const;

  /// Bit `j % 8` of byte `j / 8` stands for node j. The bits past the last node are 0.
  std::span<const std::uint8_t> row(std::int32_t node) const {
    return rows(node, 1).first(divide_up(nodes_, 8));
  }
  /// Consecutive rows, each padded to `row_bytes()`, which is a multiple of four.
  std::span<const std::uint8_t> rows(std::int32_t first, std::int32_t count) const {
    return {start_of(first), static_cast<std::size_t>(count * row_bytes_)};
  }
  std::int64_t row_bytes() const { return row_bytes_; }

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
  /// A copy with more nodes, all of whose pairs collide.
  CollisionBits grown_to(std::int32_t nodes) const;
  /// Inverts the entries of a pair in both directions.
  void flip(std::int32_t a, std::int32_t b);
  /// The number of connected components of the graph of the free pairs.
  std::int64_t count_components() const;

 private:
  static std::int64_t row_bytes_for(std::int32_t nodes) {
    return 4 * std::int64_t{divide_up(nodes, 32)};
  }
  std::uint8_t* start_of(std::int64_t row) const {
    move_to_host();
    return bits_.get() + row * row_bytes_;
  }

  std::int32_t nodes_;
  std::int64_t row_bytes_;
  std::shared_ptr<std::uint8_t> bits_;
  std::shared_ptr<GpuOriginal> on_gpu_;
};

}  // namespace prm
