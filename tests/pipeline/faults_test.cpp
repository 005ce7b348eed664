// What the pipeline does about a GPU that misbehaves. The CPU plays that GPU, so these run
// anywhere.

#include <utility>

#include "kernels/backend/backend.hpp"
#include "tests/pipeline/jobs.hpp"
#include "tests/support/scratch.hpp"

namespace prm {
namespace {

using BlockFault = std::function<void(const RowBlock&)>;

/// Gives small blocks, so that the real CPU takes over in the middle of one of its own.
class FaultyGpu : public Backend, Scene, RowSource {
 public:
  explicit FaultyGpu(BlockFault fault) : fault_(std::move(fault)) {}

  std::string name() const override { return "cuda"; }
  std::string device() const override { return "faulty GPU"; }
  std::optional<std::uint64_t> device_memory() override { return std::nullopt; }
  std::unique_ptr<Scene> load(const BitGrid& blocked, Point resolution,
                              const Monitor& monitor) override {
    auto scene = std::make_unique<FaultyGpu>(fault_);
    scene->scene_ = cpu_->load(blocked, resolution, monitor);
    return std::unique_ptr<Scene>(scene.release());
  }
  std::unique_ptr<RowSource> all_poses(const PoseJob& job, const BlockLayout& layout,
                                       const Monitor& monitor) override {
    return cpu_->all_poses(job, layout, monitor);
  }

 private:
  BitGrid inflate(const RobotModel& robot, const Monitor& /*monitor*/) override {
    return scene_->inflate(robot);
  }
  void use_true_margin(const TrueMargin& /*margin*/, const Monitor& /*monitor*/) override {}
  std::vector<Cell> sample(const Sampling& sampling, const Monitor& /*monitor*/) override {
    return scene_->sample(sampling);
  }
  Graph near_pairs(std::span<const Cell> nodes, Connect connect, const GraphBudget& budget,
                   const Monitor& /*monitor*/) override {
    return scene_->near_pairs(nodes, connect, budget);
  }
  std::vector<std::uint8_t> listed_pairs(std::span<const Cell> nodes,
                                         std::span<const NodePair> pairs,
                                         const Monitor& /*monitor*/) override {
    return scene_->listed_pairs(nodes, pairs);
  }
  std::unique_ptr<RowSource> all_pairs(std::span<const Cell> nodes, const BlockLayout& layout,
                                       const Monitor& /*monitor*/) override {
    auto rows = std::make_unique<FaultyGpu>(fault_);
    rows->rows_ = scene_->all_pairs(nodes, {layout.nodes, layout.distances, layout.steps, 32});
    return std::unique_ptr<RowSource>(rows.release());
  }
  std::optional<RowBlock> next() override {
    const std::optional<RowBlock> block = rows_->next();
    if (block) fault_(*block);
    return block;
  }

