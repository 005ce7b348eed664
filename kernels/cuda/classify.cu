#include "kernels/backend/gpu_arrays.hpp"
#include "kernels/cuda/caller.cuh"
#include "kernels/cuda/warp.cuh"

namespace prm {
namespace cuda {
namespace {

struct Findings {
  ValueSurvey survey;
  unsigned long long occupied = 0;
  unsigned long long unknown = 0;

  /// Most threads have nothing new, and only read. Doubles of one sign order as their bits do.
  __device__ void include(const ValueSurvey& own) {
    using Bits = unsigned long long;
    const auto place = [](auto& value) { return reinterpret_cast<Bits*>(&value); };
    const auto bits = [](double value) { return static_cast<Bits>(__double_as_longlong(value)); };
    if (own.lowest < survey.lowest) atomicMin(place(survey.lowest), bits(own.lowest));
    if (own.highest > survey.highest) atomicMax(place(survey.highest), bits(own.highest));
    if (own.negative < survey.negative) atomicMax(place(survey.negative), bits(own.negative));
    if (own.halves > 0) atomicAdd(place(survey.halves), own.halves);
  }
};

std::shared_ptr<void> allocate_grid(Extent extent) {
  return allocate_lasting(BitGridView{nullptr, extent}.word_count() * sizeof(std::uint64_t),
                          Lent::kNo);
}

/// One warp reads one row, and writes its bits as half words.
template <class T>
void classify(const StridedCells& cells, FreeRange free, std::uint32_t* occupied,
              std::uint32_t* unknown, Findings* findings, const CudaExecutor& executor) {
  const int half_words = 2 * BitGridView{nullptr, cells.extent}.words_per_row();
  const auto classify_row = [=] __device__(std::int64_t thread) {
    const std::int64_t row = thread / kWarp;
    const int lane = static_cast<int>(thread % kWarp);
    const T* values = static_cast<const T*>(cells.values) +
                      row % cells.extent.ny * cells.strides[1] +
                      row / cells.extent.ny * cells.strides[2];
    // A run of equal values is judged once, which spares a small GPU most of the doubles.
    T last{};
    Occupancy occupancy = free.of(0);
    int halves_per_copy = 0;
    ValueSurvey survey;
    unsigned occupied_cells = 0;
    unsigned unknown_cells = 0;
    for (int word = 0; word < half_words; ++word) {
      const int x = word * kWarp + lane;
      const bool is_cell = x < cells.extent.nx;
      if (const T value = is_cell ? values[x * cells.strides[0]] : last; value != last) {
        const auto number = static_cast<double>(last = value);
        occupancy = free.of(number);
        halves_per_copy = number == 0.5;
        survey.include(number, 0);
      }
      if (is_cell) survey.halves += halves_per_copy;
      const unsigned blocked_lanes =
          __ballot_sync(kAllLanes, is_cell && occupancy == Occupancy::kBlocked);
      const unsigned unknown_lanes =
          __ballot_sync(kAllLanes, is_cell && occupancy == Occupancy::kUnknown);
      if (lane > 0) continue;
      occupied[row * half_words + word] = blocked_lanes;
      unknown[row * half_words + word] = unknown_lanes;
      occupied_cells += __popc(blocked_lanes);
      unknown_cells += __popc(unknown_lanes);
    }
    if (occupied_cells > 0) atomicAdd(&findings->occupied, occupied_cells);
    if (unknown_cells > 0) atomicAdd(&findings->unknown, unknown_cells);
    findings->include(survey);
  };
  executor.for_each(cells.extent.rows() * kWarp, classify_row);
}

}  // namespace
}  // namespace cuda

ClassifiedCells classify_on_gpu(const StridedCells& cells, FreeRange free) {
  const cuda::CudaExecutor executor = cuda::executor_for_caller();
  const auto occupied = cuda::allocate_grid(cells.extent);
  const auto unknown = cuda::allocate_grid(cells.extent);
  cuda::Findings found;
  const auto findings = executor.upload(std::span<const cuda::Findings>(&found, 1));
  with_type(cells.type, [&]<class T>(T) {
    cuda::classify<T>(cells, free, static_cast<std::uint32_t*>(occupied.get()),
                      static_cast<std::uint32_t*>(unknown.get()), findings.data(), executor);
  });
  executor.download(findings.data(), std::span(&found, 1));
  const auto grid_of = [&](const std::shared_ptr<void>& words, unsigned long long count) {
    return BitGrid::of_gpu(cells.extent, static_cast<std::int64_t>(count), {words, copy_with_gpu});
  };
  return {grid_of(occupied, found.occupied), grid_of(unknown, found.unknown), found.survey};
}

std::optional<BitGrid> united_on_gpu(const BitGrid& a, const BitGrid& b) {
  const std::shared_ptr<const void> sources[] = {a.on_gpu(), b.on_gpu()};
  if (!sources[0] || !sources[1]) return std::nullopt;
  const cuda::CudaExecutor executor = cuda::executor_for_caller();
  const auto united = cuda::allocate_grid(a.extent());
  executor.for_each(BitGridView{nullptr, a.extent()}.word_count(),
                    [first = static_cast<const std::uint64_t*>(sources[0].get()),
                     second = static_cast<const std::uint64_t*>(sources[1].get()),
                     both = static_cast<std::uint64_t*>(united.get())] __device__(std::int64_t i) {
                      both[i] = first[i] | second[i];
                    });
  executor.wait();
  return BitGrid::of_gpu(a.extent(), a.count() + b.count(), {united, copy_with_gpu});
}

}  // namespace prm
