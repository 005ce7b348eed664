#pragma once

#include "kernels/backend/backend.hpp"
#include "kernels/base/host_buffer.hpp"
#include "kernels/motion/steering.hpp"
#include "kernels/motion/swept_body.hpp"

// Computes D and N for a vehicle, whose nodes are poses, with the same code on both back ends.

namespace prm {

/// The input of that computation: a vehicle, its map and its nodes.
struct PoseJob {
  const DistanceField& field;
  const VehicleBody& body;
  double turning_radius;  ///< In cells.
  double cell_m;
  std::span<const Pose> poses;
  /// Per pose, 1 if the body is not free there.
  std::span<const std::uint8_t> disabled;
};

/// Makes one entry of D and N: it steers from one pose to another, and sweeps the body along.
struct PosePair {
  SweptBody swept;
  double turning_radius;
  double cell_m;
  const Pose* poses;
  const std::uint8_t* disabled;
  RowBlock block;

  PRM_HD void operator()(std::int64_t entry) const {
    const auto from = static_cast<std::int32_t>(block.first_row + entry / block.columns);
    const auto to = static_cast<std::int32_t>(entry % block.columns);
    const Motion motion =
        from == to ? Motion{} : steering::forwards(poses[from], poses[to], turning_radius);
    if (block.distances != nullptr)
      block.distances[entry] = static_cast<float>(motion.length() * cell_m);
    const bool hits =
        from != to && ((disabled[from] | disabled[to]) != 0 || swept.hits(poses[from], motion));
    block.collisions[entry] = hits ? 1 : 0;
  }
};

/// Produces the rows of D and N block by block.
template <class Executor>
class PoseRows : public RowSource {
 public:
  PoseRows(const Executor& executor, const PoseJob& job, const BlockLayout& layout,
           Profile* profile)
      : executor_(executor),
        layout_(layout),
        profile_(profile),
        cells_(executor.upload(job.field.cells())),
        outline_(executor.upload(job.body.outline())),
        poses_(executor.upload(job.poses)),
        disabled_(executor.upload(job.disabled)),
        made_(executor.template allocate<std::byte>(layout.block_bytes())),
        delivered_(layout.block_bytes()),
        pair_{{job.field.view(), job.body.view(), {}},
              job.turning_radius,
              job.cell_m,
              poses_.data(),
              disabled_.data(),
              {}} {
    pair_.swept.field.cells = cells_.data();
    pair_.swept.body.outline = outline_.data();
  }

  std::optional<RowBlock> next() override {
    if (number_ == layout_.block_count()) return std::nullopt;
    pair_.block = layout_.block(number_, made_.data());
    const std::int64_t bytes = pair_.block.entries() * layout_.bytes_per_entry();
    {
      const StageTimer timer(profile_, "edges", pair_.block.entries(), "pairs");
      executor_.for_each(pair_.block.entries(), pair_, kEffort);
      executor_.wait();
    }
    const StageTimer timer(profile_, "copy", bytes, "bytes");
    executor_.download(made_.data(), std::span(delivered_.data(), bytes));
    return layout_.block(number_++, delivered_.data());
  }

 private:
  static constexpr int kEffort = 8;
  template <class T>
  using Buffer = typename Executor::template Buffer<T>;

  Executor executor_;
  BlockLayout layout_;
  Profile* profile_;
  Buffer<std::uint16_t> cells_;
  Buffer<BodyLine> outline_;
  Buffer<Pose> poses_;
  Buffer<std::uint8_t> disabled_;
  Buffer<std::byte> made_;
  HostBuffer<std::byte> delivered_;
  PosePair pair_;
  std::int32_t number_ = 0;
};

}  // namespace prm
