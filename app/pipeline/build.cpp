#include "app/pipeline/build.hpp"

#include <fmt/core.h>

#include <utility>

#include "app/pipeline/comparison.hpp"
#include "app/pipeline/delivery.hpp"
#include "app/pipeline/nodes.hpp"
#include "app/pipeline/resources.hpp"
#include "kernels/base/sizes.hpp"
#include "kernels/roadmap/assembly.hpp"
#include "kernels/roadmap/connectivity.hpp"
#include "kernels/search/waypoint_routes.hpp"

namespace prm {
namespace {

/// One attempt at a job, on one back end.
class Build {
 public:
  Build(Context& context, Backend& backend, MemoryBudget memory, const BuildJob& job,
        BuildResult& result, Delivery& delivery, const Monitor& monitor)
      : context_(context),
        backend_(backend),
        job_(job),
        settings_(job.settings),
        roadmap_(result.roadmap),
        result_(result),
        delivery_(delivery),
        monitor_(monitor),
        memory_(memory) {
    // Or `--connect auto` would change what is stored as it turns into all pairs.
    settings_.store = job.settings.stored();
  }

  void run() {
    load_map();
    choose_nodes();
    const Allotment plan = plan_for(std::ssize(roadmap_.nodes));
    delivery_.begin();
    if (!roadmap_.map.waypoints.empty()) {
      search_graph_.emplace(roadmap_.nodes, resolution(), context_.threads(), monitor_);
    }
    if (plan.matrices) test_all_pairs(*plan.matrices, plan.graph);
    if (roadmap_.contents.graph) finish_graph(plan.graph);
    if (comparison_) result_.verification->values_compared = comparison_->values_compared();
    comparison_.reset();
    if (search_graph_) space_ = scene_->take_checker(blocked_);
    scene_.reset();
    if (search_graph_) plan_routes(plan.routes);
  }

 private:
  Point resolution() const { return roadmap_.map.geometry.resolution(); }
  ResourceRequest demand() const { return {roadmap_.map, settings_, job_.verify, job_.disk_bytes}; }

  /// Also settles which pairs `--connect auto` tries.
  Allotment plan_for(std::int64_t nodes) {
    settings_.connect = job_.settings.connect.for_nodes(nodes);
    return allot_resources(demand(), nodes, memory_);
  }

  /// Plans for the nodes that are certain to come, if there are so many free cells.
  void refuse_what_cannot_fit(std::int64_t free_cells) {
    const Sampling& sampling = settings_.sampling;
    const std::int64_t most = std::min(sampling.auto_nodes ? 1 : sampling.nodes, free_cells);
    const std::int64_t certain = job_.nodes            ? std::ssize(job_.nodes->points)
                                 : sampling.is_exact() ? most
                                                       : 1;
    plan_for(std::max<std::int64_t>(certain + std::ssize(roadmap_.map.waypoints), 1));
    if (!job_.nodes) require_room_for_nodes(demand(), most, memory_);
  }

  void load_map() {
    const RobotModel& robot = roadmap_.robot;
    blocked_ = obstacles(roadmap_.map, robot);
    require_free_cell(
        roadmap_.map.occupied == blocked_
            ? "check how its values are read with prm info, and --threshold or --free-value"
            : "unknown cells count as blocked unless you give --unknown free");
    refuse_what_cannot_fit(robot.has_margin() ? 1 : free_cells_);
    scene_ = backend_.load(blocked_, resolution(), result_.profile, monitor_);
    if (robot.has_margin()) {
      blocked_ = scene_->inflate(robot);
      require_free_cell("the robot's margin blocks them all, so lower --robot-radius");
      refuse_what_cannot_fit(free_cells_);
    }
    if (!job_.verify) return;

    if (&backend_ == &context_.cpu()) plain_ = make_plain_backend(context_.threads());
    Backend& other = plain_ ? *plain_ : context_.cpu();
    result_.verification = {other.name()};
    comparison_.emplace(other, roadmap_.map, robot, result_.verification->profile, monitor_);
    comparison_->check<std::uint64_t>("grid word", blocked_.words(),
                                      comparison_->blocked().words());
  }

