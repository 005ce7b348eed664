// D and N of a vehicle's poses in one kernel. Each lane of a warp steers one pair and probes along
// its path, which settles most pairs. The whole warp then sweeps the others together, since one
// sweep may take a thousand times as long as the next.

#include "kernels/cuda/poses.cuh"
#include "kernels/cuda/steering.cuh"
#include "kernels/cuda/warp.cuh"

namespace prm::cuda {
namespace {

/// The pairs in one launch for each unit of card_strength(). It then takes about 5 ms on a
/// warehouse.
constexpr std::int64_t kPosePairsPerStrength = 1 << 17;

/// Per multiprocessor: as many as fit without spilling registers, or as the chip can hold.
#if __CUDA_ARCH__ == 750 || __CUDA_ARCH__ == 860 || __CUDA_ARCH__ == 870
constexpr int kResidentPoseWarps = 16;
#else
constexpr int kResidentPoseWarps = 24;
#endif

/// Follows the body's core in strides as long as the field allows.
__device__ bool core_hits(const SweptBody& swept, const Glide& glide) {
  const Glide::Place core{swept.body.core_x, swept.body.core_y};
  const float travel = glide.speed(core);
  const float pace = 1 / travel;
  const float shortest_stride = fmaxf(swept.body.core_radius, 1);
  for (float done = shortest_stride; done < travel;) {
    const Glide::Place at = glide.place(core, done * pace);
    const float room = swept.field.at(at.x, at.y);
    if (room < swept.least_room_of_core()) return true;
    done += fmaxf(room, shortest_stride);
  }
  return false;
}

/// The patches that a warp has yet to look at, as a stack in shared memory.
struct WarpSweep {
  static constexpr int kGlides = std::tuple_size_v<Glides>;
  static constexpr int kCapacity = 320;

  /// A patch with the number of its line, and that of its glide among those of all lanes.
  struct Entry {
    SweptPatch patch;
    std::int32_t strip;
  };
  static constexpr int kGlideBits = 8;

  /// Adds the entries of the lanes that have one, and returns the stack's new size.
  __device__ int push(int size, bool has_one, const Entry& entry) {
    const unsigned pushing = __ballot_sync(kAllLanes, has_one);
    if (has_one) stack[size + __popc(pushing & ((1U << threadIdx.x) - 1))] = entry;
    return size + __popc(pushing);
  }

  /// Each lane looks at one of the topmost patches, and the stack's new size is returned. Near its
  /// capacity fewer lanes work, and at last one, which adds no more than SweptPatch::kDepth
  /// entries.
  __device__ int step(const SweptBody& swept, int size) {
    __syncwarp();
    const int taken = min(min(size, kWarp), max(kCapacity - SweptPatch::kDepth - size, 1));
    size -= taken;
    Entry entry{};
    Finding finding;
    unsigned owner = 0;
    if (threadIdx.x < taken) {
      entry = stack[size + threadIdx.x];
      const int glide = entry.strip & ((1 << kGlideBits) - 1);
      owner = 1U << glide % kWarp;
      if ((hits & owner) == 0) {
        finding = swept.look_at(entry.patch, swept.body.outline[entry.strip >> kGlideBits],
                                glides[glide]);
      }
    }
    __syncwarp();
    if (finding.is_hit) atomicOr(&hits, owner);
    const auto [along, done] = finding.to_halves;
    const SweptPatch whole = entry.patch;
    size =
        push(size, finding.has_halves(), {{whole.along + along, whole.done + done}, entry.strip});
    return push(size, finding.has_halves(),
                {{whole.along - along, whole.done - done}, entry.strip});
  }

