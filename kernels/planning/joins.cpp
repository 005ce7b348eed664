#include "kernels/planning/joins.hpp"

#include <queue>

#include "kernels/model/speed_zones.hpp"
#include "kernels/roadmap/neighbours.hpp"

namespace prm {

bool Joiner::joins_by_sight(const RoadmapEdges& roadmap) {
  return roadmap.connect().kind == Connect::Kind::kAll && !has_speed_zones(roadmap.data->map);
}

Joiner::Joiner(const RoadmapEdges& roadmap, std::shared_ptr<const Robot> robot, AnyWalk walk,
               CpuExecutor executor)
    : data_(roadmap.data),
      robot_(std::move(robot)),
      walk_(walk),
      connect_(roadmap.connect()),
      by_sight_(joins_by_sight(roadmap)) {
  const auto count = static_cast<std::int32_t>(data_->nodes.size());
  const Extent extent = data_->map.extent();
  for (std::int32_t node = 0; node < count; ++node)
    by_cell_.emplace_back(extent.index(data_->nodes[node]), node);
  std::ranges::sort(by_cell_);
  if (connect_.is_drawn()) return;
  tree_ = neighbours::build_tree(executor, data_->nodes.data(), count, extent,
                                 data_->map.geometry.resolution(), connect_);
}

Join Joiner::join(Point point, Role role) const {
  const Map& map = data_->map;
  const Cell cell = *map.locate(point);
  Join join{point, point, GridPoint::of(point, cell, map.geometry)};
  for (const auto& [index, node] : std::ranges::equal_range(
           by_cell_, map.extent().index(cell), {}, &decltype(by_cell_)::value_type::first)) {
    const Point at = data_->position(node);
    if (!data_->is_disabled(node) &&
        distance(at, point) <= kSamePlace * map.geometry.resolution().x)
      join.links.push_back({node, at});
  }
  join.is_node = !join.links.empty();
  join.by_sight = !join.is_node && by_sight_ && sees(join.on_grid, join.on_grid);
  if (join.is_node || join.by_sight) return join;

  if (!robot_->is_valid(point, point)) join.clear = map.geometry.centre(cell);
  connect_.is_drawn() ? link_to_edges(join, role) : link_to_nodes(join);
  return join;
}

Join Joiner::listed(Point point, Role role) const {
  Join end = join(point, role);
  if (!end.by_sight) return end;
  for (std::int32_t node = 0; node < std::ssize(data_->nodes); ++node) {
    const Point at = data_->position(node);
    if (!data_->is_disabled(node) &&
        sees(end.on_grid, GridPoint::of(at, data_->nodes[node], data_->map.geometry)))
      end.links.push_back({node, at});
  }
  return end;
}

bool Joiner::sees(const GridPoint& from, const GridPoint& to) const {
  return std::visit([&](const auto& walk) { return !collides(walk, from, to); }, walk_);
}

void Joiner::link_to_nodes(Join& join) const {
  const NodeTreeView& tree = tree_.view;
  const Cell cell = join.on_grid.cell;
  if (connect_.kind == Connect::Kind::kRadius) {
    join.reach = neighbours::reach_of_radius(connect_.radius_m, data_->map.geometry.resolution());
  } else if (connect_.kind == Connect::Kind::kNearest && connect_.neighbours < tree.size) {
    std::vector<Nearness> heap(connect_.neighbours);
    join.reach =
        neighbours::kth_nearest(tree, cell, neighbours::kNoEntry, connect_.neighbours, heap.data());
  }
  neighbours::for_each_partner(tree, {cell, tree.size, join.reach}, [&](std::int32_t node) {
    const Point at = data_->position(node);
    if (!data_->is_disabled(node) && robot_->is_valid(join.clear, at))
      join.links.push_back({node, at});
  });
  std::ranges::sort(join.links, {}, &Link::node);
}

void Joiner::link_to_edges(Join& join, Role role) const {
  struct Candidate {
    double away_m;
    std::int32_t from;
    Link link;

    bool operator<(const Candidate& other) const { return away_m > other.away_m; }
  };
  const Graph& graph = data_->graph;
  const auto node_itself = [&](std::int32_t node) {
    const Point at = data_->position(node);
    return Candidate{distance(join.clear, at), node, {node, at}};
  };
  std::vector<Candidate> all;
  all.reserve(graph.indices.size());
  for (std::int32_t from = 0; from < graph.node_count(); ++from) {
    const Vec a = as_vec(data_->position(from));
    for (std::int64_t entry = graph.indptr[from]; entry < graph.indptr[from + 1]; ++entry) {
      const std::int32_t to = graph.indices[entry];
      const Vec way = as_vec(data_->position(to)) - a;
      const double along = dot(as_vec(join.clear) - a, way);
      if (along <= 0 || along >= dot(way, way)) {
        all.push_back(node_itself(along <= 0 ? from : to));
        continue;
      }
      const double share = along / dot(way, way);
      const Vec foot = a + share * way;
      all.push_back({norm(foot - as_vec(join.clear)),
                     from,
                     {role == Role::kStart ? to : from, {foot.x, foot.y, foot.z}, entry, share}});
    }
  }

  // Edges may overlap or cross, so the end joins all that are as near as the first in sight.
  std::priority_queue<Candidate> nearest({}, std::move(all));
  const double same_m = kSamePlace * data_->map.geometry.resolution().x;
  for (double most_m = INFINITY; !nearest.empty() && nearest.top().away_m <= most_m;) {
    const auto [away_m, from, link] = nearest.top();
    nearest.pop();
    if (robot_->is_valid(join.clear, link.foot)) {
      join.links.push_back(link);
      most_m = std::min(most_m, away_m + same_m);
    } else if (link.entry >= 0) {
      nearest.push(node_itself(from));
      nearest.push(node_itself(graph.indices[link.entry]));
    }
  }
  std::ranges::sort(join.links, {},
                    [](const Link& link) { return std::pair(link.node, link.entry); });
}

bool Joiner::are_partners(const Join& start, const Join& goal) const {
  if (connect_.is_drawn() || start.is_node || goal.is_node) return false;
  const NodeTreeView& tree = tree_.view;
  return tree.metric.nearness(goal.on_grid.cell - start.on_grid.cell, tree.size) <=
             std::max(start.reach, goal.reach) &&
         (start.by_sight && goal.by_sight ? sees(start.on_grid, goal.on_grid)
                                          : robot_->is_valid(start.clear, goal.clear));
}

}  // namespace prm
