#include "kernels/base/executor.hpp"

#include "kernels/base/bits.hpp"

namespace prm {

void CpuExecutor::sort(std::uint64_t* keys, std::int64_t size) const {
  // Sorted runs, then rounds of merges: each piece is short enough to be cancelled promptly.
  constexpr std::int64_t kRun = 1 << 16;
  const auto at = [=](std::int64_t index) { return keys + std::min(index, size); };
  for_each(divide_up(size, kRun),
           [=](std::int64_t i) { std::sort(at(i * kRun), at((i + 1) * kRun)); });
  for (std::int64_t run = kRun; run < size; run *= 2) {
    for_each(divide_up(size, 2 * run), [=](std::int64_t i) {
      std::inplace_merge(at(2 * i * run), at((2 * i + 1) * run), at((2 * i + 2) * run));
    });
  }
}

}  // namespace prm