  /// Sweeps the glides of these lanes, and returns a bit for each lane whose path may collide.
  __device__ unsigned sweep(const SweptBody& swept, unsigned lanes) {
    if (threadIdx.x == 0) hits = 0;
    __syncwarp();
    const int strips = kGlides * swept.body.line_count;
    int size = 0;
    for (int first = 0; lanes != 0 || size > 0;) {
      if (lanes == 0 || size >= kWarp) {
        size = step(swept, size);
        continue;
      }
      const int strip = first + static_cast<int>(threadIdx.x);
      const int glide = strip % kGlides * kWarp + __ffs(static_cast<int>(lanes)) - 1;
      size =
          push(size, strip < strips && glides[glide].moves(),
               {{SweptPatch::kMiddle, SweptPatch::kMiddle}, strip / kGlides << kGlideBits | glide});
      first = first + kWarp < strips ? first + kWarp : 0;
      if (first == 0) lanes &= lanes - 1;
    }
    __syncwarp();
    return hits;
  }

  Glide glides[kGlides * kWarp];
  Entry stack[kCapacity];
  unsigned hits;
};

/// One thread block is one warp, so that none waits for another's sweeps.
__global__ void __launch_bounds__(kWarp, kResidentPoseWarps)
    poses_kernel(const PoseJob job, const RowBlock block, std::int32_t first_row) {
  __shared__ WarpSweep warp;
  const std::int32_t row = first_row + static_cast<std::int32_t>(blockIdx.y);
  const std::int32_t from = block.first_row + row;
  const auto column = static_cast<std::int32_t>(blockIdx.x * kWarp + threadIdx.x);
  const bool is_entry = column < block.columns;
  const std::int32_t to = is_entry ? column : from;
  const std::int64_t entry = std::int64_t{row} * block.columns + column;

  const Motion motion = path_of(job.paths, from, to);
  if (is_entry && block.distances != nullptr) block.distances[entry] = job.paths.length_m(motion);
  const Glides glides = glides_of(job.paths.poses[from], motion);
  for (int k = 0; k < WarpSweep::kGlides; ++k) warp.glides[k * kWarp + threadIdx.x] = glides[k];
  const bool is_settled = job.is_ruled_out(from, to) || core_hits(job.swept, glides[0]) ||
                          core_hits(job.swept, glides[2]) || core_hits(job.swept, glides[1]);
  const unsigned hits = warp.sweep(job.swept, __ballot_sync(kAllLanes, !is_settled));
  if (is_entry) block.collisions[entry] = is_settled || (hits >> threadIdx.x & 1) != 0 ? 1 : 0;
}

class DevicePoseJob {
 public:
  DevicePoseJob(const PoseJob& job, const CudaExecutor& executor)
      : executor_(executor),
        poses_(executor.upload(job.paths.poses)),
        disabled_(executor.upload(job.disabled)),
        cells_(executor.upload(job.swept.field.all_cells())),
        outline_(executor.upload(job.swept.body.lines())),
        job_(job) {
    job_.paths.poses = {poses_.data(), job.paths.poses.size()};
    job_.disabled = {disabled_.data(), job.disabled.size()};
    job_.swept.field.cells = cells_.data();
    job_.swept.body.outline = outline_.data();
  }

  void launch(const RowBlock& block) const {
    const auto at_once = static_cast<std::int32_t>(std::clamp<std::int64_t>(
        kPosePairsPerStrength * card_strength() / block.columns, 1, 0xFFFF));
    for (std::int32_t row = 0; row < block.rows; row += at_once) {
      const dim3 warps(divide_up(block.columns, int{kWarp}), std::min(at_once, block.rows - row));
      poses_kernel<<<warps, kWarp, 0, executor_.stream()>>>(job_, block, row);
      PRM_CUDA(cudaGetLastError());
    }
  }

 private:
  CudaExecutor executor_;
  DeviceBuffer<Pose> poses_;
  DeviceBuffer<std::uint8_t> disabled_;
  DeviceBuffer<std::uint16_t> cells_;
  DeviceBuffer<BodyLine> outline_;
  PoseJob job_;
};

}  // namespace

BlockMaker maker_of_poses(const PoseJob& job, const CudaExecutor& executor) {
  return [on_device = std::make_shared<DevicePoseJob>(job, executor)](const RowBlock& block) {
    on_device->launch(block);
    return static_cast<double>(block.entries());
  };
}

}  // namespace prm::cuda
