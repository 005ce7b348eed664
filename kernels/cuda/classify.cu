#include "kernels/backend/gpu_arrays.hpp"
#include "kernels/cuda/caller.cuh"
#include "kernels/cuda/warp.cuh"

namespace prm {
namespace cuda {
namespace {

struct Findings {
  ValueSurvey survey;
  unsigned any_unknown = 0;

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
      if (unknown_lanes != 0) findings->any_unknown = 1;
    }
    findings->include(survey);
  };
  executor.for_each(cells.extent.rows() * kWarp, classify_row);
}

}  // namespace
}  // namespace cuda

ClassifiedCells classify_on_gpu(const StridedCells& cells, FreeRange free) {
  const cuda::CudaExecutor executor = cuda::executor_for_caller();
  const std::int64_t words = BitGridView{nullptr, cells.extent}.word_count();
  const auto occupied = executor.allocate<std::uint64_t>(words);
  const auto unknown = executor.allocate<std::uint64_t>(words);
  cuda::Findings found;
  const auto findings = executor.upload(std::span<const cuda::Findings>(&found, 1));
  with_type(cells.type, [&]<class T>(T) {
    cuda::classify<T>(cells, free, reinterpret_cast<std::uint32_t*>(occupied.data()),
                      reinterpret_cast<std::uint32_t*>(unknown.data()), findings.data(), executor);
  });
  ClassifiedCells result{BitGrid::uninitialised(cells.extent), BitGrid::blank(cells.extent)};
  executor.download(occupied.data(), result.occupied.words());
  executor.download(findings.data(), std::span(&found, 1));
  if (found.any_unknown != 0) {
    result.unknown = BitGrid::uninitialised(cells.extent);
    executor.download(unknown.data(), result.unknown.words());
  }
  result.survey = found.survey;
  return result;
}

}  // namespace prm
