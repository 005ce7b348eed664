#include "app/pipeline/build.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/pipeline/delivery.hpp"
#include "app/pipeline/edges.hpp"
#include "app/pipeline/explain.hpp"
#include "app/pipeline/nodes.hpp"
#include "app/pipeline/vehicles.hpp"
#include "io/files/about_file.hpp"
#include "io/files/checksum.hpp"
#include "io/roadmap/packed_graph.hpp"
#include "kernels/backend/collision_world.hpp"
#include "kernels/base/bits.hpp"
#include "kernels/base/sizes.hpp"
#include "kernels/model/limits.hpp"
#include "kernels/model/speed_zones.hpp"
#include "kernels/roadmap/collision_bits.hpp"
#include "kernels/search/graph_search.hpp"

namespace prm {
namespace {

/// Where one attempt at a job runs.
struct Machine {
  const Context& context;
  std::shared_ptr<Backend> backend;
  MemoryBudget memory;
};

ResourceRequest request_of(const BuildJob& job, const Map& map) {
  return {map, job.settings, job.verify, job.disk_bytes, job.given_node_count()};
}

/// It stops counting once there are enough.
std::int64_t count_free_cells(const BitGrid& blocked, std::int64_t enough) {
  if (blocked.is_from_gpu()) return blocked.extent().cells() - blocked.count();
  const BitGridView grid = blocked.view();
  std::int64_t cells = 0;
  for (std::int64_t row = 0; row < grid.extent.rows() && cells < enough; ++row) {
    cells += grid.extent.nx;
    for (const std::uint64_t word :
         blocked.words().subspan(row * grid.words_per_row(), grid.words_per_row()))
      cells -= count_bits(word);
  }
  return cells;
}

std::string advice_without_free_cell(const Map& map, const RobotModel& robot) {
  if (map.keep_out) return "check with prm render that the zones of --keep-out are not inverted";
  return robot.unknown_is_free || map.unknown.count() == 0
             ? "check how its values are read with prm info, and --threshold or --free-value"
             : "unknown cells count as blocked unless you give --unknown free";
}

std::string advice_without_room(const Map& map, const RobotModel& robot) {
  if (robot.above_ground.is_bounded()) {
    return fmt::format("widen --above-ground{}, or make a map that reaches higher above its ground",
                       robot.altitude.is_bounded() ? " and --altitude" : "");
  }
  if (!robot.altitude.is_bounded()) {
    return fmt::format(
        "the robot's margin blocks them all, so lower --robot-radius{}{}",
        robot.continuous ? "" : ", or leave out --continuous=false",
        robot.open_border ? "" : ", or let it overhang the map's sides with --border open");
  }
  return fmt::format(
      "widen --altitude{}: it bounds the world's z, and the cells' centres lie from {:g} to {:g} m",
      robot.has_margin() ? " or lower --robot-radius" : "", map.geometry.centre({}).z,
      map.geometry.centre({0, 0, map.extent().nz - 1}).z);
}

/// A band of under two layers holds no whole cell in some columns, so routes would be missed.
void require_room_for_band(const BuildJob& job, const Map& map) {
  const Altitude band = job.settings.robot.above_ground;
  const double layer_m = map.geometry.resolution().z;
  if (band.is_bounded() && map.extent().nz == 1) {
    throw Error(Failure::kInput,
                fmt::format("{} is 2D and has no heights; leave --above-ground out", job.map_name));
  }
  if (band.max_m - band.min_m + Altitude::kRoundingM >= 2 * layer_m) return;
  throw Error(Failure::kInput,
              fmt::format("--above-ground must span two of the layers of {}, which is {:g} m; "
                          "widen it, or make a map with finer cells",
                          job.map_name, 2 * layer_m));
}

/// Refuses a job that cannot fit as soon as that is certain.
std::shared_ptr<CollisionWorld> make_world(const BuildJob& job, const Map& map,
                                           const Machine& machine, const Monitor& monitor) {
  const RobotModel& robot = job.settings.robot;
  require_room_for_band(job, map);
  // Without these the world is one grid, which is no larger than the map's own.
  if (robot.has_margin() || robot.continuous || robot.above_ground.is_bounded())
    require_room_for_nodes(request_of(job, map), 1, machine.memory);
  auto world = std::make_shared<CollisionWorld>(
      map, robot, machine.backend, machine.context.threads(), monitor, machine.memory.bytes / 2);
  const std::int64_t free_cells =
      count_free_cells(world->blocked(), std::max<std::int64_t>(job.settings.sampling.nodes, 1));
  if (free_cells == 0) {
    const bool is_full = obstacles(map, robot).count() == map.extent().cells();
    throw Error(Failure::kInput, fmt::format("{} has no free cell; {}", job.map_name,
                                             is_full ? advice_without_free_cell(map, robot)
                                                     : advice_without_room(map, robot)));
  }
  require_room_for_nodes(request_of(job, map), free_cells, machine.memory);
  return world;
}

/// The method. `data` comes with the map and the settings, and gains each stage's result.
Roadmap run_stages(const BuildJob& job, const std::shared_ptr<RoadmapData>& data,
                   const Machine& machine, Delivery& delivery, const Monitor& monitor) {
  ThreadPool& threads = machine.context.threads();
  const std::shared_ptr<CollisionWorld> world = make_world(job, data->map, machine, monitor);
  Scene& scene = world->scene(machine.backend, monitor);

  lift_home(data->map, job.settings.robot, *world, monitor);
  snap_waypoints(data->map, *world, job.settings.snap_m, monitor);
  Nodes nodes = choose_nodes(job, data->map, *world, scene, machine.memory, threads, monitor);
  data->nodes = std::move(nodes.cells);
  data->positions = std::move(nodes.positions);
  data->given = std::move(nodes.given);
  if (data->given) check_given_graph(*data, *world, threads, monitor);
  const auto count = static_cast<std::int32_t>(data->nodes.size());
  const Allotment allotment = allot_resources(request_of(job, data->map), count, machine.memory);

  const bool plans_on_rows =
      data->rules.on == On::kRoadmap && !data->contents.graph && !data->map.waypoints.empty();
  const bool keeps_rows = data->contents.matrices && (!delivery.has_sink() || plans_on_rows);
  const auto collisions = keeps_rows ? make_collision_bits(machine.context, count) : nullptr;
  const auto on_rows = [&](const RowBlock& block) {
    if (collisions) collisions->store(block, threads);
    delivery.rows(block);
  };
  delivery.begin();
  std::optional<Edges> edges;
  if (collisions && !delivery.has_sink())
    edges = connect_as_bits(*data, scene, machine.memory, *collisions, threads, monitor);
  if (!edges) {
    edges = connect_nodes(*data, std::move(nodes.lanes), *world, scene, allotment, on_rows, threads,
                          monitor);
  }
  data->graph = std::move(edges->graph);
  data->edge_count = edges->connectivity.edges;
  data->component_count = edges->connectivity.components;
  // The host gets its segment test from a GPU only if there are routes to plan, since that takes
  // longer than a small roadmap does.
  if (machine.backend == machine.context.cpu() || !data->map.waypoints.empty())
    world->keep_checker();
  world->leave_backend();

  Roadmap roadmap(machine.context, {data, collisions, world});
  GraphBudget room = allotment.routes;
  room.spend(static_cast<double>(data->graph.indices.size()) * kBytesPerGraphEntry);
  data->routes =
      roadmap.route_waypoints(nodes.of_waypoints, job.settings.tour_rule(), room, monitor);
  if (!nodes.of_waypoints.empty()) roadmap.planner(monitor).router().search().index().leave_gpu();
  return roadmap;
}

/// The same for a vehicle, whose nodes are poses.
Roadmap run_vehicle_stages(const BuildJob& job, const std::shared_ptr<RoadmapData>& data,
                           const Machine& machine, Delivery& delivery, const Monitor& monitor) {
  ThreadPool& threads = machine.context.threads();
  const CpuExecutor executor(threads, monitor);
  require_room_for_nodes(request_of(job, data->map), limits::kNodes, machine.memory);
  const auto space = about_file(job.map_name, [&] {
    return std::make_shared<const VehicleSpace>(data->map, data->robot, executor);
  });
  choose_poses(job, *data, *space, executor, monitor);
  const auto count = static_cast<std::int32_t>(data->nodes.size());
  const Allotment allotment = allot_resources(request_of(job, data->map), count, machine.memory);

  const auto collisions = make_collision_bits(machine.context, count);
  delivery.begin();
  connect_poses(
      *data, *rows_of_poses(*data, *space, *machine.backend, *allotment.matrices, monitor),
      *collisions, [&](const RowBlock& block) { delivery.rows(block); }, threads, monitor);

  Roadmap roadmap(machine.context, {.data = data, .collisions = collisions, .vehicle = space});
  data->routes = roadmap.route_waypoints(poses_of_waypoints(*data), job.settings.tour_rule(),
                                         allotment.routes, monitor);
  return roadmap;
}

/// Against the CPU, or the plain walk where the CPU is to be verified.
std::shared_ptr<Backend> verifying(const std::shared_ptr<Backend>& backend, const Context& context,
                                   Verification& verification) {
  return make_verifying_backend(
      backend, backend == context.cpu() ? make_plain_backend(context.threads()) : context.cpu(),
      verification);
}

BuildResult build(const Context& context, BuildJob job, RoadmapSink* sink, Monitor monitor) {
  job.settings.validate();
  if (job.nodes && job.nodes->points.empty())
    throw Error(Failure::kInput, "the list of nodes is empty; give at least one");
  if (job.settings.connect.kind != Connect::Kind::kAll && !job.settings.contents().graph) {
    monitor.warn("--connect has no effect: D and N cover all pairs; --store both adds the graph");
  }
  const auto data = std::make_shared<RoadmapData>(RoadmapData{
      {}, job.settings.robot, job.record(), job.settings.contents(), job.settings.rules()});
  data->map = std::move(job.map);
  data->map.has_poses = static_cast<bool>(data->robot.vehicle);
  data->map.freeze();
  BuildResult result{Roadmap(context, {data})};
  monitor.profile = &result.profile;
  Delivery delivery(sink, *data, result.profile);

  const auto attempt = [&](const std::shared_ptr<Backend>& backend, MemoryBudget memory) {
    result.backend = backend->name();
    result.device = backend->device();
    const Machine machine{
        context, job.verify ? verifying(backend, context, result.verification.emplace()) : backend,
        memory};
    try {
      result.roadmap = (data->robot.vehicle ? run_vehicle_stages : run_stages)(job, data, machine,
                                                                               delivery, monitor);
    } catch (const OverBudget& excess) {
      refuse(excess, memory);
    }
  };
  const auto attempt_where_it_fits = [&](const std::shared_ptr<Backend>& backend) {
    const MemoryBudget memory = memory_budget(context.settings(), *backend);
    try {
      attempt(backend, memory);
    } catch (const MemoryShortage& error) {
      if (!memory.set_by_device) throw;
      if (context.settings().backend == BackendChoice::kCuda) {
        throw MemoryShortage(fmt::format("{}, or use --backend cpu", error.what()));
      }
      monitor.warn(
          fmt::format("the job does not fit in the GPU's {} of free memory, so the CPU does it",
                      format_bytes(memory.bytes)));
      attempt(context.cpu(), memory_budget(context.settings(), *context.cpu()));
    }
  };
  context.run(attempt_where_it_fits, monitor);
  std::vector<Point> stops(data->map.waypoints.size());
  std::ranges::transform(data->map.waypoints, stops.begin(),
                         [&](const Waypoint& stop) { return data->map.place_of(stop); });
  warn_of_unknown_space(result.roadmap, stops, data->routes.tour, 0, monitor);
  monitor.check();
  delivery.finish();
  return result;
}

}  // namespace

std::optional<std::int64_t> BuildJob::given_node_count() const {
  if (graph) return std::ssize(graph->nodes);
  return nodes ? std::optional(std::ssize(nodes->points)) : std::nullopt;
}

SettingsRecord BuildJob::record() const {
  SettingsRecord stored = settings.record();
  stored.merge(provenance.record());
  if (!zones.empty()) stored["keep_out"] = zones;
  if (settings.snap_m > 0) {
    Checksum given;
    for (const Waypoint& waypoint : map.waypoints) given.add(std::span(&waypoint.position, 1));
    stored["unsnapped_waypoints"] = static_cast<std::int64_t>(given.value());
  }
  if (const std::optional<std::int64_t> count = given_node_count()) {
    stored["sampler"] = "given";
    stored["nodes"] = *count;
  }
  if (graph) stored["graph_checksum"] = static_cast<std::int64_t>(checksum_of(pack(*graph)));
  if (has_speed_zones(map)) {
    stored["speed_zones_checksum"] =
        static_cast<std::int64_t>(Checksum().add(std::span(map.speed_zones)).value());
  }
  return stored;
}

BuildResult build_roadmap(const Context& context, BuildJob job, const Monitor& monitor) {
  return build(context, std::move(job), nullptr, monitor);
}

BuildResult build_roadmap(const Context& context, BuildJob job, RoadmapSink& sink,
                          const Monitor& monitor) {
  return build(context, std::move(job), &sink, monitor);
}

}  // namespace prm
