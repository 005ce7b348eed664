#include "kernels/update/passing.hpp"

#include <cmath>

#include "kernels/base/bits.hpp"
#include "kernels/base/wide.hpp"

namespace prm {
namespace {

using Group = PassingPairs::Group;

/// A bit for each rectangle that a segment from the cell may reach through the box. That is, for
/// each whose centre it may reach through the box grown by the rectangle. By separating axes: only
/// the products round, and they lose less than a box gains by kSpare.
PRM_WIDE std::uint32_t behind(const CellBox box, const Cell from, const Group& group) {
  constexpr float kSpare = 0.25F;
  const float centre_x = static_cast<float>(box.low.x + box.high.x - 2 * from.x) / 2;
  const float centre_y = static_cast<float>(box.low.y + box.high.y - 2 * from.y) / 2;
  std::uint32_t bits = 0;
#pragma GCC unroll 1
  for (int i = 0; i < Group::kSize; ++i) {
    const float half_x =
        static_cast<float>(box.high.x - box.low.x + 1) / 2 + kSpare + group.half_x[i];
    const float half_y =
        static_cast<float>(box.high.y - box.low.y + 1) / 2 + kSpare + group.half_y[i];
    const float dx = group.x[i] - static_cast<float>(from.x);
    const float dy = group.y[i] - static_cast<float>(from.y);
    bits |= (std::uint32_t{std::abs(centre_x * dy - centre_y * dx) <=
                           half_x * std::abs(dy) + half_y * std::abs(dx)} &
             std::uint32_t{std::abs(2 * centre_x - dx) <= 2 * half_x + std::abs(dx)} &
             std::uint32_t{std::abs(2 * centre_y - dy) <= 2 * half_y + std::abs(dy)})
            << i;
  }
  return bits;
}

/// A rectangle around every `size` cells.
std::vector<Group> rectangles_of(std::span<const Cell> cells, std::size_t size) {
  std::vector<Group> groups(divide_up(cells.size(), size * Group::kSize));
  for (std::size_t i = 0; i * size < cells.size(); ++i) {
    CellBox box{cells[i * size], cells[i * size]};
    for (const Cell cell : cells.subspan(i * size, std::min(size, cells.size() - i * size)))
      box.include(cell);
    Group& group = groups[i / Group::kSize];
    const std::size_t k = i % Group::kSize;
    group.x[k] = static_cast<float>(box.low.x + box.high.x) / 2;
    group.y[k] = static_cast<float>(box.low.y + box.high.y) / 2;
    group.half_x[k] = static_cast<float>(box.high.x - box.low.x) / 2;
    group.half_y[k] = static_cast<float>(box.high.y - box.low.y) / 2;
  }
  return groups;
}

}  // namespace

PassingPairs::PassingPairs(std::span<const Cell> cells, std::span<const CellBox> boxes)
    : cells_(cells),
      boxes_(boxes),
      is_level_(std::ranges::all_of(cells, [&](Cell cell) { return cell.z == cells[0].z; })) {
  if (boxes.empty()) return;
  of_cells_ = rectangles_of(cells, 1);
  of_groups_ = rectangles_of(cells, Group::kSize);
}

std::uint32_t PassingPairs::passing(std::int32_t a, const Group& group) const {
  std::uint32_t bits = 0;
  for (const CellBox& box : boxes_) bits |= behind(box, cells_[a], group);
  return bits;
}

void PassingPairs::add_passing(std::int32_t a, int group, std::uint32_t wanted,
                               std::vector<std::int32_t>& found) const {
  constexpr std::size_t kUsualCount = 240;
  for_each_bit(wanted & passing(a, of_cells_[group]), [&](int i) {
    const std::int32_t b = group * Group::kSize + i;
    if (b >= std::ssize(cells_) || !(is_level_ || meets_any(cells_[a], cells_[b], boxes_))) return;
    found.reserve(kUsualCount);
    found.push_back(b);
  });
}

}  // namespace prm
