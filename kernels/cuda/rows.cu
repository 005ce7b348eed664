#include <array>

#include "kernels/cuda/rows.cuh"

namespace prm::cuda {
namespace {

constexpr int kSlots = BlockLayout::kRingSlots;

RowBlock in_slot(const BlockLayout& layout, std::int32_t number, std::byte* slots) {
  return layout.block(number, slots + number % kSlots * layout.block_bytes());
}

class CudaRows : public RowSource {
 public:
  CudaRows(BlockMaker make, const BlockLayout& layout, Ring& ring, const CudaExecutor& executor,
           Profile* profile)
      : executor_(executor),
        ring_(ring),
        make_(std::move(make)),
        blocks_(layout),
        launches_(launches_of(layout, ring)),
        profile_(profile),
        staging_(executor.allocate<std::byte>(
            ring.mapped ? 0
                        : std::min(kSlots, launches_.block_count()) * launches_.block_bytes())) {}

  // Blocks may still be on their way into the memory that is about to be freed or used again.
  ~CudaRows() override {
    PRM_CUDA_RELEASE(cudaStreamSynchronize(executor_.stream()));
    PRM_CUDA_RELEASE(cudaStreamSynchronize(ring_.copies.get()));
  }

  std::optional<RowBlock> next() override {
    if (delivered_ == blocks_.block_count()) return std::nullopt;
    // The caller is done with the last block, so every slot is ours.
    const std::int32_t current = launch_of(delivered_);
    while (launched_ < std::min(current + kSlots, launches_.block_count())) launch(launched_++);
    while (!ring_.mapped && copied_ < std::min(delivered_ + kSlots, blocks_.block_count()))
      copy(copied_++);

    const Span& computing = computing_[current % kSlots];
    const Span& copying = copying_[delivered_ % kSlots];
    {
      const TraceRange range("copy");
      PRM_CUDA(cudaEventSynchronize((ring_.mapped ? computing : copying).end.get()));
    }
    const RowBlock block = in_slot(blocks_, delivered_++, ring_.memory.get());
    if (profile_ == nullptr) return block;
    if (made_by(current).first_row == block.first_row)
      profile_->add({"edges", computing.seconds(), pairs_[current % kSlots], "pairs"});
    if (!ring_.mapped) {
      profile_->add({"copy", copying.seconds(),
                     static_cast<double>(block.entries() * blocks_.bytes_per_entry()), "bytes"});
    }
    return block;
  }

 private:
  struct Span {
    Event start = make_event();
    Event end = make_event();

    double seconds() const { return seconds_between(start, end); }
  };

  std::int32_t launch_of(std::int32_t block) const {
    return block / (launches_.block_rows / blocks_.block_rows);
  }
  RowBlock made_by(std::int32_t launch) const {
    return in_slot(launches_, launch, ring_.mapped ? ring_.memory.get() : staging_.data());
  }

  void launch(std::int32_t number) {
    const TraceRange range("edges");
    const Span& span = computing_[number % kSlots];
    PRM_CUDA(cudaEventRecord(span.start.get(), executor_.stream()));
    pairs_[number % kSlots] = make_(made_by(number));
    PRM_CUDA(cudaEventRecord(span.end.get(), executor_.stream()));
  }

  void copy(std::int32_t number) {
    cudaStream_t copies = ring_.copies.get();
    const Span& span = copying_[number % kSlots];
    const RowBlock made = made_by(launch_of(number));
    const RowBlock block = in_slot(blocks_, number, ring_.memory.get());
    const auto copy_matrix = [&]<class T>(T* to, const T* from) {
      if (to == nullptr) return;
      PRM_CUDA(
          cudaMemcpyAsync(to, from + std::int64_t{block.first_row - made.first_row} * block.columns,
                          block.entries() * sizeof(T), cudaMemcpyDeviceToHost, copies));
    };
    PRM_CUDA(cudaStreamWaitEvent(copies, computing_[launch_of(number) % kSlots].end.get()));
    PRM_CUDA(cudaEventRecord(span.start.get(), copies));
    copy_matrix(block.distances, made.distances);
    copy_matrix(block.steps, made.steps);
    copy_matrix(block.collisions, made.collisions);
    PRM_CUDA(cudaEventRecord(span.end.get(), copies));
  }

  CudaExecutor executor_;
  Ring& ring_;
  BlockMaker make_;
  BlockLayout blocks_;
  BlockLayout launches_;
  Profile* profile_;
  DeviceBuffer<std::byte> staging_;
  std::array<double, kSlots> pairs_{};
  std::array<Span, kSlots> computing_;
  std::array<Span, kSlots> copying_;
  std::int32_t launched_ = 0;
  std::int32_t copied_ = 0;
  std::int32_t delivered_ = 0;
};

}  // namespace

BlockLayout launches_of(BlockLayout layout, const Ring& ring) {
  if (!ring.mapped) layout.block_rows *= std::min(layout.blocks_per_launch, layout.block_count());
  return layout;
}

std::unique_ptr<RowSource> stream_rows(BlockMaker make, const BlockLayout& layout, Ring& ring,
                                       const CudaExecutor& executor, Profile* profile) {
  if (ring.bytes < layout.ring_bytes()) {
    const StageTimer timer(profile, "pin", layout.ring_bytes(), "bytes");
    ring.bytes = 0;
    ring.memory.reset();
    ring.memory = make_pinned(layout.ring_bytes());
    ring.bytes = layout.ring_bytes();
  }
  return std::make_unique<CudaRows>(std::move(make), layout, ring, executor, profile);
}

}  // namespace prm::cuda
