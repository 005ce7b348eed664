#include "app/pipeline/roadmap.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/pipeline/explain.hpp"
#include "app/pipeline/planners.hpp"
#include "app/pipeline/resources.hpp"
#include "app/pipeline/vehicles.hpp"
#include "io/roadmap/roadmap_writer.hpp"
#include "io/roadmap/rules.hpp"
#include "kernels/backend/gpu_arrays.hpp"
#include "kernels/base/sizes.hpp"
#include "kernels/cpu/pose_rows.hpp"
#include "kernels/fleet/fleet.hpp"
#include "kernels/mission/takeoff.hpp"
#include "kernels/model/fleet_member.hpp"
#include "kernels/model/limits.hpp"
#include "kernels/roadmap/collision_bits.hpp"
#include "kernels/vehicle/path_check.hpp"

namespace prm {
namespace {

constexpr double kCudaStartSeconds = 0.4;
/// So many searches on the CPU need enough of the graph's edges for a running GPU to find them all.
constexpr double kSearchesForAllEdges = 4;

RouteStyle with_built_clearance(RouteStyle style, const RoadmapRules& rules) {
  if (!style.clearance_m && rules.clearance_m > 0) style.clearance_m = rules.clearance_m;
  return style;
}

std::vector<Route> whole_routes(const Routes& routes) {
  std::vector<Route> whole(routes.size());
  for (std::int64_t i = 0; i < routes.size(); ++i) whole[i] = routes[i];
  return whole;
}

/// Returns what `search` does, but tells the way out of a lack of memory.
template <class Search>
auto within_memory(const Context& context, const Search& search) {
  try {
    return search();
  } catch (const OverBudget& excess) {
    refuse(excess, memory_budget(context.settings(), *context.cpu()));
  }
}

Point lifted(Point end, const RoadmapData& roadmap, const Planner& planner) {
  const auto is_usable = [&](Point point) { return planner.place(point, 0).has_value(); };
  return is_usable(end) ? end : lifted_end(end, roadmap.map, roadmap.robot, is_usable);
}

Query lifted(const Query& query, const RoadmapData& roadmap, const Planner& planner) {
  return {lifted(query.start, roadmap, planner), lifted(query.goal, roadmap, planner)};
}

/// Points or queries as a flight has them: an end on the ground is replaced by the top of its
/// climb. `ends` then refers to the result, which is empty where routes are no flights.
template <class End>
std::vector<End> lift(std::span<const End>& ends, const Roadmap& roadmap, const Monitor& monitor) {
  if (!has_flights(roadmap->map, roadmap->robot)) return {};
  const Planner& planner = roadmap.planner(monitor);
  std::vector<End> in_air(ends.size());
  CpuExecutor(roadmap.context().threads(), monitor).for_each(std::ssize(ends), [&](std::int64_t i) {
    in_air[i] = lifted(ends[i], roadmap.data(), planner);
  });
  ends = in_air;
  return in_air;
}

}  // namespace

Roadmap::Roadmap(Context context, Parts parts)
    : context_(std::move(context)),
      data_(std::move(parts.data)),
      collisions_(std::move(parts.collisions)) {
  const auto nodes = std::ssize(data_->nodes);
  const double bytes = live_bytes(data_->map.extent(), nodes, std::ssize(data_->graph.indices)) +
                       static_cast<double>(collisions_ ? CollisionBits::bytes_for(nodes) : 0);
  planners_ = std::make_shared<Planners>(context_, data_, std::move(parts.world),
                                         std::move(parts.vehicle), bytes);
}

Roadmap Roadmap::planning_on(std::optional<On> on) const {
  Roadmap roadmap = *this;
  if (on) roadmap.on_ = on;
  return roadmap;
}

Roadmap Roadmap::load_to_plan(const Context& context, const RoadmapReader& file,
                              std::optional<On> on, const Monitor& monitor) {
  const bool needs_edges = file.summary().robot.vehicle ||
                           on.value_or(rules_of(file.summary().settings).on) == On::kRoadmap;
  return load(context, file, needs_edges ? KeepMatrices::kYes : KeepMatrices::kNo, monitor)
      .planning_on(on);
}

Roadmap Roadmap::load(const Context& context, const RoadmapReader& file, KeepMatrices keep,
                      const Monitor& monitor) {
  require_room_to_plan(file.summary(), memory_budget(context.settings(), *context.cpu()));
  auto data = std::make_shared<RoadmapData>(file.read(monitor));
  std::shared_ptr<CollisionBits> collisions;
  if (data->contents.matrices && keep == KeepMatrices::kYes) {
    collisions = make_collision_bits(context, std::ssize(data->nodes));
    const auto store = [&](const RowBlock& block) { collisions->store(block, context.threads()); };
    file.stream({.collisions = true}, store, monitor);
  }
  return {context, {std::move(data), std::move(collisions)}};
}

const CollisionBits& Roadmap::kept_collisions() const {
  if (collisions_) return *collisions_;
  throw Error(Failure::kUsage, "the roadmap has no matrices; build it with store set to both");
}

void Roadmap::fill(RowBlock block) const {
  const CollisionBits& collisions = kept_collisions();
  const bool is_for_gpu = is_on_gpu(block.distances) || is_on_gpu(block.collisions);
  if (data_->robot.vehicle && block.steps != nullptr)
    throw Error(Failure::kUsage, "a vehicle's edges are curves, and have no steps");
  if (data_->robot.vehicle && block.distances != nullptr) {
    const VehicleSpace& space = *planners_->vehicle({});
    const std::vector<Pose> poses = poses_of_nodes(*data_, space);
    if (is_for_gpu) {
      measure_poses_on_gpu(block, space.paths_between(poses));
    } else {
      measure_poses(block, space.paths_between(poses), CpuExecutor(context_.threads()));
    }
    block.distances = nullptr;
  }
  if (is_for_gpu) return fill_on_gpu(block, collisions, *data_);
  collisions.fill(block, *data_, context_.threads());
}

void Roadmap::stream(Matrices matrices, const RowConsumer& consumer, const Monitor& monitor) const {
  const BlockLayout layout =
      BlockLayout::fitting(std::ssize(data_->nodes), matrices.distances, matrices.steps, 16 << 20);
  std::vector<std::byte> memory(layout.block_bytes());
  for (std::int32_t number = 0; number < layout.block_count(); ++number) {
    monitor.check();
    const RowBlock block = layout.block(number, memory.data());
    fill(block);
    consumer(block);
  }
}

void Roadmap::save(const std::filesystem::path& file, const Monitor& monitor) const {
  RoadmapWriter writer(file, monitor, context_.settings().memory_limit);
  writer.begin(*data_);
  if (data_->contents.matrices) {
    stream(
        {true, true, data_->contents.steps}, [&](const RowBlock& block) { writer.rows(block); },
        monitor);
  }
  writer.finish(*data_);
}

CollisionWorld& Roadmap::world(const Monitor& monitor) const {
  return *planners_->world(monitor);
}

const Robot& Roadmap::robot(const Monitor& monitor) const {
  if (data_->robot.vehicle) return *planners_->vehicle(monitor);
  return *planners_->robot(monitor);
}

PathCheck Roadmap::check_path(std::span<const Point> places, const Monitor& monitor) const {
  return data_->robot.vehicle ? check_poses(places, *planners_->vehicle(monitor), monitor)
                              : shaper(monitor).space().check(places, monitor);
}

const Planner& Roadmap::planner(const Monitor& monitor) const {
  return *within_memory(context_,
                        [&] { return &planners_->planner(plans_on(), collisions_, monitor); });
}

const RouteShaper& Roadmap::shaper(const Monitor& monitor) const {
  return planners_->shaper(monitor);
}

void Roadmap::prepare(const Monitor& monitor) const {
  const GraphSearch& search = planner(monitor).router().search();
  within_memory(context_, [&] { search.index().prepare(context_.threads(), monitor); });
}

void Roadmap::run(Workload work, const Monitor& monitor, const Search& search) const {
  const Planner& ready = planner(monitor);
  // A vehicle's time goes into its ends and into improving its route, which run on the host.
  if (data_->robot.vehicle) return within_memory(context_, [&] { search(ready, nullptr); });
  const GraphSearch& core = ready.router().search();
  const bool insists = context_.settings().backend == BackendChoice::kCuda;
  const auto on = [&](const std::shared_ptr<Backend>& backend) {
    const bool is_gpu = backend != context_.cpu();
    if (insists && !core.router_on(backend, monitor) && planners_->should_warn()) {
      monitor.warn(fmt::format(
          "the table of this {} {} {} does not fit on the GPU, so the CPU plans the routes",
          plans_on() == On::kMap ? "map's" : "roadmap's", core.graph().size(),
          plans_on() == On::kMap ? "corners" : "nodes"));
    }
    search(ready, is_gpu ? backend : nullptr);
  };
  const double start_s = context_.has_started() ? 0 : kCudaStartSeconds;
  const auto find_edges = [&](const std::shared_ptr<Backend>& backend) {
    if (backend != context_.cpu()) core.graph().find_edges_on(backend, context_.threads(), monitor);
  };
  within_memory(context_, [&] {
    if (insists || ready.router().seconds_saved_by_gpu(work) > start_s)
      return context_.run(on, monitor);
    if (context_.has_idle_gpu() && work.routes + work.sources >= kSearchesForAllEdges)
      context_.run(find_edges, monitor);
    on(context_.cpu());
  });
}

Route Roadmap::plan(const Query& query, double snap_m, const Monitor& monitor) const {
  const Planner& ready = planner(monitor);
  const Query in_air = has_flights(data_->map, data_->robot) ? lifted(query, *data_, ready) : query;
  return within_memory(context_, [&] { return ready.plan(in_air, snap_m, monitor); });
}

Routes Roadmap::plan_all(std::span<const Query> queries, double snap_m, const Monitor& monitor,
                         std::int64_t more) const {
  const auto in_air = lift(queries, *this, monitor);
  Routes routes;
  run({static_cast<double>(std::ssize(queries) + more)}, monitor,
      [&](const Planner& ready, const Planner::Gpu& gpu) {
        routes = ready.plan_all(queries, snap_m, monitor, gpu);
      });
  return routes;
}

void Roadmap::measure(std::span<const Point> points, std::span<const Point> targets, double snap_m,
                      const LengthSink& sink, const Monitor& monitor) const {
  if (std::max(std::ssize(points), std::ssize(targets)) > limits::kMatrixPoints) {
    throw Error(Failure::kLimit,
                fmt::format("{} by {} points are past the limit of {} each; split them",
                            points.size(), targets.size(), limits::kMatrixPoints));
  }
  const auto points_in_air = lift(points, *this, monitor);
  const auto targets_in_air = lift(targets, *this, monitor);
  // The CPU goes on from the row where a GPU failed.
  std::int64_t done = 0;
  const auto count = [&](std::int64_t /*first*/, std::span<float> rows) {
    sink.take(std::exchange(done, done + std::ssize(rows) / std::ssize(targets)), rows);
  };
  run({0, static_cast<double>(points.size()), static_cast<double>(targets.size())}, monitor,
      [&](const Planner& ready, const Planner::Gpu& gpu) {
        ready.measure(points.subspan(done), targets, snap_m, {count, sink.on_gpu}, monitor, gpu);
      });
}

void Roadmap::measure(std::span<const Point> points, std::span<const Point> targets, double snap_m,
                      float* lengths_m, const Monitor& monitor) const {
  const bool is_for_gpu = is_on_gpu(lengths_m);
  const auto copy = [&](std::int64_t first, std::span<float> rows) {
    float* place = lengths_m + first * targets.size();
    if (rows.data() == place) return;
    if (is_for_gpu) return copy_with_gpu(place, rows.data(), rows.size_bytes());
    CpuExecutor(context_.threads()).for_each(std::ssize(rows), [=](std::int64_t i) {
      place[i] = rows[i];
    });
  };
  measure(points, targets, snap_m, {copy, is_for_gpu ? lengths_m : nullptr}, monitor);
}

Tour Roadmap::tour(std::span<const Point> points, TourRule rule, double snap_m,
                   const Monitor& monitor, const RouteStyle& style) const {
  const auto in_air = lift(points, *this, monitor);
  const auto shape_legs = [&](Routes legs) {
    if (!style.is_smooth() || data_->robot.vehicle) return shaped(std::move(legs), style, monitor);
    std::vector<Route> whole = whole_routes(legs);
    shape(whole, style, monitor);
    shaper(monitor).round_joints(whole, style, monitor);
    return Routes(std::move(whole));
  };
  Tour result;
  const auto stops = static_cast<double>(points.size());
  run({stops, stops, stops}, monitor, [&](const Planner& ready, const Planner::Gpu& gpu) {
    result = plan_tour(ready, points, rule, snap_m, monitor, gpu, shape_legs);
  });
  warn_of_unknown_space(*this, points, result.order, snap_m, monitor);
  return result;
}

std::vector<Route> Roadmap::fleet(std::span<const Query> tasks, std::optional<double> speed_m_s,
                                  double snap_m, const Monitor& monitor) const {
  require_round_robots(data_->robot);
  const Roadmap on_edges = planning_on(On::kRoadmap);
  const auto in_air = lift(tasks, on_edges, monitor);
  const GraphBudget room{
      memory_budget(context_.settings(), *context_.cpu()).bytes,
      live_bytes(data_->map.extent(), std::ssize(data_->nodes), std::ssize(data_->graph.indices))};
  const Planner& ready = on_edges.planner(monitor);
  const FleetSite site{
      {data_, collisions_}, planners_->roadmap_router(collisions_, monitor).joiner(), ready, room};
  return within_memory(context_, [&] {
    return plan_fleet(site, tasks, speed_m_s.value_or(kDefaultFleetSpeed), snap_m, monitor);
  });
}

WaypointRoutes Roadmap::route_waypoints(const std::vector<std::int32_t>& nodes, TourRule rule,
                                        const GraphBudget& budget, const Monitor& monitor) const {
  WaypointRoutes result;
  if (nodes.empty()) return result;
  const double pairs = static_cast<double>(nodes.size() * (nodes.size() - 1)) / 2;
  const StageTimer timer(monitor.profile, "routes", pairs, "routes");
  run({pairs}, monitor, [&](const Planner& ready, const Planner::Gpu& gpu) {
    result = plan_waypoint_routes(ready, nodes, rule, monitor, budget, gpu, [&](Routes routes) {
      return shaped(std::move(routes), {}, monitor);
    });
  });
  return result;
}

void Roadmap::shape(std::span<Route> routes, const RouteStyle& style,
                    const Monitor& monitor) const {
  style.validate();
  const bool on_roadmap =
      std::ranges::any_of(routes, [](const Route& r) { return r.cost.has_value(); });
  if (on_roadmap && style.clearance_m > 0) {
    throw Error(
        Failure::kUsage,
        "--clearance would take the route off the roadmap's edges; leave it out, or give --on map");
  }
  const RouteStyle whole = on_roadmap ? style : with_built_clearance(style, data_->rules);
  if (whole.is_plain()) return;
  double points = 0;
  for (const Route& route : routes) points += expected_points(route, whole, data_->map);
  require_room_for_routes(points, data_->map, memory_budget(context_.settings(), *context_.cpu()));
  if (!data_->robot.vehicle)
    return within_memory(context_, [&] { shaper(monitor).shape(routes, whole, monitor); });
  const VehicleSpace& space = *planners_->vehicle(monitor);
  context_.threads().for_each(std::ssize(routes), [&](std::int64_t i, int /*worker*/) {
    if (routes[i].drive) shape_drive(routes[i], space, whole, {monitor.cancel});
  });
}

Routes Roadmap::shaped(Routes routes, const RouteStyle& style, const Monitor& monitor) const {
  style.validate();
  if (with_built_clearance(style, data_->rules).is_plain()) return routes;
  std::vector<Route> whole = whole_routes(routes);
  shape(whole, style, monitor);
  return Routes(std::move(whole));
}

std::shared_ptr<CollisionBits> make_collision_bits(const Context& context, std::int32_t nodes) {
  const double room = memory_budget(context.settings(), *context.cpu()).bytes;
  if (const auto bytes = static_cast<double>(CollisionBits::bytes_for(nodes)); bytes > room) {
    throw Error(Failure::kLimit,
                fmt::format("keeping N of {} nodes takes {}, and there is room for {}; use fewer "
                            "nodes, or set connect to knn:16",
                            nodes, format_bytes(bytes), format_bytes(room)));
  }
  return std::make_shared<CollisionBits>(nodes);
}

}  // namespace prm
