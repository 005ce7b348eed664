#include "kernels/vehicle/pose_graph.hpp"

#include <algorithm>

#include "kernels/vehicle/pose_sampler.hpp"

namespace prm {
namespace {

/// The number of nearest poses that each pose in a passage tries to link with.
constexpr std::size_t kNeighbours = 28;

}  // namespace

/// What a graph shares with its reverse.
struct PoseGraph::Parts {
  struct Link {
    std::int32_t other;
    double cost;
  };

  Parts(RoadmapEdges stored, const VehicleSpace& its_space, On on, const CpuExecutor& executor)
      : roadmap(std::move(stored)),
        space(its_space),
        nodes(roadmap.collisions ? static_cast<std::int32_t>(roadmap.data->nodes.size()) : 0),
        poses(space.field().view(), 2 * space.body().reach()) {
    for (const Point place : places_of_nodes(*roadmap.data)) poses.add(space.pose_of(place));
    if (on == On::kMap) {
      for (const Pose& pose : passage_poses(space, executor)) poses.add(pose);
    }
    link_passages(executor);
  }

  bool is_usable(std::int32_t vertex) const {
    return vertex >= std::ssize(roadmap.data->nodes) || !roadmap.data->is_disabled(vertex);
  }
  bool is_free_pair(std::int32_t from, std::int32_t to) const {
    return from != to && !roadmap.collisions->collides(from, to);
  }

  /// The cheapest edge from one node to another that N allows, forwards or in reverse.
  std::optional<PricedMotion> stored_edge(std::int32_t from, std::int32_t to) const {
    std::optional<PricedMotion> best;
    const auto offer = [&](const Motion& motion) {
      if (const double cost = space.cost(motion); !best || cost < best->cost) best = {motion, cost};
    };
    if (is_free_pair(from, to)) offer(space.forwards(poses[from], poses[to]));
    if (!space.vehicle().forward_only && is_free_pair(to, from))
      offer(space.forwards(poses[to], poses[from]).reversed());
    return best;
  }

  void link_passages(const CpuExecutor& executor) {
    std::vector<std::vector<std::int32_t>> near(poses.size());
    const auto find_near = [&](std::int64_t i) {
      const auto own = static_cast<std::int32_t>(nodes + i);
      if (!is_usable(own)) return;
      near[own] = poses.nearest(poses[own], kNeighbours, HUGE_VAL, [&](std::int32_t other) {
        return other != own && is_usable(other) &&
               (space.leads_to(poses[own], poses[other]) ||
                space.leads_to(poses[other], poses[own]));
      });
    };
    executor.for_each(poses.size() - nodes, find_near, 64);
    std::vector<std::vector<std::int32_t>> partners = near;
    for (std::int32_t own = nodes; own < poses.size(); ++own) {
      for (const std::int32_t other : near[own]) partners[other].push_back(own);
    }
    leaving.resize(poses.size());
    entering.resize(poses.size());
    const auto link = [&](std::int64_t from) {
      std::vector<std::int32_t>& others = partners[from];
      std::ranges::sort(others);
      others.erase(std::ranges::unique(others).begin(), others.end());
      for (const std::int32_t to : others) {
        if (const auto found = space.link(poses[static_cast<std::int32_t>(from)], poses[to]))
          leaving[from].push_back({to, found->cost});
      }
    };
    executor.for_each(poses.size(), link, 1024);
    for (std::int32_t from = 0; from < poses.size(); ++from) {
      for (const auto [to, cost] : leaving[from]) entering[to].push_back({from, cost});
    }
  }

  /// The unit of weight is chosen so that a route may cost as much as reversing across the map 128
  /// times.
  WeightMetric metric() const {
    const Map& map = roadmap.data->map;
    const Point cell_m = map.geometry.resolution();
    const double across_m =
        WeightMetric::diagonal_m(map.extent(), cell_m) + 8 * space.curve_radius() * space.cell_m();
    WeightMetric result =
        WeightMetric::of(map.extent(), cell_m, space.vehicle().reverse_cost * across_m / 0x1p23, 1);
    result.slack = 2 * result({}, Cell{1, 1});
    return result;
  }

  Vertices vertices(SearchMemory& memory) const {
    Vertices all(poses.size(), &memory);
    for (std::int32_t v = 0; v < poses.size(); ++v)
      all[v] = {.cell = space.cell_of(poses[v]),
                .reach = is_usable(v) ? Vertex::kAnyReach : std::uint8_t{0}};
    return all;
  }

  RoadmapEdges roadmap;
  const VehicleSpace& space;
  std::int32_t nodes;  ///< The vertices that N covers.
  PoseIndex poses;
  /// The edges that have a pose of a passage at one end or both, in ascending order.
  std::vector<std::vector<Link>> leaving;
  std::vector<std::vector<Link>> entering;
};

std::unique_ptr<const PoseGraph> PoseGraph::make(const RoadmapEdges& roadmap,
                                                 const VehicleSpace& space, On on,
                                                 SearchMemory& memory,
                                                 const CpuExecutor& executor) {
  return std::unique_ptr<const PoseGraph>(
      new PoseGraph(std::make_shared<Parts>(roadmap, space, on, executor), nullptr, memory));
}

PoseGraph::PoseGraph(const std::shared_ptr<const Parts>& parts, const PoseGraph* forward,
                     SearchMemory& memory)
    : SearchGraph(parts->metric(), parts->vertices(memory), {}, {}, memory),
      parts_(parts),
      forward_(forward),
      reversed_(forward != nullptr ? nullptr : new PoseGraph(parts, this, memory)) {}

const PoseIndex& PoseGraph::poses() const {
  return parts_->poses;
}

Weight PoseGraph::weight_of(double cost) const {
  return metric().of_cost(cost * parts_->space.cell_m());
}

Drive PoseGraph::drive_along(std::span<const std::int32_t> way) const {
  if (way.empty())
    throw Error(Failure::kLimit,
                "the route would cost more than 128 times the map's diagonal; plan it in parts");
  Drive drive{poses()[way.front()]};
  for (std::size_t k = 1; k < way.size(); ++k) {
    const bool is_stored = std::max(way[k - 1], way[k]) < parts_->nodes;
    const auto edge = is_stored ? parts_->stored_edge(way[k - 1], way[k])
                                : parts_->space.link(drive.end(), poses()[way[k]]);
    drive.steps.push_back({edge->motion, poses()[way[k]]});
  }
  return drive;
}

void PoseGraph::find_edges(std::int32_t vertex, std::vector<Edge>& edges) const {
  const bool is_reversed = forward_ != nullptr;
  for (std::int32_t other = 0; vertex < parts_->nodes && other < parts_->nodes; ++other) {
    const auto edge =
        is_reversed ? parts_->stored_edge(other, vertex) : parts_->stored_edge(vertex, other);
    if (edge) edges.push_back({other, weight_of(edge->cost)});
  }
  for (const auto [other, cost] : (is_reversed ? parts_->entering : parts_->leaving)[vertex])
    edges.push_back({other, weight_of(cost)});
}

std::vector<Point> places_of_nodes(const RoadmapData& roadmap) {
  std::vector<Point> places(roadmap.nodes.size());
  for (std::size_t node = 0; node < places.size(); ++node)
    places[node] = {roadmap.position(node).x, roadmap.position(node).y, roadmap.yaws_rad[node]};
  return places;
}

}  // namespace prm
