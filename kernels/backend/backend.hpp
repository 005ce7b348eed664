#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kernels/base/monitor.hpp"
#include "kernels/base/profile.hpp"
#include "kernels/model/graph.hpp"
#include "kernels/model/map.hpp"
#include "kernels/model/requests.hpp"
#include "kernels/roadmap/block_layout.hpp"
#include "kernels/roadmap/connectivity.hpp"
#include "kernels/roadmap/graph_budget.hpp"

namespace prm {

class CollisionBits;
class CollisionChecker;
class DeviceRouter;
class ThreadPool;
struct PoseJob;
struct RouterJob;
struct TrueMargin;

/// The matrices, block by block. A GPU works ahead while the caller handles a block.
class RowSource {
 public:
  virtual ~RowSource() = default;

  /// The next rows, valid until the next call; none after the last.
  virtual std::optional<RowBlock> next() = 0;
};

/// One map on one back end. Each call times itself into its monitor's profile. The nodes must lie
/// in the map.
class Scene {
 public:
  virtual ~Scene() = default;

  /// Adds the robot's margin to the blocked cells and returns them all. Call it before the rest.
  virtual BitGrid inflate(const RobotModel& robot, const Monitor& monitor = {}) = 0;
  /// In place of that, for a scene whose free cells are the legal centres: from now on, segments
  /// are tested for the robot at its true size.
  virtual void use_true_margin(const TrueMargin& margin, const Monitor& monitor = {}) = 0;
  virtual std::vector<Cell> sample(const Sampling& sampling, const Monitor& monitor = {}) = 0;
  /// One source at a time per back end; it must not outlive the scene or the monitor's profile.
  virtual std::unique_ptr<RowSource> all_pairs(std::span<const Cell> nodes,
                                               const BlockLayout& layout,
                                               const Monitor& monitor = {}) = 0;
  /// Finds all of N at once, leaves it on the GPU, and counts its edges and components. Nullopt on
  /// a back end that gains nothing by that over `all_pairs`.
  virtual std::optional<Connectivity> all_pairs_as_bits(std::span<const Cell> /*nodes*/,
                                                        CollisionBits& /*collisions*/,
                                                        const Monitor& /*monitor*/) {
    return std::nullopt;
  }
  /// The free edges among the pairs that `knn` or `radius` tries, without their lengths.
  virtual Graph near_pairs(std::span<const Cell> nodes, Connect connect, const GraphBudget& budget,
                           const Monitor& monitor = {}) = 0;
  /// Per pair, 1 if it collides.
  virtual std::vector<std::uint8_t> listed_pairs(std::span<const Cell> nodes,
                                                 std::span<const NodePair> pairs,
                                                 const Monitor& monitor = {}) = 0;
  /// The scene's segment test for host code, without building it again; null if it has built none.
  /// `blocked` is the scene's grid.
  virtual std::shared_ptr<const CollisionChecker> checker(
      const std::shared_ptr<const BitGrid>& /*blocked*/) {
    return nullptr;
  }
  /// A graph's table beside the scene's map, which it must not outlive. Null on a CPU, and where
  /// the table does not fit the job's room.
  virtual std::shared_ptr<DeviceRouter> load_router(const RouterJob& /*job*/,
                                                    const Monitor& /*monitor*/) {
    return nullptr;
  }
};

/// The GPU lacked memory for one piece of work, and may well have it for the next.
class DeviceShortage : public Error {
 public:
  explicit DeviceShortage(const std::string& message) : Error(Failure::kDevice, message) {}
};

/// Where the work runs. All back ends give the same bits. A GPU's failures are Failure::kDevice.
class Backend {
 public:
  virtual ~Backend() = default;

  /// "cuda", "cpu" or "plain walk".
  virtual std::string name() const = 0;
  /// For people.
  virtual std::string device() const = 0;
  /// What is free of the device's own memory; none where it works in the host's.
  virtual std::optional<std::uint64_t> device_memory() = 0;

  /// The scene must not outlive the back end.
  virtual std::unique_ptr<Scene> load(const BitGrid& blocked, Point resolution,
                                      const Monitor& monitor = {}) = 0;
  /// D and N of a vehicle's poses. It must not outlive the back end or the monitor's profile.
  virtual std::unique_ptr<RowSource> all_poses(const PoseJob& job, const BlockLayout& layout,
                                               const Monitor& monitor) = 0;
};

std::unique_ptr<Backend> make_cpu_backend(ThreadPool& threads);
/// The CPU with the cell-by-cell walk: slow, and what the others are verified against.
std::unique_ptr<Backend> make_plain_backend(ThreadPool& threads);
/// Starts CUDA on the first device. Throws kUnavailable, with the cause and the fix.
/// An integrated GPU uses mapped memory whether asked to or not.
std::unique_ptr<Backend> make_cuda_backend(bool mapped_memory);

}  // namespace prm
