#pragma once

#include <mutex>
#include <optional>

#include "app/pipeline/context.hpp"
#include "kernels/planning/map_router.hpp"
#include "kernels/planning/planner.hpp"
#include "kernels/planning/roadmap_router.hpp"
#include "kernels/planning/route_shaper.hpp"
#include "kernels/vehicle/vehicle_router.hpp"

namespace prm {

/// What a roadmap plans with. Each part is made by the first call that needs it, whose monitor can
/// cancel that, and which may throw OverBudget. Safe on any thread.
class Planners {
 public:
  /// The world and the vehicle may be null. `held_bytes` is what the roadmap takes of the context's
  /// memory.
  Planners(Context context, std::shared_ptr<const RoadmapData> data,
           std::shared_ptr<CollisionWorld> world, std::shared_ptr<const VehicleSpace> vehicle,
           double held_bytes);

  const std::shared_ptr<CollisionWorld>& world(const Monitor& monitor);
  const std::shared_ptr<const RoundRobot>& robot(const Monitor& monitor);
  /// What a vehicle's roadmap has in place of those two.
  const std::shared_ptr<const VehicleSpace>& vehicle(const Monitor& monitor);
  const MapRouter& map_router(const Monitor& monitor);
  /// `collisions` is the roadmap's N, if it keeps that.
  const RoadmapRouter& roadmap_router(const std::shared_ptr<const CollisionBits>& collisions,
                                      const Monitor& monitor);
  const Planner& planner(On on, const std::shared_ptr<const CollisionBits>& collisions,
                         const Monitor& monitor);
  const RouteShaper& shaper(const Monitor& monitor);

  /// Shares the memory of the planners of a map that differed so, and saves what work they can.
  void take_over(Planners& earlier, const Differences& differences, const Monitor& monitor);

  /// True once, so that a warning is not repeated.
  bool should_warn() { return !has_warned_.exchange(true); }

 private:
  /// The space of the last roadmap before this one that shaped a route, and where the map has
  /// changed since.
  struct Shaped {
    static constexpr std::size_t kMostBoxes = 32;

    FreeSpace space;
    std::vector<CellBox> changed;
  };

  SearchOptions options();
  const VehicleRouter& vehicle_router(On on, const std::shared_ptr<const CollisionBits>& collisions,
                                      const Monitor& monitor);
  void make_map_router(std::shared_ptr<const RobotGrid> grid, const PathFinder::Earlier* earlier,
                       const Monitor& monitor);

  Context context_;
  std::shared_ptr<const RoadmapData> data_;
  double held_bytes_;
  bool is_updated_ = false;
  std::atomic<bool> has_warned_ = false;

  std::recursive_mutex mutex_;
  std::shared_ptr<SearchMemory> memory_;
  SearchMemory::Lease held_;
  std::shared_ptr<CollisionWorld> world_;
  std::shared_ptr<const RoundRobot> robot_;
  std::shared_ptr<const VehicleSpace> vehicle_;
  std::array<std::optional<VehicleRouter>, 2> vehicle_routers_;  ///< By On.
  std::optional<MapRouter> map_router_;
  std::optional<RoadmapRouter> roadmap_router_;
  std::optional<Planner> on_map_;
  std::optional<Planner> on_roadmap_;
  std::optional<RouteShaper> shaper_;
  std::optional<Shaped> shaped_;
};

}  // namespace prm
