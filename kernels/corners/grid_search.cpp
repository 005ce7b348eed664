#include "kernels/corners/grid_search.hpp"

#include <bit>
#include <deque>
#include <utility>

namespace prm {
namespace {

using Label = GridSearch::Label;

constexpr std::int32_t kNone = -1;

/// The cells of `to` that share a face with its neighbour `from`.
CellBox doorway(const CellBox& from, const CellBox& to) {
  return {to.nearest_to(from.low), to.nearest_to(from.high)};
}

/// The cell of a doorway that is nearly the shortest way from `a` to `b`.
Cell best_crossing(const CellBox& door, Cell a, Cell b, const PathMetric& metric) {
  // Along one axis the answer is exact: unfolded about that line, the way is straight.
  const auto along = [&](std::int32_t Cell::* axis, Cell beside_a, Cell beside_b) {
    if (door.low.*axis == door.high.*axis) return door.low.*axis;
    beside_a.*axis = a.*axis;
    beside_b.*axis = b.*axis;
    const double before = metric(a, beside_a);
    const double whole = before + metric(beside_b, b);
    const double share = whole > 0 ? before / whole : 0;
    return std::clamp(a.*axis + rounded(share * (b.*axis - a.*axis)), door.low.*axis,
                      door.high.*axis);
  };
  Cell cell = door.low;
  cell.x = along(&Cell::x, door.nearest_to(a), door.nearest_to(b));
  if (door.low.y == door.high.y && door.low.z == door.high.z) return cell;
  cell.y = along(&Cell::y, cell, cell);
  cell.z = along(&Cell::z, cell, cell);
  cell.x = along(&Cell::x, cell, cell);
  return cell;
}

Path trace(const std::pmr::deque<Label>& labels, std::int32_t last, Cell goal) {
  Path path{goal};
  for (std::int32_t at = last; at != kNone; at = labels[at].turn) path.push_back(labels[at].cell);
  std::ranges::reverse(path);
  return path;
}

}  // namespace

GridSearch::GridSearch(const CollisionChecker& checker, Point resolution,
                       std::pmr::memory_resource& memory, const Monitor& monitor)
    : checker_(&checker),
      memory_(&memory),
      metric_{resolution},
      boxes_(checker.blocked().view(), monitor, &memory) {}

Path GridSearch::find(Cell start, Cell goal, double bound_m, const Monitor& monitor) const {
  std::pmr::vector<bool> entered(boxes_.size(), false, memory_);
  // Unlike a vector, a deque never holds its values twice as it grows.
  std::pmr::monotonic_buffer_resource chunks(memory_);
  std::pmr::deque<Label> labels(&chunks);
  OpenList open(*memory_);

  const auto add = [&](Cell cell, std::int32_t box, std::int32_t turn, std::int32_t previous) {
    const double length_m =
        turn == kNone ? 0 : labels[turn].length_m + metric_(labels[turn].cell, cell);
    labels.push_back({cell, box, turn, previous, length_m});
    return static_cast<std::int32_t>(labels.size() - 1);
  };
  const auto queue = [&](std::int32_t label) {
    const double estimate_m = labels[label].length_m + metric_(labels[label].cell, goal);
    if (estimate_m < bound_m)
      open.push(std::bit_cast<std::uint32_t>(static_cast<float>(estimate_m)), label);
  };
  const auto cross = [&](std::int32_t from, std::int32_t box, std::int32_t turn) {
    const CellBox door = doorway(boxes_[labels[from].box], boxes_[box]);
    queue(add(best_crossing(door, labels[turn].cell, goal, metric_), box, turn, from));
  };
  const auto sees = [&](std::int32_t label, Cell cell) {
    return !checker_->collides(labels[label].cell, cell);
  };
  // A label whose last segment collides turns in the box before: where that was entered, or else
  // right in front of the door, which cannot fail.
  const auto turn_later = [&](const Label& label) {
    if (label.turn != label.previous) return cross(label.previous, label.box, label.previous);
    const Label before = labels[label.previous];
    const Cell doorstep = boxes_[before.box].nearest_to(label.cell);
    const bool straight = before.turn != kNone && sees(before.turn, doorstep);
    const std::int32_t turn =
        add(doorstep, before.box, straight ? before.turn : label.previous, kNone);
    queue(add(label.cell, label.box, turn, kNone));
  };

  const std::int32_t goal_box = boxes_.box_of(goal);
  queue(add(start, boxes_.box_of(start), kNone, kNone));
  while (!open.empty()) {
    monitor.check();
    const std::int32_t at = open.pop();
    const Label label = labels[at];
    if (entered[label.box]) continue;
    if (label.previous != kNone && !sees(label.turn, label.cell)) {
      turn_later(label);
      continue;
    }
    if (label.box == goal_box) return trace(labels, at, goal);
    entered[label.box] = true;
    for (const std::int32_t box : boxes_.neighbours(label.box)) {
      if (!entered[box]) cross(at, box, label.turn == kNone ? at : label.turn);
    }
  }
  return {};
}

}  // namespace prm
