#include "kernels/lanes/skeleton.hpp"

#include <algorithm>
#include <queue>
#include <ranges>

namespace prm::lanes {
namespace {

// In spacings.
/// A pillar stands where the robot could move so far in any direction.
constexpr double kPillarDepth = 1;
/// A row of them along an uneven wall goes on with less, since each gap would bend the lane.
constexpr double kRowDepth = 0.7;
constexpr double kRowUnevenness = 0.15;
/// A dead end gets a lane where it goes on for so far beyond the room around all others.
constexpr double kDeadEnd = 0.6;

/// Takes the middle out of each open square of the grid. Midway between these pillars is the grid
/// itself, and between them and a wall is a lane along that wall.
void raise_pillars(const Floor& floor, const OpenGrid& grid, const SpotSet& anchored,
                   SpotSet& inside) {
  const auto depth_of = [&](Cell cell) {
    if (!floor.extent().contains(cell)) return 0.0;
    const Spot at = floor.spot(cell);
    // With free cells all around it, a pillar cuts no way off.
    const bool may_stand =
        inside[at] != 0 && anchored[at] == 0 && floor.depth_m(at) >= 2 * floor.cell_m();
    return may_stand ? floor.depth_m(at) / grid.spacing_m : 0;
  };
  const Cell pitch = grid.pitch;
  std::vector<Cell> open;
  for (std::int32_t y = pitch.y / 2; y < floor.extent().ny; y += pitch.y) {
    for (std::int32_t x = pitch.x / 2; x < floor.extent().nx; x += pitch.x) {
      if (depth_of({x, y}) >= kPillarDepth) open.push_back({x, y});
    }
  }
  while (!open.empty()) {
    const Cell pillar = open.back();
    open.pop_back();
    const double depth = depth_of(pillar);
    inside[floor.spot(pillar)] = 0;
    for (const Cell way :
         {Cell{pitch.x, 0}, Cell{-pitch.x, 0}, Cell{0, pitch.y}, Cell{0, -pitch.y}}) {
      const double next = depth_of(pillar + way);
      if (next >= kRowDepth && std::abs(next - depth) <= kRowUnevenness)
        open.push_back(pillar + way);
    }
  }
}

/// Whether taking the spot out neither splits the set nor opens or closes a loop (Yokoi's number).
bool is_simple(const SpotSet& set, Spot at, const std::array<Spot, 8>& steps) {
  const auto has = [&](int k) { return set[at + steps[k % 8]]; };
  int arms = 0;
  for (int k = 0; k < 8; k += 2) arms += has(k) - has(k) * has(k + 1) * has(k + 2);
  return arms == 1;
}

/// Wears the set away in that order, which leaves the ridges.
SpotSet thinned(const Floor& floor, SpotSet set, std::span<const Spot> order,
                const SpotSet& anchored) {
  const std::array steps = floor.steps();
  SpotSet is_due(floor.size());
  std::vector<Spot> open;
  for (const Spot next : order) {
    floor.monitor().check();
    is_due[next] = 1 - anchored[next];
    for (open.push_back(next); !open.empty();) {
      const Spot at = open.back();
      open.pop_back();
      if (is_due[at] == 0 || !is_simple(set, at, steps)) continue;
      set[at] = is_due[at] = 0;
      for (const Spot step : steps) {
        if (is_due[at + step] != 0) open.push_back(at + step);
      }
    }
  }
  return set;
}

/// The cells that lanes serve: those that lie, by a free way, within some lane cell's reach.
class Served {
 public:
  Served(const Floor& floor, const SpotSet& inside)
      : floor_(floor), inside_(inside), reach_left_m_(floor.size()) {}

  void add(Spot at, float reach_m) {
    if (reach_m <= reach_left_m_[at]) return;
    reach_left_m_[at] = reach_m;
    open_.emplace(reach_m, at);
  }

  bool has(Spot spot) {
    if (!open_.empty()) spread();
    return reach_left_m_[spot] > 0;
  }

 private:
  void spread() {
    const std::array steps = floor_.steps();
    const Spot first = floor_.spot({});
    std::array<float, 8> steps_m{};
    for (int k = 0; k < 8; ++k) steps_m[k] = floor_.length_m(first, first + steps[k]);
    while (!open_.empty()) {
      floor_.monitor().check();
      const auto [left_m, at] = open_.top();
      open_.pop();
      for (int k = 0; k < 8 && left_m == reach_left_m_[at]; ++k) {
        const bool slips_by = k % 2 == 1 && inside_[at + steps[k - 1]] == 0;
        if (inside_[at + steps[k]] != 0 && !slips_by) add(at + steps[k], left_m - steps_m[k]);
      }
    }
  }

  const Floor& floor_;
  const SpotSet& inside_;
  std::vector<float> reach_left_m_;
  std::priority_queue<std::pair<float, Spot>> open_;
};

}  // namespace

OpenGrid::OpenGrid(const Floor& floor, double pitch_m) : spacing_m(pitch_m) {
  const auto even = [&](double cell_m) {
    return 2 * static_cast<std::int32_t>(std::clamp(std::round(pitch_m / cell_m / 2), 1.0, 1e6));
  };
  pitch = {even(floor.resolution().x), even(floor.resolution().y)};
}

bool OpenGrid::is_hub(Cell cell) const {
  return ((cell.x + pitch.x / 2) / pitch.x + (cell.y + pitch.y / 2) / pitch.y) % 2 == 0;
}

SpotSet find_skeleton(const Floor& floor, SpotSet inside, std::span<const Spot> anchors,
                      const OpenGrid& grid) {
  SpotSet anchored(floor.size());
  for (const Spot anchor : anchors) anchored[anchor] = 1;
  raise_pillars(floor, grid, anchored, inside);
  const std::vector<float> depths_m = floor.depths_in(inside);
  std::vector<Spot> order;
  order.reserve(std::ranges::count(inside, 1));
  for (Spot at = 0; at < floor.size(); ++at) {
    if (inside[at] != 0) order.push_back(at);
  }
  std::ranges::stable_sort(order, {}, [&](Spot at) { return depths_m[at]; });

  // Thinning keeps only loops and the ways to anchors. So anchor the deepest cell that is not
  // served until all are, and thin again.
  anchored = thinned(floor, inside, order, anchored);
  Served served(floor, inside);
  const auto serve_from = [&](Spot at) {
    served.add(at, depths_m[at] + kDeadEnd * grid.spacing_m);
  };
  for (const Spot at : order) {
    if (anchored[at] != 0) serve_from(at);
  }
  for (const Spot at : std::views::reverse(order)) {
    if (served.has(at)) continue;
    anchored[at] = 1;
    serve_from(at);
  }
  return thinned(floor, inside, order, anchored);
}

}  // namespace prm::lanes
