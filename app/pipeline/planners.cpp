#include "app/pipeline/planners.hpp"

#include "app/pipeline/resources.hpp"
#include "kernels/backend/collision_world.hpp"
#include "kernels/collision/lattice.hpp"
#include "kernels/model/regions.hpp"

namespace prm {

Planners::Planners(Context context, std::shared_ptr<const RoadmapData> data,
                   std::shared_ptr<CollisionWorld> world,
                   std::shared_ptr<const VehicleSpace> vehicle, double held_bytes)
    : context_(std::move(context)),
      data_(std::move(data)),
      held_bytes_(held_bytes),
      world_(std::move(world)),
      vehicle_(std::move(vehicle)) {}

SearchOptions Planners::options() {
  if (!memory_) {
    memory_ =
        std::make_shared<SearchMemory>(memory_budget(context_.settings(), *context_.cpu()).bytes);
  }
  if (held_.use_count() == 0) held_ = memory_->hold(held_bytes_);
  return {data_->rules.effort, memory_};
}

const std::shared_ptr<CollisionWorld>& Planners::world(const Monitor& monitor) {
  const std::scoped_lock lock(mutex_);
  if (!world_) {
    world_ = std::make_shared<CollisionWorld>(data_->map, data_->robot, context_.cpu(),
                                              context_.threads(), monitor);
    world_->leave_backend();
  }
  return world_;
}

const std::shared_ptr<const RoundRobot>& Planners::robot(const Monitor& monitor) {
  const std::scoped_lock lock(mutex_);
  if (!robot_)
    robot_ = make_robot(data_->map, data_->robot, *world(monitor), context_.threads(), monitor);
  return robot_;
}

const std::shared_ptr<const VehicleSpace>& Planners::vehicle(const Monitor& monitor) {
  const std::scoped_lock lock(mutex_);
  if (!vehicle_)
    vehicle_ = std::make_shared<VehicleSpace>(data_->map, data_->robot,
                                              CpuExecutor(context_.threads(), monitor));
  return vehicle_;
}

const VehicleRouter& Planners::vehicle_router(
    On on, const std::shared_ptr<const CollisionBits>& collisions, const Monitor& monitor) {
  const std::scoped_lock lock(mutex_);
  std::optional<VehicleRouter>& router = vehicle_routers_[static_cast<int>(on)];
  if (router) return *router;
  if (!collisions && data_->contents.matrices)
    throw Error(Failure::kUsage, "a vehicle's roadmap must keep its matrices to plan");
  VehicleRouter::OnMap on_map;
  if (on == On::kRoadmap)
    on_map = std::bind_front(&Planners::vehicle_router, this, On::kMap, collisions);
  return router.emplace(RoadmapEdges{data_, collisions}, vehicle(monitor), on_map, options().memory,
                        context_.threads(), monitor);
}

void Planners::make_map_router(std::shared_ptr<const RobotGrid> grid,
                               const PathFinder::Earlier* earlier, const Monitor& monitor) {
  const SceneSource scenes = std::bind_front(&CollisionWorld::scene_of, world(monitor),
                                             std::cref(grid->checker()->blocked()));
  map_router_.emplace(std::move(grid), scenes, options(), context_.threads(), monitor, earlier);
}

const MapRouter& Planners::map_router(const Monitor& monitor) {
  const std::scoped_lock lock(mutex_);
  if (!map_router_)
    make_map_router(robot(monitor)->grid(context_.threads(), monitor), nullptr, monitor);
  return *map_router_;
}

const RoadmapRouter& Planners::roadmap_router(
    const std::shared_ptr<const CollisionBits>& collisions, const Monitor& monitor) {
  const std::scoped_lock lock(mutex_);
  if (roadmap_router_) return *roadmap_router_;
  if (!data_->contents.graph && !collisions)
    throw Error(Failure::kUsage, "the roadmap does not keep its edges, so plan with --on map");
  return roadmap_router_.emplace(RoadmapEdges{data_, collisions}, world(monitor), robot(monitor),
                                 std::bind_front(&Planners::map_router, this), options().memory,
                                 context_.threads(), monitor);
}

const Planner& Planners::planner(On on, const std::shared_ptr<const CollisionBits>& collisions,
                                 const Monitor& monitor) {
  const std::scoped_lock lock(mutex_);
  std::optional<Planner>& planner = on == On::kMap ? on_map_ : on_roadmap_;
  if (planner) return *planner;
  if (data_->robot.vehicle) {
    const VehicleSpace& space = *vehicle(monitor);
    return planner.emplace(data_->map, data_->robot, space.field().blocked(), space,
                           vehicle_router(on, collisions, monitor), context_.threads());
  }
  const Router& router = on == On::kMap ? static_cast<const Router&>(map_router(monitor))
                                        : roadmap_router(collisions, monitor);
  return planner.emplace(data_->map, data_->robot, world(monitor)->blocked(), *robot(monitor),
                         router, context_.threads());
}

const RouteShaper& Planners::shaper(const Monitor& monitor) {
  const std::scoped_lock lock(mutex_);
  if (shaper_) return *shaper_;
  // The clearance depends on how the obstacles are cut into boxes. An updated world keeps the old
  // cuts, so only new ones give the routes of the saved file.
  shaper_.emplace(shaped_ ? shaped_->space.changed_to(data_->map, data_->robot, shaped_->changed,
                                                      monitor, BoxTree::Cuts::kAsNew)
                  : data_->robot.continuous && !is_updated_
                      ? world(monitor)->centres()->space()
                      : FreeSpace(data_->map, data_->robot, monitor),
                  context_.threads(), options());
  shaped_.reset();
  return *shaper_;
}

void Planners::take_over(Planners& earlier, const Differences& differences,
                         const Monitor& monitor) {
  is_updated_ = true;
  const MapRouter* before = nullptr;
  {
    const std::scoped_lock lock(earlier.mutex_);
    memory_ = earlier.options().memory;
    held_bytes_ = earlier.held_bytes_;
    if (earlier.map_router_) before = &*earlier.map_router_;
    shaped_ = earlier.shaper_ ? Shaped{earlier.shaper_->space()} : earlier.shaped_;
  }
  if (shaped_) {
    shaped_->changed.insert(shaped_->changed.end(), differences.all.begin(), differences.all.end());
    if (shaped_->changed.size() > Shaped::kMostBoxes) shaped_.reset();
  }
  if (before == nullptr) return;
  Differences on_grid = differences;
  for (auto* boxes : {&on_grid.closing, &on_grid.opening, &on_grid.all}) {
    for (CellBox& box : *boxes) box = before->grid().covering(box);
  }
  const PathFinder::Earlier finder{before->finder(), on_grid};
  make_map_router(
      robot(monitor)->grid(context_.threads(), monitor, &before->grid(), differences.all), &finder,
      monitor);
}

}  // namespace prm
