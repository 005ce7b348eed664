#include "kernels/planning/roadmap_router.hpp"

#include <limits>

#include "kernels/backend/collision_world.hpp"
#include "kernels/model/speed_zones.hpp"
#include "kernels/planning/map_router.hpp"

namespace prm {

using Role = Joiner::Role;

/// Turns joins and nodes into the legs of a route, each with its cost.
class RoadmapRouter::Legs {
 public:
  Legs(const RoadmapEdges& roadmap, std::shared_ptr<CollisionWorld> world,
       const std::shared_ptr<const Robot>& robot, ThreadPool& threads, const Monitor& monitor)
      : by_sight(Joiner::joins_by_sight(roadmap)),
        walk(by_sight ? world->walk(threads, monitor) : AnyWalk()),
        joiner(roadmap, robot, walk, CpuExecutor(threads, monitor)),
        data_(roadmap.data),
        world_(std::move(world)),
        robot_(robot) {}

  /// The cheaper of the route by these nodes, if there are any, and that without a node.
  Route route(const Join& start, const Join& goal, std::span<const std::int32_t> nodes) const {
    // A straight leg that costs its length has no rival, so it was not searched for.
    Route best = nodes.empty() || !by_sight ? direct(start, goal) : Route();
    if (!nodes.empty()) {
      Route route = begun(start, nodes.size());
      enter(route, cheapest(start, nodes.front(), Role::kStart));
      for (std::size_t i = 1; i < nodes.size(); ++i) {
        const std::int64_t entry =
            data_->graph.has_costs() ? data_->graph.find(nodes[i - 1], nodes[i]) : -1;
        follow(route, entry, 1, data_->position(nodes[i]));
      }
      leave(route, cheapest(goal, nodes.back(), Role::kGoal));
      finish(route, goal);
      route.nodes.assign(nodes.begin(), nodes.end());
      if (!best.cost || *route.cost < *best.cost) best = std::move(route);
    }
    if (std::ranges::count(best.speed_limits, 0.0F) == std::ssize(best.speed_limits))
      best.speed_limits = {};
    return best;
  }

  /// The cheapest route that passes no node: straight, or within one edge.
  Route direct(const Join& start, const Join& goal) const {
    Route best;
    if (start.point == goal.point ? !start.is_node : joiner.are_partners(start, goal)) {
      best = begun(start.point == goal.point ? Join{start.point, start.point} : start, 0);
      if (start.point != goal.point) finish(best, goal);
      return best;
    }
    for (const Link& on : start.links) {
      if (on.entry < 0) continue;
      for (const Link& off : goal.links) {
        if (off.entry != on.entry || off.share < on.share) continue;
        Route route = begun(start, 0);
        go_straight(route, on.foot);
        follow(route, on.entry, off.share - on.share, off.foot);
        finish(route, goal);
        if (!best.cost || *route.cost < *best.cost) best = std::move(route);
      }
    }
    return best;
  }

  /// Appends an edge to each node that a listed end joins.
  void list_edges(const Join& end, Role role, const WeightMetric& metric,
                  std::vector<Edge>& edges) const {
    for (std::size_t i = 0; i < end.links.size(); ++i) {
      const Edge edge{end.links[i].node,
                      end.is_node ? 0 : metric.of_cost(cost_of(end, end.links[i], role))};
      if (i == 0 || edge.to != edges.back().to) edges.push_back(edge);
      edges.back().weight = std::min(edges.back().weight, edge.weight);
    }
  }

  const bool by_sight;
  const AnyWalk walk;
  const Joiner joiner;

 private:
  struct Leg {
    float speed_limit = 0;
    float penalty = 0;
  };

  Leg straight_leg(Point from, Point to) const {
    return {has_speed_zones(data_->map) ? speed_limit_along(data_->map, from, to) : 0};
  }
  /// A part of an edge has its share of the penalty.
  Leg edge_leg(std::int64_t entry, double share) const {
    if (entry < 0) return {};
    return {data_->graph.speed_limit(entry),
            static_cast<float>(share * data_->graph.penalty(entry))};
  }