  /// Counts them too.
  void require_free_cell(const char* advice) {
    free_cells_ = blocked_.extent().cells() - blocked_.count();
    if (free_cells_ > 0) return;
    throw Error(Failure::kInput, fmt::format("{} has no free cell; {}", job_.map_name, advice));
  }

  void choose_nodes() {
    roadmap_.nodes = job_.nodes
                         ? locate_given_nodes(*job_.nodes, roadmap_.map, roadmap_.robot, blocked_)
                         : sample();
    waypoint_nodes_ = append_waypoints(roadmap_.map, blocked_, roadmap_.nodes);
  }

  std::vector<Cell> sample() {
    Sampling sampling = job_.settings.sampling;
    std::vector<Cell> nodes = scene_->sample(sampling);
    if (comparison_) comparison_->check<Cell>("node", nodes, comparison_->scene().sample(sampling));
    if (!sampling.auto_nodes && std::ssize(nodes) < sampling.nodes) {
      warn_of_few_nodes(std::ssize(nodes));
    }
    if (!nodes.empty()) return nodes;
    // A roadmap needs a node, though a map without obstacles has no corner or passage to offer.
    return scene_->sample({"uniform", 1, sampling.seed});
  }

  void warn_of_few_nodes(std::int64_t found) const {
    const Sampling& sampling = job_.settings.sampling;
    const std::string cause = found == free_cells_ ? "the map has no more free cells"
                              : sampling.min_spacing_m > 0
                                  ? "no more were found that keep --min-spacing"
                                  : fmt::format("the {} sampler found no more", sampling.sampler);
    monitor_.warn(fmt::format("sampled only {} of {} nodes: {}", found, sampling.nodes, cause));
  }

  void test_all_pairs(const BlockLayout& plan, const GraphBudget& budget) {
    const bool has_graph = roadmap_.contents.graph;
    const bool makes_graph = has_graph && settings_.connect.kind == Connect::Kind::kAll;
    GraphCollector collector(budget);
    ConnectivityCounter counter;
    const auto rows = scene_->all_pairs(roadmap_.nodes, plan);
    if (comparison_) comparison_->expect_rows(roadmap_.nodes, plan);
    while (const std::optional<RowBlock> block = rows->next()) {
      if (comparison_) comparison_->check(*block);
      if (roadmap_.contents.matrices) delivery_.rows(*block);
      if (makes_graph) collector.add(*block);
      if (!has_graph) counter.add(*block);
      if (!has_graph && search_graph_) {
        const StageTimer timer(result_.profile, "routes", 0, "routes");
        search_graph_->add(*block);
      }
      monitor_.progress("edges", static_cast<double>(block->first_row + block->rows) / plan.nodes);
    }
    if (makes_graph) roadmap_.graph = collector.finish();
    record(counter.result());
  }

  void finish_graph(const GraphBudget& budget) {
    Graph& graph = roadmap_.graph;
    const Connect connect = settings_.connect;
    if (connect.kind != Connect::Kind::kAll) {
      graph = scene_->near_pairs(roadmap_.nodes, connect, budget);
      if (comparison_) {
        const Graph other = comparison_->scene().near_pairs(roadmap_.nodes, connect, budget);
        comparison_->check<std::int64_t>("graph row", graph.indptr, other.indptr);
        comparison_->check<std::int32_t>("graph entry", graph.indices, other.indices);
      }
    }
    {
      const StageTimer timer(result_.profile, "graph", graph.edge_count(), "edges");
      measure_edges(graph, roadmap_.nodes, Metric::of(resolution()), context_.threads());
      record(connectivity_of(graph));
    }
    if (search_graph_) {
      const StageTimer timer(result_.profile, "routes", 0, "routes");
      search_graph_->add(graph);
    }
  }

