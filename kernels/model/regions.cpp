#include "kernels/model/regions.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/model/ground.hpp"
#include "kernels/model/limits.hpp"

namespace prm {
namespace {

/// Every pair of nodes is held against each box, so one more is merged with its nearest.
constexpr std::size_t kMostBoxes = 16;

CellBox around_both(CellBox box, const CellBox& other) {
  box.include(other.low);
  box.include(other.high);
  return box;
}

/// Keeps the boxes few and apart.
void add(CellBox box, std::vector<CellBox>& boxes) {
  const auto absorb = [&](const CellBox& other) {
    if (!overlap(box, other)) return false;
    box = around_both(box, other);
    return true;
  };
  while (std::erase_if(boxes, absorb) > 0) {
  }
  if (boxes.size() < kMostBoxes) return boxes.push_back(box);
  const auto growth = [&](const CellBox& other) {
    return extent_of(around_both(box, other)).cells() - extent_of(other).cells();
  };
  add(around_both(box, std::ranges::min(boxes, {}, growth)), boxes);
}

/// Calls `visit` with all the cells of each column of the box whose ground differs.
template <class Visit>
void for_each_moved_column(const Map& before, const Map& after, const CellBox& box, Visit visit) {
  for (Cell at{0, box.low.y, 0}; at.y <= box.high.y; ++at.y) {
    for (at.x = box.low.x; at.x <= box.high.x; ++at.x) {
      const double was = ground_z(before, at);
      const double is = ground_z(after, at);
      if (was != is && !(std::isnan(was) && std::isnan(is)))
        visit(CellBox{at, {at.x, at.y, after.extent().nz - 1}});
    }
  }
}

}  // namespace

bool cover_much(std::span<const CellBox> boxes, Extent extent) {
  std::int64_t cells = 0;
  for (const CellBox& box : boxes) cells += extent_of(box).cells();
  return cells > extent.cells() / 4;
}

BitGrid obstacles_in(const CellBox& box, const Map& map, const RobotModel& robot) {
  Map part{crop(map.occupied, box), crop(map.unknown, box)};
  if (map.keep_out) part.keep_out = crop(*map.keep_out, box);
  return obstacles(part, robot);
}

Cell reach_of(const RobotModel& robot, Point resolution) {
  const auto cells = [](double radius_m, double side_m) {
    return static_cast<int>(std::min<double>(radius_m / side_m, limits::kCellsPerAxis)) + 2;
  };
  const double flat_m = robot.robot_radius_m;
  return {cells(flat_m, resolution.x), cells(flat_m, resolution.y),
          cells(robot.vertical_radius_m.value_or(flat_m), resolution.z)};
}

Differences::Differences(const Map& before, const Map& after, const RobotModel& robot,
                         std::span<const CellBox> touched) {
  const Cell reach = reach_of(robot, after.geometry.resolution());
  for (const CellBox& box : touched) {
    const BitGrid was = obstacles_in(box, before, robot);
    const BitGrid is = obstacles_in(box, after, robot);
    const auto note = [&](std::int64_t word, std::uint64_t bits, std::vector<CellBox>& boxes) {
      if (bits == 0) return;
      const Cell first = box.low + is.view().first_cell_of(word);
      const CellBox run{first + Cell{std::countr_zero(bits)},
                        first + Cell{63 - std::countl_zero(bits)}};
      add(grown(run, reach, after.extent()), boxes);
    };
    for (std::int64_t word = 0; word < is.view().word_count(); ++word) {
      note(word, is.words()[word] & ~was.words()[word], closing);
      note(word, was.words()[word] & ~is.words()[word], opening);
    }
    if (!robot.above_ground.is_bounded()) continue;
    for_each_moved_column(before, after, box, [&](const CellBox& column) {
      for (auto* boxes : {&closing, &opening}) add(grown(column, reach, after.extent()), *boxes);
    });
  }
  all = closing;
  for (const CellBox& box : opening) add(box, all);
}

}  // namespace prm