  double cost_of(const Join& end, const Link& link, Role role) const {
    const auto cost = [&](Point from, Point to, Leg leg) {
      return from == to ? leg.penalty
                        : edge_cost(robot_->length_m(from, to), leg.speed_limit, leg.penalty);
    };
    return cost(end.point, end.clear, straight_leg(end.point, end.clear)) +
           cost(end.clear, link.foot, straight_leg(end.clear, link.foot)) +
           cost(link.foot, data_->position(link.node),
                edge_leg(link.entry, role == Role::kStart ? 1 - link.share : link.share));
  }
  Link cheapest(const Join& end, std::int32_t node, Role role) const {
    const auto links = std::ranges::equal_range(end.links, node, {}, &Link::node);
    if (links.empty()) return {node, data_->position(node)};
    return std::ranges::min(links, {}, [&](const Link& link) { return cost_of(end, link, role); });
  }

  /// A point that only rounding sets apart from the last is left out.
  void add(Route& route, Point to, Leg leg) const {
    const double length_m = robot_->length_m(route.points.back(), to);
    const bool moves = length_m > Joiner::kSamePlace * data_->map.geometry.resolution().x;
    *route.cost += edge_cost(moves ? length_m : 0, leg.speed_limit, leg.penalty);
    if (!moves) return;
    route.length_m += length_m;
    route.points.push_back(to);
    if (!by_sight || data_->graph.has_costs()) route.speed_limits.push_back(leg.speed_limit);
  }
  void go_straight(Route& route, Point to) const {
    add(route, to, straight_leg(route.points.back(), to));
  }
  void follow(Route& route, std::int64_t entry, double share, Point to) const {
    add(route, to, edge_leg(entry, share));
  }

  Route begun(const Join& start, std::size_t nodes) const {
    Route route{.cost = 0};
    route.points.reserve(nodes + 2);
    route.points.push_back(start.point);
    go_straight(route, start.clear);
    return route;
  }
  void enter(Route& route, const Link& link) const {
    go_straight(route, link.foot);
    if (link.entry >= 0) follow(route, link.entry, 1 - link.share, data_->position(link.node));
  }
  void leave(Route& route, const Link& link) const {
    if (link.entry >= 0) follow(route, link.entry, link.share, link.foot);
  }
  /// The route ends at the very point asked for.
  void finish(Route& route, const Join& goal) const {
    go_straight(route, goal.clear);
    go_straight(route, goal.point);
    if (route.points.back() == goal.point) return;
    if (route.points.size() == 1) route.speed_limits.push_back(0);
    route.points.resize(std::max<std::size_t>(route.points.size(), 2));
    route.points.back() = goal.point;
  }

  std::shared_ptr<const RoadmapData> data_;
  std::shared_ptr<CollisionWorld> world_;  ///< It owns what the walk reads.
  std::shared_ptr<const Robot> robot_;
};

/// Owns the arrays of GraphEnds. Threads may set different ends at once.
class RoadmapRouter::EndList {
 public:
  EndList(std::int64_t count, const RoadmapRouter& router)
      : router_(router), cells_(count), offsets_(count), lists_(count), edges_of_(count) {}

  /// Until it is set, an end joins nothing.
  void set(std::int64_t i, const Join& join, Role role) {
    cells_[i] = join.on_grid.cell;
    offsets_[i] = join.on_grid.offset;
    if (join.by_sight) lists_[i].first = -1;
    router_.legs_->list_edges(join, role, router_.graph_.metric(), edges_of_[i]);
  }

