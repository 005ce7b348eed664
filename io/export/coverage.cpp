#include <fmt/core.h>

#include <algorithm>
#include <queue>
#include <random>

#include "io/export/source.hpp"
#include "kernels/base/executor.hpp"
#include "kernels/collision/collision_checker.hpp"
#include "kernels/collision/plain_walk.hpp"
#include "kernels/corners/free_boxes.hpp"
#include "kernels/roadmap/connectivity.hpp"
#include "kernels/sampling/cell_sets.hpp"
#include "kernels/sampling/ranking.hpp"

namespace prm {
namespace {

constexpr int kPlaces = 300;
/// A trip joins the graph at the nearest node in sight, among so many.
constexpr std::size_t kNearest = 10;
constexpr double kEnoughJoined = 0.9;
/// Past these, the check would take longer than the export.
constexpr std::int64_t kMostCells = 1 << 26;
constexpr std::int32_t kMostNodes = 200'000;

/// -1 if there is none.
std::int32_t node_in_sight(const RoadmapData& roadmap, const BitGrid& solid, Cell place) {
  const Metric metric = Metric::of(roadmap.map.geometry.resolution());
  std::priority_queue<std::pair<float, std::int32_t>> nearest;
  for (std::int32_t node = 0; node < std::ssize(roadmap.nodes); ++node) {
    if (roadmap.is_disabled(node)) continue;
    const float away_m = metric(place, roadmap.nodes[node]);
    if (nearest.size() == kNearest && away_m >= nearest.top().first) continue;
    nearest.emplace(away_m, node);
    if (nearest.size() > kNearest) nearest.pop();
  }
  std::int32_t seen = -1;
  for (; !nearest.empty(); nearest.pop()) {
    const std::int32_t node = nearest.top().second;
    if (!plain_walk_collides(place, roadmap.nodes[node], [&](Cell at) { return solid.test(at); }))
      seen = node;
  }
  return seen;
}

/// Of the pairs of places that free space joins.
double joined_share(const ExportSource& source) {
  const RoadmapData& roadmap = source.roadmap();
  Components components(source.node_count());
  const bool is_whole = roadmap.component_count == 1;
  if (!is_whole)
    source.for_each_edge([&](std::int32_t a, std::int32_t b) { components.join(a, b); });

  ThreadPool alone(1);
  const BitGrid blocked = blocked_cells(roadmap.map, roadmap.robot, alone, source.monitor());
  CpuExecutor executor(alone, source.monitor());
  const auto free = rank_cells(executor, FreeCells{blocked.view()});
  if (free.view.size == 0) return 1;
  const BitGrid solid = obstacles(roadmap.map, roadmap.robot);
  const FreeBoxes regions(blocked.view(), source.monitor());
  std::mt19937_64 random;
  std::vector<Cell> places(kPlaces);
  for (Cell& place : places) place = free.view[random() % free.view.size];
  std::vector<std::int32_t> parts;
  double solvable = 0;
  double joined = 0;
  for (const Cell place : places) {
    source.monitor().check();
    const std::int32_t node = node_in_sight(roadmap, solid, place);
    const std::int32_t part = node < 0 ? -1 : is_whole ? 0 : components.of(node);
    for (std::size_t earlier = 0; earlier < parts.size(); ++earlier) {
      if (!regions.connected(place, places[earlier])) continue;
      ++solvable;
      if (part >= 0 && part == parts[earlier]) ++joined;
    }
    parts.push_back(part);
  }
  return solvable > 0 ? joined / solvable : 1;
}

}  // namespace

void warn_of_unjoined_space(const ExportSource& source) {
  const Extent extent = source.roadmap().map.extent();
  if (extent.cells() > kMostCells || source.node_count() > kMostNodes) return;
  const double share = joined_share(source);
  if (share >= kEnoughJoined) return;
  source.monitor().warn(fmt::format(
      "the graph joins only about {:.0f}% of the pairs of places that have a route; build with {}",
      100 * share,
      source.roadmap().rules.connect.kind == Connect::Kind::kLanes ? "a lower --min-spacing"
      : extent.nz == 1                                             ? "--preset lanes"
                       : "more --nodes or --preset shortest, or on a 2D map --preset lanes"));
}

}  // namespace prm