  BlockFault fault_;
  ThreadPool threads_{1};
  std::unique_ptr<Backend> cpu_ = make_cpu_backend(threads_);
  std::unique_ptr<Scene> scene_;
  std::unique_ptr<RowSource> rows_;
};

Context::GpuStarter gpu_with(const BlockFault& fault) {
  return [=](bool /*mapped_memory*/) { return std::make_unique<FaultyGpu>(fault); };
}

void fall_off_the_bus(const RowBlock& block) {
  if (block.first_row == 480) throw Error(Failure::kDevice, "fell off the bus");
}

std::unique_ptr<Backend> no_gpu(bool /*mapped_memory*/) {
  throw Error(Failure::kUnavailable, "no driver");
}

TEST(GpuFaults, AutoFinishesOnTheCpuWithTheSameBits) {
  Context context({}, gpu_with(fall_off_the_bus));
  std::string log;
  Kept kept;
  EXPECT_EQ(build_roadmap(context, small_job(), kept, logging_to(log)).backend, "cpu");
  EXPECT_TRUE(mentions(log, "fell off the bus"));
  EXPECT_TRUE(kept.same_datasets(build_on_cpu(small_job())));
  EXPECT_EQ(context.backend({})->name(), "cpu");
}

TEST(GpuFaults, APassingShortageCostsOneBuildAndNotTheGpu) {
  bool is_short = true;
  const Context context({}, gpu_with([&](const RowBlock& /*block*/) {
                          if (std::exchange(is_short, false)) throw DeviceShortage("out of memory");
                        }));
  std::string log;
  EXPECT_EQ(build_roadmap(context, small_job(), logging_to(log)).backend, "cpu");
  EXPECT_TRUE(mentions(log, "close other programs"));
  EXPECT_EQ(build_roadmap(context, small_job()).backend, "cuda");
}

TEST(GpuFaults, AGpuThatWasFullAtTheStartIsUsedOnceItHasRoom) {
  bool is_full = true;
  const Context context({}, [&](bool mapped_memory) {
    if (std::exchange(is_full, false)) throw Error(Failure::kUnavailable, "out of memory");
    return gpu_with([](const RowBlock& /*block*/) {})(mapped_memory);
  });
  EXPECT_EQ(build_roadmap(context, small_job()).backend, "cpu");
  EXPECT_EQ(build_roadmap(context, small_job()).backend, "cuda");
}

TEST(GpuFaults, CudaFailsClearly) {
  Context context({BackendChoice::kCuda}, gpu_with(fall_off_the_bus));
  Kept kept;
  EXPECT_TRUE(
      mentions(message_of(Failure::kDevice, [&] { build_roadmap(context, small_job(), kept); }),
               "--backend cpu"));
  EXPECT_FALSE(kept.finished);
}

TEST(GpuFaults, AJobTooLargeForTheGpuGoesToTheCpuAndLeavesTheGpuForTheNext) {
  struct SmallGpu : FaultyGpu {
    SmallGpu() : FaultyGpu([](const RowBlock& /*block*/) {}) {}
    std::optional<std::uint64_t> device_memory() override { return 1000; }
  };
  const auto small_gpu = [](bool /*mapped_memory*/) { return std::make_unique<SmallGpu>(); };
  Context lenient({}, small_gpu);
  std::string log;
  Kept kept;
  EXPECT_EQ(build_roadmap(lenient, small_job(), kept, logging_to(log)).backend, "cpu");
  EXPECT_TRUE(mentions(log, "does not fit in the GPU"));
  EXPECT_EQ(lenient.backend({})->name(), "cuda");

  Context strict({BackendChoice::kCuda}, small_gpu);
  EXPECT_TRUE(
      mentions(message_of(Failure::kLimit, [&] { build_roadmap(strict, small_job(), kept); }),
               "--backend cpu"));
}

TEST(GpuFaults, AMissingGpuIsANoteForAutoAndAnErrorForCuda) {
  std::string log;
  Context lenient({}, no_gpu);
  EXPECT_EQ(lenient.backend(logging_to(log))->name(), "cpu");
  lenient.backend(logging_to(log));
  EXPECT_EQ(log, "using the CPU: no driver\n");
  Context strict({BackendChoice::kCuda}, no_gpu);
  EXPECT_TRUE(
      mentions(message_of(Failure::kUnavailable, [&] { strict.backend({}); }), "no driver"));
}

TEST(GpuFaults, TheCpuBackEndNeverStartsTheGpu) {
  bool started = false;
  Context({BackendChoice::kCpu}, [&](bool /*mapped_memory*/) {
    return started = true, nullptr;
  }).backend({});
  EXPECT_FALSE(started);
}

TEST(GpuFaults, VerifyCatchesOneWrongBit) {
  Context context({}, gpu_with([](const RowBlock& block) {
                    if (block.first_row == 64) block.collisions[9] ^= 1;
                  }));
  BuildJob job = small_job();
  job.verify = true;
  Kept kept;
  EXPECT_TRUE(mentions(message_of(Failure::kMismatch, [&] { build_roadmap(context, job, kept); }),
                       "N[64, 9]"));
  EXPECT_FALSE(kept.finished);
}

}  // namespace
}  // namespace prm
