#pragma once

#include <algorithm>
#include <array>
#include <functional>

#include "kernels/backend.hpp"
#include "kernels/common/tiles.hpp"
#include "kernels/cpu/executor.hpp"
#include "kernels/cpu/fan.hpp"

namespace prm {

/// Makes one row block at a time, sharing its tiles out to the threads.
template <class Collides>
class CpuRows : public RowSource {
 public:
  CpuRows(CpuExecutor& executor, Collides collides, std::span<const Cell> nodes, Metric metric,
          const MatrixPlan& plan, Profile& profile)
      : executor_(executor),
        collides_(collides),
        plan_(plan),
        profile_(profile),
        nodes_(executor.upload(nodes)),
        memory_(plan.block_bytes()),
        saved_(plan.saved_words()),
        job_{nodes_.data(), metric, {}, saved_.size() > 0 ? saved_.data() : nullptr} {}

  std::optional<RowBlock> next() override {
    if (number_ == plan_.block_count()) return std::nullopt;
    job_.block = plan_.block(number_++, memory_.data());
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
  using Tile = std::array<TileRow, kTile>;

  static int size_of(const TileJob& job, int tile) {
    return std::min(kTile, job.block.columns - tile * kTile);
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
    Tile hits{};
    if (work == TileJob::Work::kRecall) {
      std::copy_n(job.saved_tile(tile_column, tile_row), kTile, hits.begin());
      return write_tile(job, tile_row, tile_column, transposed(hits));
    }
    for (int r = 0; r < size_of(job, tile_row); ++r) {
      const int skipped = tile_row == tile_column ? r + 1 : 0;
      if (skipped == kTile) break;
      const std::span<const Cell> others(job.nodes + tile_column * kTile,
                                         size_of(job, tile_column));
      hits[r] = collisions_from(collides, job.nodes[tile_row * kTile + r], others.subspan(skipped))
                << skipped;
    }
    const Tile mirrored = transposed(hits);
    if (tile_row == tile_column)
      std::ranges::transform(hits, mirrored, hits.begin(), std::bit_or{});
    write_tile(job, tile_row, tile_column, hits);
    if (tile_row != tile_column && job.mirrors(tile_row, tile_column)) {
      write_tile(job, tile_column, tile_row, mirrored);
    }
    if (job.saves(tile_row, tile_column))
      std::ranges::copy(hits, job.saved_tile(tile_row, tile_column));
  }

  static void write_tile(const TileJob job, int tile_row, int tile_column, const Tile& hits) {
    for (int r = 0; r < size_of(job, tile_row); ++r) {
      const int row = tile_row * kTile + r;
      const Cell from = job.nodes[row];
      for (int c = 0; c < size_of(job, tile_column); ++c) {
        const int column = tile_column * kTile + c;
        job.write(row, column, from, job.nodes[column], (hits[r] >> c & 1) != 0);
      }
    }
  }

  CpuExecutor& executor_;
  Collides collides_;
  MatrixPlan plan_;
  Profile& profile_;
  HostBuffer<Cell> nodes_;
  HostBuffer<std::byte> memory_;
  HostBuffer<TileRow> saved_;
  TileJob job_;
  std::int32_t number_ = 0;
};

}  // namespace prm