  GraphEnds gathered() {
    for (std::size_t i = 0; i < lists_.size(); ++i) {
      if (edges_of_[i].empty()) continue;
      lists_[i] = {static_cast<std::int32_t>(edges_.size()),
                   static_cast<std::int32_t>(edges_of_[i].size())};
      edges_.insert(edges_.end(), edges_of_[i].begin(), edges_of_[i].end());
      edges_of_[i] = {};
    }
    if (std::ranges::all_of(offsets_, [](Vec offset) { return offset == Vec{}; })) offsets_ = {};
    return {cells_, offsets_, lists_, edges_};
  }

 private:
  const RoadmapRouter& router_;
  std::vector<Cell> cells_;
  std::vector<Vec> offsets_;
  std::vector<GraphEnds::List> lists_;
  std::vector<std::vector<Edge>> edges_of_;
  std::vector<Edge> edges_;
};

RoadmapRouter::RoadmapRouter(const RoadmapEdges& roadmap,
                             const std::shared_ptr<CollisionWorld>& world,
                             const std::shared_ptr<const Robot>& robot, OnMap on_map,
                             std::shared_ptr<SearchMemory> memory, ThreadPool& threads,
                             const Monitor& monitor)
    : memory_(std::move(memory)),
      threads_(threads),
      on_map_(std::move(on_map)),
      legs_(std::make_shared<Legs>(roadmap, world, robot, threads, monitor)),
      graph_(roadmap, legs_->walk, std::bind_front(&CollisionWorld::lent_scene, world), *memory_),
      degree_(graph_.estimated_degree(CpuExecutor(threads, monitor))),
      search_(graph_, degree_, threads) {}

const Joiner& RoadmapRouter::joiner() const {
  return legs_->joiner;
}

Way RoadmapRouter::way_between(const Join& start, const Join& goal, const Monitor& monitor) const {
  if (legs_->by_sight && legs_->joiner.are_partners(start, goal)) return {};
  std::vector<Edge> entries;
  std::vector<Edge> exits;
  legs_->list_edges(start, Role::kStart, graph_.metric(), entries);
  legs_->list_edges(goal, Role::kGoal, graph_.metric(), exits);
  return search_.find({start.on_grid, !start.by_sight, entries},
                      {goal.on_grid, !goal.by_sight, exits}, monitor);
}

Route RoadmapRouter::find(const Query& query, const Monitor& monitor) const {
  search_.index().expect_one();
  const Join start = legs_->joiner.join(query.start, Role::kStart);
  const Join goal = legs_->joiner.join(query.goal, Role::kGoal);
  return legs_->route(start, goal, way_between(start, goal, monitor));
}

Ways RoadmapRouter::ways_on_gpu(std::span<const PlacedQuery> queries, DeviceRouter& router,
                                const Monitor& monitor) const {
  // The listed edges of a block take a few megabytes.
  const auto at_once =
      static_cast<std::size_t>(0x1p17 / (legs_->by_sight ? 1 : 1 + degree_ / 2)) + 1;
  Ways ways(std::ssize(queries));
  for (std::size_t first = 0; first < queries.size(); first += at_once) {
    monitor.progress("routes", static_cast<double>(first) / queries.size());
    const auto block = queries.subspan(first, std::min(at_once, queries.size() - first));
    EndList ends(2 * std::ssize(block), *this);
    const auto join = [&](std::int64_t i) {
      if (block[i].status != RouteStatus::kOk) return;
      const Join start = legs_->joiner.join(block[i].start.point, Role::kStart);
      const Join goal = legs_->joiner.join(block[i].goal.point, Role::kGoal);
      if (legs_->by_sight && legs_->joiner.are_partners(start, goal)) return;
      ends.set(2 * i, start, Role::kStart);
      ends.set(2 * i + 1, goal, Role::kGoal);
    };
    CpuExecutor(threads_, monitor).for_each(std::ssize(block), join, 16);
    Ways found = router.find_ways(ends.gathered(), {monitor.cancel});
    std::copy_n(found.views.data(), block.size(), ways.views.data() + first);
    std::ranges::move(found.stores, std::back_inserter(ways.stores));
  }
  return ways;
}

FoundRoutes RoadmapRouter::find_all(std::span<const PlacedQuery> queries, const Gpu& gpu,
                                    const Monitor& monitor) const {
  std::shared_ptr<Ways> ways;
  if (const auto router = search_.router_on(gpu, monitor)) {
    ways = std::make_shared<Ways>(ways_on_gpu(queries, *router, monitor));
  } else {
    search_.index().expect(static_cast<double>(queries.size()), threads_, monitor);
    ways = std::make_shared<Ways>(std::ssize(queries));
    ways->fill(threads_, monitor, [&](std::int64_t i) -> std::optional<Way> {
      if (queries[i].status != RouteStatus::kOk) return Way();
      return way_between(legs_->joiner.join(queries[i].start.point, Role::kStart),
                         legs_->joiner.join(queries[i].goal.point, Role::kGoal), monitor);
    });
  }
  const auto trace = [legs = legs_, ways](std::int64_t i, const Query& ends) {
    return legs->route(legs->joiner.join(ends.start, Role::kStart),
                       legs->joiner.join(ends.goal, Role::kGoal), (*ways)[i]);
  };
  return {trace, legs_->by_sight};
}

RouteStatus RoadmapRouter::why_no_route(const Query& query, const Monitor& monitor) const {
  return on_map_(monitor).connects(query, monitor) ? RouteStatus::kNoRoadmapRoute
                                                   : RouteStatus::kDisconnected;
}

void RoadmapRouter::measure(Places sources, Places targets, const LengthSink& sink, const Gpu& gpu,
                            const Monitor& monitor) const {
  const auto join_all = [&](Places places, Role role, EndList& ends) {
    std::vector<Join> joins(places.size());
    const auto join = [&](std::int64_t i) {
      if (places[i]) ends.set(i, joins[i] = legs_->joiner.join(*places[i], role), role);
      // Only links along edges can make a direct route.
      std::erase_if(joins[i].links, [](const Link& link) { return link.entry < 0; });
      joins[i].links.shrink_to_fit();
    };
    CpuExecutor(threads_, monitor).for_each(std::ssize(places), join, 64);
    return joins;
  };
  EndList entries(std::ssize(sources), *this);
  EndList exits(std::ssize(targets), *this);
  const std::vector<Join> starts = join_all(sources, Role::kStart, entries);
  const std::vector<Join> goals = join_all(targets, Role::kGoal, exits);

  // Between two ends that join by sight, the search has weighed the straight leg too.
  const auto plain_ends = [](Places places, std::span<const Join> joins) {
    std::vector<LengthEnd> ends(places.size());
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (places[i]) ends[i] = {.place = *places[i], .is_plain = joins[i].by_sight};
    }
    return ends;
  };
  const auto settle = [&](std::int64_t s, std::int64_t t, Weight weight) {
    constexpr double kNoRoute = std::numeric_limits<double>::infinity();
    double cost = weight < kFar ? weight * graph_.metric().unit_m : kNoRoute;
    if (sources[s] && targets[t] && !(starts[s].by_sight && goals[t].by_sight))
      cost = std::min(cost, legs_->direct(starts[s], goals[t]).cost.value_or(kNoRoute));
    return sources[s] && sources[s] == targets[t] ? 0 : static_cast<float>(cost);
  };
  search_.measure({entries.gathered(), plain_ends(sources, starts)},
                  {exits.gathered(), plain_ends(targets, goals)}, {graph_.metric()}, settle, sink,
                  gpu, monitor);
}

double RoadmapRouter::seconds_saved_by_gpu(Workload work) const {
  // Where the CPU lists each end's edges, only a lookup in the table is left for the GPU.
  return search_.seconds_saved_by_gpu(work, legs_->by_sight ? 1e-5 : 0);
}

}  // namespace prm
