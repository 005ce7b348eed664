#include <array>

#include "kernels/cuda/matrices.cuh"
#include "kernels/cuda/rows.cuh"

namespace prm::cuda {
namespace {

class CudaRows : public RowSource {
 public:
  CudaRows(const CudaExecutor& executor, Ring& ring, const AnyWalk& walk,
           std::span<const Cell> nodes, Metric metric, const BlockLayout& layout, Profile* profile)
      : stream_(executor.stream()),
        ring_(ring),
        walk_(walk),
        layout_(layout),
        profile_(profile),
        nodes_(executor.upload(nodes)),
        saved_(executor.allocate<TileRow>(layout.saved_words())),
        staging_(executor.allocate<std::byte>(ring.mapped ? 0 : layout.ring_bytes())),
        job_{nodes_.data(), metric, {}, saved_.data()} {}

  // Blocks may still be on their way into the memory that is about to be freed or used again.
  ~CudaRows() override {
    PRM_CUDA_RELEASE(cudaStreamSynchronize(stream_));
    PRM_CUDA_RELEASE(cudaStreamSynchronize(ring_.copies.get()));
  }

  std::optional<RowBlock> next() override {
    if (delivered_ == layout_.block_count()) return std::nullopt;
    // The caller is done with the last block, so every slot is ours.
    while (started_ < std::min(delivered_ + BlockLayout::kRingSlots, layout_.block_count())) {
      start(started_++);
    }
    const Slot& slot = slots_[delivered_ % BlockLayout::kRingSlots];
    {
      const TraceRange range("copy");
      PRM_CUDA(cudaEventSynchronize((ring_.mapped ? slot.computed : slot.copied).get()));
    }
    job_.block = block_in(ring_.memory.get(), delivered_++);
    if (profile_ == nullptr) return job_.block;
    profile_->add(
        {"edges", seconds_between(slot.computing, slot.computed), job_.tested_pairs(), "pairs"});
    if (!ring_.mapped) {
      profile_->add({"copy", seconds_between(slot.copying, slot.copied),
                     static_cast<double>(block_bytes()), "bytes"});
    }
    return job_.block;
  }

 private:
  struct Slot {
    Event computing = make_event();
    Event computed = make_event();
    Event copying = make_event();
    Event copied = make_event();
  };

  std::int64_t offset_of(std::int32_t number) const {
    return number % BlockLayout::kRingSlots * layout_.block_bytes();
  }
  RowBlock block_in(std::byte* ring, std::int32_t number) const {
    return layout_.block(number, ring + offset_of(number));
  }
  std::int64_t block_bytes() const { return job_.block.entries() * layout_.bytes_per_entry(); }

  void start(std::int32_t number) {
    const TraceRange range("edges");
    const Slot& slot = slots_[number % BlockLayout::kRingSlots];
    job_.block = block_in(ring_.mapped ? ring_.memory.get() : staging_.data(), number);
    PRM_CUDA(cudaEventRecord(slot.computing.get(), stream_));
    std::visit([&](const auto& walk) { launch_matrices(job_, walk, stream_); }, walk_);
    PRM_CUDA(cudaEventRecord(slot.computed.get(), stream_));
    if (ring_.mapped) return;

    cudaStream_t copies = ring_.copies.get();
    PRM_CUDA(cudaStreamWaitEvent(copies, slot.computed.get()));
    PRM_CUDA(cudaEventRecord(slot.copying.get(), copies));
    PRM_CUDA(cudaMemcpyAsync(ring_.memory.get() + offset_of(number),
                             staging_.data() + offset_of(number), block_bytes(),
                             cudaMemcpyDeviceToHost, copies));
    PRM_CUDA(cudaEventRecord(slot.copied.get(), copies));
  }

  cudaStream_t stream_;
  Ring& ring_;
  AnyWalk walk_;
  BlockLayout layout_;
  Profile* profile_;
  DeviceBuffer<Cell> nodes_;
  DeviceBuffer<TileRow> saved_;
  DeviceBuffer<std::byte> staging_;
  TileJob job_;
  std::array<Slot, BlockLayout::kRingSlots> slots_;
  std::int32_t started_ = 0;
  std::int32_t delivered_ = 0;
};

}  // namespace

std::unique_ptr<RowSource> stream_rows(const CudaExecutor& executor, Ring& ring,
                                       const AnyWalk& walk, std::span<const Cell> nodes,
                                       Metric metric, const BlockLayout& layout, Profile* profile) {
  if (ring.bytes < layout.ring_bytes()) {
    const StageTimer timer(profile, "pin", layout.ring_bytes(), "bytes");
    ring.bytes = 0;
    ring.memory.reset();
    ring.memory = make_pinned(layout.ring_bytes());
    ring.bytes = layout.ring_bytes();
  }
  return std::make_unique<CudaRows>(executor, ring, walk, nodes, metric, layout, profile);
}

}  // namespace prm::cuda
