#include "kernels/update/passing.hpp"

#include <cstring>

#include "kernels/base/wide.hpp"

namespace prm {
namespace {

/// By separating axes. Only the products round, and they lose less than a box gains by kSpare.
PRM_WIDE void mark(float from_x, float from_y, const float* x, const float* y, int count,
                   const CellBox box, std::uint8_t* __restrict marks) {
  constexpr float kSpare = 0.25F;
  const float centre_x = static_cast<float>(box.low.x + box.high.x) / 2 - from_x;
  const float centre_y = static_cast<float>(box.low.y + box.high.y) / 2 - from_y;
  const float half_x = static_cast<float>(box.high.x - box.low.x + 1) / 2 + kSpare;
  const float half_y = static_cast<float>(box.high.y - box.low.y + 1) / 2 + kSpare;
  for (int i = 0; i < count; ++i) {
    const float dx = x[i] - from_x;
    const float dy = y[i] - from_y;
    marks[i] |= int{std::abs(centre_x * dy - centre_y * dx) <=
                    half_x * std::abs(dy) + half_y * std::abs(dx)} &
                int{std::abs(2 * centre_x - dx) <= 2 * half_x + std::abs(dx)} &
                int{std::abs(2 * centre_y - dy) <= 2 * half_y + std::abs(dy)};
  }
}

}  // namespace

PassingPairs::PassingPairs(std::span<const Cell> cells, std::span<const CellBox> boxes)
    : boxes_(boxes) {
  for (const Cell cell : cells) {
    x_.push_back(static_cast<float>(cell.x));
    y_.push_back(static_cast<float>(cell.y));
  }
}

std::vector<std::int32_t> PassingPairs::partners(std::int32_t a, std::int32_t first) const {
  const int count = static_cast<int>(x_.size()) - first;
  if (boxes_.empty() || count == 0) return {};
  std::vector<std::uint8_t> marks(count);
  for (const CellBox& box : boxes_)
    mark(x_[a], y_[a], &x_[first], &y_[first], count, box, marks.data());
  std::vector<std::int32_t> found;
  for (int i = 0; i < count; ++i) {
    const void* next = std::memchr(&marks[i], 1, count - i);
    if (next == nullptr) break;
    i = static_cast<int>(static_cast<const std::uint8_t*>(next) - marks.data());
    found.push_back(first + i);
  }
  return found;
}

}  // namespace prm
