#include "kernels/search/axis_steps.hpp"

#include <array>
#include <map>

#include "kernels/search/paths.hpp"

namespace prm {
namespace {

/// The first stands for none.
constexpr std::array<Cell, 7> kAxisSteps{
    {{}, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}};

struct Arrival {
  PackedCell cell;
  std::uint8_t step;
};

/// The step by which each cell of a box was first reached. A row takes memory once it is used.
class Trail {
 public:
  Trail(const CellBox& box, std::pmr::memory_resource& memory)
      : low_(box.low), extent_(extent_of(box)), rows_(extent_.rows(), &memory) {}

  bool covers(Cell cell) const { return extent_.contains(cell - low_); }
  std::uint8_t& step_to(Cell cell) {
    const Cell inside = cell - low_;
    auto& row = rows_[std::int64_t{inside.z} * extent_.ny + inside.y];
    if (row.empty()) row.resize(extent_.nx);
    return row[inside.x];
  }
  /// Its turns.
  Path between(Cell start, Cell goal) {
    Path path;
    std::uint8_t next = 0;
    for (Cell at = goal; at != start; at = at - kAxisSteps[next]) {
      if (step_to(at) != next) path.push_back(at);
      next = step_to(at);
    }
    path.push_back(start);
    std::ranges::reverse(path);
    return path;
  }

 private:
  Cell low_;
  Extent extent_;
  std::pmr::vector<std::pmr::vector<std::uint8_t>> rows_;
};

}  // namespace

// A way is as long as the straight steps plus twice the metres that it goes away from the goal. So
// this floods all that steps towards the goal reach, for ever more metres away (Hadlock, 1977).
Path find_axis_steps(BitGridView blocked, const PathMetric& metric, Cell start, Cell goal,
                     double bound_m, std::pmr::memory_resource& memory, const Monitor& monitor) {
  const double most_away_m = (bound_m - metric.by_axes(start, goal)) / 2;
  if (most_away_m <= 0) return {};
  const auto cells = [&](double side_m) { return rounded(std::min(most_away_m / side_m, 0x1p16)); };
  CellBox ends{start, start};
  ends.include(goal);
  const auto [x_m, y_m, z_m] = metric.cell_m;
  Trail trail(grown(ends, {cells(x_m), cells(y_m), cells(z_m)}, blocked.extent), memory);

  const auto for_new_neighbours = [&](Cell cell, bool towards_goal, const auto& visit) {
    monitor.check();
    const Cell left = goal - cell;
    for (std::uint8_t k = 1; k < std::uint8_t{kAxisSteps.size()}; ++k) {
      const Cell step = kAxisSteps[k];
      if ((step.x * left.x + step.y * left.y + step.z * left.z > 0) != towards_goal) continue;
      const Cell next = cell + step;
      if (trail.covers(next) && !blocked.test(next) && trail.step_to(next) == 0)
        visit(Arrival{PackedCell::of(next), k});
    }
  };
  std::pmr::vector<PackedCell> flooded(&memory);
  const auto enter = [&](Arrival arrival) {
    if (std::uint8_t& step = trail.step_to(arrival.cell); step == 0) {
      step = arrival.step;
      flooded.push_back(arrival.cell);
    }
  };

  std::pmr::map<double, std::pmr::vector<Arrival>> waiting(&memory);
  waiting[0].push_back({PackedCell::of(start), 1});
  for (; !waiting.empty(); waiting.erase(waiting.begin())) {
    const double away_m = waiting.begin()->first;
    flooded.clear();
    std::ranges::for_each(waiting.begin()->second, enter);
    for (std::size_t done = 0; done < flooded.size();)
      for_new_neighbours(flooded[done++], true, enter);
    if (trail.step_to(goal) != 0) return trail.between(start, goal);
    for (const Cell cell : flooded) {
      for_new_neighbours(cell, false, [&](Arrival arrival) {
        const double further_m = away_m + metric.by_axes(cell, arrival.cell);
        if (further_m < most_away_m) waiting[further_m].push_back(arrival);
      });
    }
  }
  return {};
}

}  // namespace prm
