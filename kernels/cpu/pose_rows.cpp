#include "kernels/cpu/pose_rows.hpp"

#include <array>

#include "kernels/base/wide.hpp"

namespace prm {
namespace {

/// Some neighbouring entries of one row. Each step is taken for all of them before the next, so
/// that the processor overlaps their long chains of arithmetic.
struct PoseRun {
  static constexpr std::int32_t kLongest = 64;

  std::int32_t from;
  std::int32_t first_to;
  std::int32_t size;
  std::int64_t first_entry;
  std::array<Motion, kLongest> motions;
};

PRM_WIDE void steer(const PosePaths& paths, PoseRun& run) {
  for (std::int32_t k = 0; k < run.size; ++k)
    run.motions[k] = paths.path(run.from, run.first_to + k);
}

/// Fills the block's rows of D, if it has them, and hands each run of paths to `use`.
template <class Use>
void for_each_run(const RowBlock& block, const PosePaths& paths, const CpuExecutor& executor,
                  Use use) {
  const std::int64_t runs = divide_up(block.columns, PoseRun::kLongest);
  const auto make = [&](std::int64_t number) {
    const auto row = static_cast<std::int32_t>(number / runs);
    const auto first = static_cast<std::int32_t>(number % runs) * PoseRun::kLongest;
    PoseRun run{block.first_row + row, first, std::min(PoseRun::kLongest, block.columns - first),
                std::int64_t{row} * block.columns + first};
    steer(paths, run);
    for (std::int32_t k = 0; k < run.size && block.distances != nullptr; ++k)
      block.distances[run.first_entry + k] = paths.length_m(run.motions[k]);
    use(run);
  };
  executor.for_each(block.rows * runs, make, 4 * PoseRun::kLongest);
}

class CpuPoseRows : public RowSource {
 public:
  CpuPoseRows(const PoseJob& job, PathTest sweep, const BlockLayout& layout,
              const CpuExecutor& executor, Profile* profile)
      : poses_(job.paths.poses.begin(), job.paths.poses.end()),
        disabled_(job.disabled.begin(), job.disabled.end()),
        job_{{poses_, job.paths.turning_radius, job.paths.cell_m}, job.swept, disabled_},
        sweep_(sweep),
        layout_(layout),
        executor_(executor),
        profile_(profile),
        memory_(layout.block_bytes()) {}

  std::optional<RowBlock> next() override {
    if (number_ == layout_.block_count()) return std::nullopt;
    const RowBlock block = layout_.block(number_++, memory_.data());
    const StageTimer timer(profile_, "edges", block.entries(), "pairs");
    for_each_run(block, job_.paths, executor_, [&](const PoseRun& run) {
      std::array<Glides, PoseRun::kLongest> glides;
      for (std::int32_t k = 0; k < run.size; ++k)
        glides[k] = glides_of(poses_[run.from], run.motions[k]);
      for (std::int32_t k = 0; k < run.size; ++k) {
        const std::int32_t to = run.first_to + k;
        const bool hits = job_.is_ruled_out(run.from, to) || sweep_(job_.swept, glides[k]);
        block.collisions[run.first_entry + k] = hits ? 1 : 0;
      }
    });
    return block;
  }

 private:
  std::vector<Pose> poses_;
  std::vector<std::uint8_t> disabled_;
  PoseJob job_;
  PathTest sweep_;
  BlockLayout layout_;
  CpuExecutor executor_;
  Profile* profile_;
  HostBuffer<std::byte> memory_;
  std::int32_t number_ = 0;
};

}  // namespace

std::unique_ptr<RowSource> stream_poses(const PoseJob& job, PathTest sweep,
                                        const BlockLayout& layout, const CpuExecutor& executor,
                                        Profile* profile) {
  return std::make_unique<CpuPoseRows>(job, sweep, layout, executor, profile);
}

void measure_poses(const RowBlock& block, const PosePaths& paths, const CpuExecutor& executor) {
  for_each_run(block, paths, executor, [](const PoseRun& /*run*/) {});
}

}  // namespace prm
