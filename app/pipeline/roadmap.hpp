#pragma once

#include <filesystem>
#include <memory>

#include "app/pipeline/context.hpp"
#include "io/roadmap/roadmap_reader.hpp"
#include "kernels/model/roadmap_data.hpp"
#include "kernels/tours/waypoint_routes.hpp"

namespace prm {

class CollisionBits;
class CollisionWorld;
class Planners;
class RouteShaper;
class VehicleSpace;
struct MapChange;
struct Update;

/// A live roadmap: the map, the robot, the collision world, the nodes and edges, and a planner that
/// is prepared on first use. `build_roadmap` and `load` make one.
///
/// It never changes, and copies share all their parts. Any number of threads may use it at once,
/// but only one thread of the process may be loading or saving, since HDF5 allows no more.
class Roadmap {
 public:
  struct Parts {
    std::shared_ptr<const RoadmapData> data;
    std::shared_ptr<const CollisionBits> collisions;  ///< Null where N is not kept.
    std::shared_ptr<CollisionWorld> world;            ///< Null until first needed.
    std::shared_ptr<const VehicleSpace> vehicle;      ///< In its place, for a vehicle.
  };
  enum class KeepMatrices { kYes, kNo };
  /// Without its nodes and waypoints a roadmap still plans, and an update has less to do.
  enum class KeepNodes { kYes, kNo };

  Roadmap(Context context, Parts parts);
  static Roadmap load(const Context& context, const RoadmapReader& file, KeepMatrices keep,
                      const Monitor& monitor = {});
  /// With as much as planning there takes.
  static Roadmap load_to_plan(const Context& context, const RoadmapReader& file,
                              std::optional<On> on, const Monitor& monitor = {});
  /// The same roadmap, as if it were saved, and loaded by another context.
  Roadmap on(Context context) const { return {std::move(context), {data_, collisions_}}; }

  /// The same roadmap, whose routes run there. By default they run where its build said.
  Roadmap planning_on(std::optional<On> on) const;
  On plans_on() const { return on_.value_or(data_->rules.on); }

  const Context& context() const { return context_; }
  const RoadmapData& data() const { return *data_; }
  const RoadmapData* operator->() const { return data_.get(); }

  /// Fills the matrices that the block points to. D and N may both lie in a GPU's memory. These
  /// three throw kUsage if they need matrices that the roadmap does not keep.
  void fill(RowBlock block) const;
  void stream(Matrices matrices, const RowConsumer& consumer, const Monitor& monitor = {}) const;
  /// Writes the file whole or not at all.
  void save(const std::filesystem::path& file, const Monitor& monitor = {}) const;

  /// The roadmap of the changed map, with the same nodes, and what differs (update.hpp).
  Update update(const MapChange& change, const Monitor& monitor = {},
                KeepNodes keep = KeepNodes::kYes) const;

  /// Each is made by the first call, whose monitor can cancel that.
  CollisionWorld& world(const Monitor& monitor = {}) const;
  const Robot& robot(const Monitor& monitor = {}) const;
  const Planner& planner(const Monitor& monitor = {}) const;
  const RouteShaper& shaper(const Monitor& monitor = {}) const;

  /// The verdict on a route from anywhere. A vehicle's has a yaw for each z.
  PathCheck check_path(std::span<const Point> places, const Monitor& monitor = {}) const;

  /// These are the Planner's, with kLimit for a search that does not fit the memory. All but `plan`
  /// use the context's GPU where that ends sooner, and so take turns with its other calls.
  Route plan(const Query& query, double snap_m = 0, const Monitor& monitor = {}) const;
  /// `more` queries are still to come, which may make the GPU worth its start.
  Routes plan_all(std::span<const Query> queries, double snap_m = 0, const Monitor& monitor = {},
                  std::int64_t more = 0) const;
  void measure(std::span<const Point> points, std::span<const Point> targets, double snap_m,
               const LengthSink& sink, const Monitor& monitor = {}) const;
  /// Fills `lengths_m`, in the host's or a GPU's memory, with a row per point.
  void measure(std::span<const Point> points, std::span<const Point> targets, double snap_m,
               float* lengths_m, const Monitor& monitor = {}) const;
  Tour tour(std::span<const Point> points, TourRule rule, double snap_m = 0,
            const Monitor& monitor = {}, const RouteStyle& style = {}) const;
  /// A route for each task, on the roadmap's edges, such that no two robots meet (fleet.hpp).
  std::vector<Route> fleet(std::span<const Query> tasks, std::optional<double> speed_m_s,
                           double snap_m = 0, const Monitor& monitor = {}) const;
  WaypointRoutes route_waypoints(const std::vector<std::int32_t>& nodes, TourRule rule,
                                 const GraphBudget& budget, const Monitor& monitor) const;
  /// Builds now the index that makes single queries fast.
  void prepare(const Monitor& monitor = {}) const;
  /// Gives planned routes the clearance, curves and times that the style asks for. Where it names
  /// no clearance, that of the build holds.
  void shape(std::span<Route> routes, const RouteStyle& style, const Monitor& monitor = {}) const;
  Routes shaped(Routes routes, const RouteStyle& style, const Monitor& monitor = {}) const;

 private:
  using Search = std::function<void(const Planner& planner, const Planner::Gpu& gpu)>;

  const CollisionBits& kept_collisions() const;
  /// `update` for a vehicle, whose N is made anew. `data` has the changed map.
  Update update_poses(const std::shared_ptr<RoadmapData>& data, KeepNodes keep,
                      const Monitor& monitor) const;
  /// Runs a search where it ends soonest, and again on the CPU if the GPU fails.
  void run(Workload work, const Monitor& monitor, const Search& search) const;

  Context context_;
  std::shared_ptr<const RoadmapData> data_;
  std::shared_ptr<const CollisionBits> collisions_;
  std::shared_ptr<Planners> planners_;
  std::optional<On> on_;
};

/// Room for N of so many nodes. Throws kLimit if it would not fit the context's memory.
std::shared_ptr<CollisionBits> make_collision_bits(const Context& context, std::int32_t nodes);

}  // namespace prm
