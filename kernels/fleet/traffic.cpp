#include "kernels/fleet/traffic.hpp"

namespace prm::fleet {

Traffic::Traffic(const Chassis& chassis, std::span<const Vec> places, std::int32_t robots)
    : chassis_(chassis), moves_(robots) {
  Vec high = low_ = chassis.in_ball_space(places.empty() ? Vec{} : places.front());
  for (const Vec place : places) {
    const Vec at = chassis.in_ball_space(place);
    for (int axis = 0; axis < 3; ++axis) {
      low_[axis] = std::min(low_[axis], at[axis]);
      high[axis] = std::max(high[axis], at[axis]);
    }
  }
  // A cell is at least a robot wide, and there are not many more cells than places.
  const double most_cells = std::clamp(2.0 * places.size(), 64.0, 0x1p14);
  const Vec span = high - low_;
  for (per_metre_ = 1 / chassis.reach_m();; per_metre_ *= 0.8) {
    const Vec cells = per_metre_ * span + Vec{1, 1, 1};
    if (cells.x * cells.y * cells.z <= most_cells) break;
  }
  for (int axis = 0; axis < 3; ++axis)
    sizes_[axis] = 1 + static_cast<std::int64_t>(span[axis] * per_metre_);
  cells_.resize(sizes_[0] * sizes_[1] * sizes_[2]);
  last_visits_.resize(cells_.size());
}

void Traffic::set(std::int32_t robot, std::span<const Move> moves) {
  const double reach_m = chassis_.reach_m();
  for (const Held& held : moves_[robot]) {
    for_each_cell(held.move.from, held.move.to, reach_m,
                  [&](std::size_t cell, double /*first*/, double /*last*/) {
                    std::erase_if(cells_[cell], [&](const Entry& e) { return e.robot == robot; });
                  });
  }
  moves_[robot].clear();
  for (const Move& move : moves) {
    const auto index = static_cast<std::int32_t>(moves_[robot].size());
    moves_[robot].push_back({move});
    for_each_cell(move.from, move.to, reach_m, [&](std::size_t cell, double first, double last) {
      const double seconds = move.end - move.begin;
      const Period part = move.is_stay()
                              ? Period{move.begin, move.end}
                              : Period{move.begin + first * seconds, move.begin + last * seconds};
      std::vector<Entry>& entries = cells_[cell];
      if (entries.empty() || entries.back().robot != robot || entries.back().move != index)
        entries.push_back({part.widened(move.headway), robot, index});
      entries.back().when.end = part.end + move.headway;
    });
  }
}

}  // namespace prm::fleet
