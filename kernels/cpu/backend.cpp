#include "kernels/backend/backend.hpp"

#include <utility>

#include "kernels/backend/scene.hpp"
#include "kernels/collision/collision_checker.hpp"
#include "kernels/collision/plain_walk.hpp"
#include "kernels/cpu/pose_rows.hpp"
#include "kernels/cpu/rows.hpp"
#include "kernels/motion/sweep.hpp"

namespace prm {
namespace {

struct Plain {
  void use_true_margin(CpuExecutor& /*executor*/, const TrueMargin& margin) {
    space = margin.space;
  }

  template <class Use>
  auto with_walk(CpuExecutor& /*executor*/, BitGridView grid, Profile* /*profile*/, Use use) const {
    return use([this, grid](Cell a, Cell b) {
      if (space) return !space->joins(a, b);
      return plain_walk_collides(a, b, [&](Cell cell) { return grid.test(cell); });
    });
  }

  /// Always null, as the plain walk needs no field.
  std::shared_ptr<const LeapField<CpuExecutor>> field;
  std::optional<FreeSpace> space;
};

template <class Walk>
class CpuScene : public SceneOn<CpuExecutor, Walk> {
 public:
  using SceneOn<CpuExecutor, Walk>::SceneOn;

  std::unique_ptr<RowSource> all_pairs(std::span<const Cell> nodes, const BlockLayout& layout,
                                       const Monitor& monitor) override {
    return this->with_walk(
        monitor, [&]<class Collides>(const Collides& collides) -> std::unique_ptr<RowSource> {
          return std::make_unique<CpuRows<Collides>>(this->executor_for(monitor), collides, nodes,
                                                     this->metric(), layout, monitor.profile);
        });
  }
  std::shared_ptr<const CollisionChecker> checker(
      const std::shared_ptr<const BitGrid>& blocked) override {
    return this->field() ? std::make_shared<CollisionChecker>(blocked, this->field()) : nullptr;
  }
};

template <class Walk>
class CpuBackend : public Backend {
 public:
  CpuBackend(ThreadPool& threads, std::string name, PathTest sweep)
      : threads_(threads), name_(std::move(name)), sweep_(sweep) {}

  std::string name() const override { return name_; }
  std::string device() const override {
    return std::to_string(threads_.size()) + (threads_.size() == 1 ? " thread" : " threads");
  }
  std::optional<std::uint64_t> device_memory() override { return std::nullopt; }

  std::unique_ptr<Scene> load(const BitGrid& blocked, Point resolution,
                              const Monitor& monitor) override {
    return std::make_unique<CpuScene<Walk>>(CpuExecutor(threads_), blocked.words(),
                                            blocked.extent(), resolution, monitor);
  }
  std::unique_ptr<RowSource> all_poses(const PoseJob& job, const BlockLayout& layout,
                                       const Monitor& monitor) override {
    return stream_poses(job, sweep_, layout, CpuExecutor(threads_, monitor), monitor.profile);
  }

 private:
  ThreadPool& threads_;
  std::string name_;
  PathTest sweep_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(ThreadPool& threads) {
  return std::make_unique<CpuBackend<Leaping<CpuExecutor>>>(threads, "cpu", sweep_hits);
}

std::unique_ptr<Backend> make_plain_backend(ThreadPool& threads) {
  return std::make_unique<CpuBackend<Plain>>(threads, "plain walk", plain_sweep_hits);
}

}  // namespace prm
