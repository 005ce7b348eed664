#include "kernels/lanes/docks.hpp"

#include <algorithm>

namespace prm::lanes {
namespace {

/// The outer radius of kBesideBerth, as a multiple of the berth's. A lane that goes round further
/// out needs fewer corners.
constexpr double kBeside = 1.15;
/// A lane that is already in a berth may move nearer to the dock, down to this share of its
/// distance.
constexpr double kNearer = 0.9;

}  // namespace

Docks::Docks(const Floor& floor, std::span<const LaneStop> stops) : floor_(floor) {
  for (const auto& [cell, facing] : stops) {
    if (floor.depth_m(floor.spot(cell)) < floor.robot_width_m())
      docks_.push_back({floor.spot(cell), facing});
  }
  std::ranges::stable_sort(docks_, {}, &Dock::spot);
  const auto repeated = std::ranges::unique(docks_, {}, &Dock::spot);
  docks_.erase(repeated.begin(), repeated.end());
}

const Dock* Docks::at(Spot spot) const {
  const auto found = std::ranges::lower_bound(docks_, spot, {}, &Dock::spot);
  return found != docks_.end() && found->spot == spot ? &*found : nullptr;
}

std::vector<Spot> Docks::passed_by(Edge edge) const {
  const double width_m = floor_.robot_width_m();
  const auto y_of = [&](const Dock& dock) { return floor_.place(dock.spot).y; };
  const double low = floor_.place(std::min(edge.first, edge.second)).y - width_m;
  const double high = floor_.place(std::max(edge.first, edge.second)).y + width_m;
  std::vector<Spot> passed;
  for (auto dock = std::ranges::lower_bound(docks_, low, {}, y_of);
       dock != docks_.end() && y_of(*dock) < high; ++dock) {
    const Spot at = dock->spot;
    if (at != edge.first && at != edge.second && floor_.gap_m(at, edge) < width_m)
      passed.push_back(at);
  }
  return passed;
}

bool Docks::allow(std::span<const Edge> old_edges, std::span<const Edge> new_edges) const {
  for (const Edge& edge : new_edges) {
    for (const Spot dock : passed_by(edge)) {
      const auto was_as_near = [&](Edge old) {
        const double gap_m = floor_.gap_m(dock, old);
        return dock != old.first && dock != old.second && gap_m < floor_.robot_width_m() &&
               kNearer * gap_m <= floor_.gap_m(dock, edge);
      };
      if (std::ranges::none_of(old_edges, was_as_near)) return false;
    }
  }
  return true;
}

std::vector<Docks::Zone> Docks::zones() const {
  std::vector zones(floor_.size(), kClear);
  const double berth_m = floor_.berth_m();
  const Vec reach{kBeside * berth_m, kBeside * berth_m};
  for (const Dock& dock : docks_) {
    floor_.monitor().check();
    const Cell low = floor_.cell(floor_.nearest(floor_.place(dock.spot) - reach));
    const Cell high = floor_.cell(floor_.nearest(floor_.place(dock.spot) + reach));
    for (std::int32_t y = low.y; y <= high.y; ++y) {
      for (Spot at = floor_.spot({low.x, y}); at <= floor_.spot({high.x, y}); ++at) {
        const double away_m = floor_.length_m(dock.spot, at);
        if (away_m < reach.x)
          zones[at] = std::min(zones[at], away_m < berth_m ? kBerth : kBesideBerth);
      }
    }
  }
  return zones;
}

}  // namespace prm::lanes
