#include "kernels/lanes/skeleton.hpp"

#include <algorithm>
#include <queue>
#include <ranges>

namespace prm::lanes {
namespace {

/// A dead end gets a lane if it reaches this many spacings beyond the depth around all other lanes.
constexpr double kDeadEnd = 0.6;
/// A ruled line counts as this many spacings deeper, and this pull fades over one spacing. The
/// middle of an aisle then leads onto a line that runs a little beside it, and does not become a
/// second lane.
constexpr float kPullOfLines = 3;
/// Below this depth, in spacings, the pull fades too, so that it draws no lane to a wall.
constexpr double kFullPull = 0.3;

/// Returns the cells of `inside` in the order in which thinning removes them: the berths first, and
/// then the shallowest.
std::vector<Spot> order_of_wear(const Floor& floor, const SpotSet& inside,
                                std::span<const Ruled> ruled, std::span<const Docks::Zone> zones,
                                double spacing_m) {
  const std::array steps = floor.steps();
  std::array<float, 8> fades{};
  for (int k = 0; k < 8; ++k)
    fades[k] = kPullOfLines * floor.length_m(floor.spot({}), floor.spot({}) + steps[k]) / spacing_m;
  std::vector<Spot> order;
  order.reserve(std::ranges::count(inside, 1));
  for (Spot at = 0; at < floor.size(); ++at) {
    if (inside[at] != 0) order.push_back(at);
  }
  std::vector<float> heights(floor.size());
  const auto take_pull = [&](Spot at) {
    floor.monitor().check();
    if (ruled[at] != Ruled::kNo) heights[at] = kPullOfLines;
    for (int k = 0; k < 8; ++k)
      heights[at] = std::max(heights[at], heights[at + steps[k]] - fades[k]);
  };
  std::ranges::for_each(order, take_pull);
  std::ranges::for_each(std::views::reverse(order), take_pull);
  for (const Spot at : order) {
    const double depth = floor.depth_m(at) / spacing_m;
    heights[at] = static_cast<float>(depth + heights[at] * std::min(depth / kFullPull, 1.0));
  }
  std::ranges::stable_sort(order, {}, [&](Spot at) { return std::pair(zones[at], heights[at]); });
  return order;
}

/// Whether taking the spot out neither splits the set nor opens or closes a loop (Yokoi's number).
bool is_simple(const SpotSet& set, Spot at, const std::array<Spot, 8>& steps) {
  const auto has = [&](int k) { return set[at + steps[k % 8]]; };
  int arms = 0;
  for (int k = 0; k < 8; k += 2) arms += has(k) - has(k) * has(k + 1) * has(k + 2);
  return arms == 1;
}

/// Removes the set's spots in that order, except for the anchored ones and those that its topology
/// needs. The ridges remain.
SpotSet thinned(const Floor& floor, SpotSet set, std::span<const Spot> order,
                const SpotSet& anchored) {
  const std::array steps = floor.steps();
  SpotSet is_due(floor.size());
  std::queue<Spot> open;
  const auto take_out = [&](Spot at) {
    set[at] = is_due[at] = 0;
    for (const Spot step : steps) {
      if (is_due[at + step] != 0) open.push(at + step);
    }
  };
  const auto spread = [&] {
    floor.monitor().check();
    for (; !open.empty(); open.pop()) {
      if (is_due[open.front()] != 0 && is_simple(set, open.front(), steps)) take_out(open.front());
    }
  };
  for (const Spot next : order) {
    is_due[next] = 1 - anchored[next];
    open.push(next);
    spread();
  }
  // Anchored lines may enclose a space that thinning cannot reach, so it starts anew in there.
  for (const Spot at : order) {
    const auto is_in = [&](Spot step) { return set[at + step] != 0; };
    if (is_due[at] == 0 || !std::ranges::all_of(steps, is_in)) continue;
    take_out(at);
    spread();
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

SpotSet find_skeleton(const Floor& floor, const SpotSet& inside, std::span<const Spot> anchors,
                      std::span<const Ruled> ruled, const Docks& docks, double spacing_m) {
  const std::vector<Docks::Zone> zones = docks.zones();
  const std::vector<Spot> order = order_of_wear(floor, inside, ruled, zones, spacing_m);
  SpotSet anchored(floor.size());
  for (const Spot at : order) anchored[at] = ruled[at] != Ruled::kNo ? 1 : 0;
  for (const Spot at : anchors) anchored[at] = 1;

  // Thinning keeps only loops and the ways to anchors. So anchor the deepest cell that is not
  // served until all are, and thin again.
  anchored = thinned(floor, inside, order, anchored);
  Served served(floor, inside);
  const auto serve_from = [&](Spot at) {
    served.add(at, floor.depth_m(at) + kDeadEnd * spacing_m);
  };
  for (const Spot at : order) {
    if (anchored[at] != 0) serve_from(at);
  }
  for (const Spot at : std::views::reverse(order)) {
    if (zones[at] != Docks::kClear || served.has(at)) continue;
    anchored[at] = 1;
    serve_from(at);
  }
  return thinned(floor, inside, order, anchored);
}

}  // namespace prm::lanes