  void record(Connectivity connectivity) {
    roadmap_.edge_count = connectivity.edges;
    roadmap_.component_count = connectivity.components;
  }

  void plan_routes(GraphBudget budget) {
    budget.spend(static_cast<double>(roadmap_.graph.indices.size()) * kBytesPerGraphEntry);
    const std::size_t count = waypoint_nodes_.size();
    const StageTimer timer(result_.profile, "routes", static_cast<double>(count * (count - 1)) / 2,
                           "routes");
    ThreadPool& threads = context_.threads();
    if (!space_)
      space_ = std::make_shared<CollisionChecker>(std::move(blocked_), threads, monitor_);
    const Planner planner(roadmap_.map, roadmap_.robot, roadmap_.nodes, search_graph_->finish(),
                          threads, monitor_, space_);
    roadmap_.routes =
        plan_waypoint_routes(planner, waypoint_nodes_, job_.settings.closed_tour, monitor_, budget);
  }

  Context& context_;
  Backend& backend_;
  const BuildJob& job_;
  BuildSettings settings_;  ///< The job's, with nothing left to decide.
  RoadmapData& roadmap_;
  BuildResult& result_;
  Delivery& delivery_;
  const Monitor& monitor_;
  MemoryBudget memory_;

  BitGrid blocked_;
  std::int64_t free_cells_ = 0;
  std::unique_ptr<Scene> scene_;
  std::unique_ptr<Backend> plain_;
  std::optional<Comparison> comparison_;
  std::vector<std::int32_t> waypoint_nodes_;
  std::optional<SearchGraphBuilder> search_graph_;
  std::shared_ptr<const CollisionChecker> space_;
};

}  // namespace

SettingsRecord BuildJob::record() const {
  SettingsRecord stored = settings.record();
  if (!map_options.empty()) stored["map_options"] = map_options;
  if (nodes) {
    stored["sampler"] = "given";
    stored["nodes"] = std::ssize(nodes->points);
  }
  return stored;
}

BuildResult build_roadmap(Context& context, BuildJob job, RoadmapSink& sink,
                          const Monitor& monitor) {
  job.settings.validate();
  if (job.settings.connect.kind != Connect::Kind::kAll && !job.settings.contents().graph) {
    monitor.warn("--connect has no effect: D and N cover all pairs; --store both adds the graph");
  }
  BuildResult result{
      .roadmap = {std::move(job.map), job.settings.robot, job.record(), job.settings.contents()}};
  Delivery delivery(sink, result.roadmap, result.profile);
  MemoryBudget memory;
  const auto run_on = [&](Backend& backend) {
    memory = memory_budget(context.settings(), backend);
    result.backend = backend.name();
    result.device = backend.device();
    Build(context, backend, memory, job, result, delivery, monitor).run();
  };

  Backend& backend = [&]() -> Backend& {
    const StageTimer timer(result.profile, "start", 0, "");
    return context.backend(monitor);
  }();
  const bool insists = context.settings().backend == BackendChoice::kCuda;
  try {
    run_on(backend);
  } catch (const MemoryShortage& error) {
    if (!memory.set_by_device) throw;
    if (insists) throw MemoryShortage(fmt::format("{}, or use --backend cpu", error.what()));
    monitor.warn(
        fmt::format("the job does not fit in the GPU's {} of free memory, so the CPU does it",
                    format_bytes(memory.bytes)));
    run_on(context.cpu());
  } catch (const Error& error) {
    if (error.failure() != Failure::kDevice) throw;
    if (insists) {
      throw Error(Failure::kDevice,
                  fmt::format("{}; --backend cpu gives the same roadmap", error.what()));
    }
    monitor.warn(fmt::format("the GPU failed, so the CPU finishes the work: {}", error.what()));
    context.give_up_gpu();
    run_on(context.cpu());
  }
  monitor.check();
  delivery.finish();
  return result;
}

}  // namespace prm
