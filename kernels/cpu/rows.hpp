#pragma once

#include <algorithm>
#include <functional>

#include "kernels/backend/backend.hpp"
#include "kernels/base/executor.hpp"
#include "kernels/collision/tile_walk.hpp"
#include "kernels/collision/tiles.hpp"

namespace prm {

/// Computes D and N on the CPU. It makes one row block at a time, sharing its tiles out to the
/// threads.
template <class Collides>
class CpuRows : public RowSource {
 public:
  CpuRows(const CpuExecutor& executor, Collides collides, std::span<const Cell> nodes,
          Metric metric, const BlockLayout& layout, Profile* profile)
      : executor_(executor),
        collides_(collides),
        layout_(layout),
        profile_(profile),
        nodes_(executor.upload(nodes)),
        memory_(layout.block_bytes()),
        saved_(layout.saved_words()),
        job_{nodes_.data(), metric, {}, saved_.size() > 0 ? saved_.data() : nullptr} {}

  std::optional<RowBlock> next() override {
    if (number_ == layout_.block_count()) return std::nullopt;
    job_.block = layout_.block(number_++, memory_.data());
    const StageTimer timer(profile_, "edges", job_.tested_pairs(), "pairs");
    const int rows = job_.tile_rows();
    const auto make = [this, rows](std::int64_t tile) {
      make_tile(job_, collides_, job_.first_tile_row() + static_cast<int>(tile % rows),
                static_cast<int>(tile / rows));
    };
    executor_.for_each(std::int64_t{rows} * job_.tile_columns(), make, kTile * kTile * 2);
    return job_.block;
  }

 private:
  static std::span<const Cell> nodes_of(const TileJob& job, int tile) {
    return {job.nodes + tile * kTile, job.nodes + std::min((tile + 1) * kTile, job.block.columns)};
  }

  static Tile transposed(const Tile& tile) {
    Tile result{};
    for (int r = 0; r < kTile; ++r) {
      for (int c = 0; c < kTile; ++c) result[r] |= (tile[c] >> r & 1) << c;
    }
    return result;
  }

  static void make_tile(const TileJob job, const Collides collides, int tile_row, int tile_column) {
    const TileJob::Work work = job.work(tile_row, tile_column);
    if (work == TileJob::Work::kNone) return;
    if (work == TileJob::Work::kRecall) {
      Tile saved{};
      std::copy_n(job.saved_tile(tile_column, tile_row), kTile, saved.begin());
      return write_tile(job, tile_row, tile_column, transposed(saved));
    }
    Tile hits = test_tile(collides, {nodes_of(job, tile_row), nodes_of(job, tile_column)});
    const Tile mirrored = transposed(hits);
    if (tile_row == tile_column)
      std::ranges::transform(hits, mirrored, hits.begin(), std::bit_or{});
    write_tile(job, tile_row, tile_column, hits);
    if (job.mirrors(tile_row, tile_column)) {
      write_tile(job, tile_column, tile_row, mirrored);
    }
    if (job.saves(tile_row, tile_column))
      std::ranges::copy(hits, job.saved_tile(tile_row, tile_column));
  }

  static void write_tile(const TileJob job, int tile_row, int tile_column, const Tile& hits) {
    const std::span<const Cell> rows = nodes_of(job, tile_row);
    const std::span<const Cell> columns = nodes_of(job, tile_column);
    for (int r = 0; r < std::ssize(rows); ++r) {
      // One matrix a loop, so that the compiler can use vector instructions.
      const std::int64_t first = job.entry(tile_row * kTile + r, tile_column * kTile);
      const auto fill = [&](auto* matrix, auto value) {
        if (matrix == nullptr) return;
        for (int c = 0; c < std::ssize(columns); ++c) matrix[first + c] = value(c);
      };
      const Cell from = rows[r];
      fill(job.block.collisions, [bits = hits[r]](int c) { return bits >> c & 1; });
      fill(job.block.distances, [&](int c) { return job.metric(from, columns[c]); });
      fill(job.block.steps, [&](int c) { return steps_between(from, columns[c]); });
    }
  }

  CpuExecutor executor_;
  Collides collides_;
  BlockLayout layout_;
  Profile* profile_;
  HostBuffer<Cell> nodes_;
  HostBuffer<std::byte> memory_;
  HostBuffer<TileRow> saved_;
  TileJob job_;
  std::int32_t number_ = 0;
};

}  // namespace prm
