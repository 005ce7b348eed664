#include "app/pipeline/resources.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>

#include "io/roadmap/roadmap_reader.hpp"
#include "kernels/backend/backend.hpp"
#include "kernels/base/host_resources.hpp"
#include "kernels/base/sizes.hpp"
#include "kernels/collision/ball_walk.hpp"
#include "kernels/collision/build_leap_field.hpp"
#include "kernels/collision/ground_band.hpp"
#include "kernels/collision/inflate.hpp"
#include "kernels/lanes/lanes.hpp"
#include "kernels/model/limits.hpp"

namespace prm {
namespace {

/// What the program and the CUDA driver take for themselves. No job is refused for it, but memory
/// that only buys speed leaves room for it.
constexpr double kProgramBytes = 256 << 20;
/// The map's two grids, the blocked cells, the back end's copy and the sampler's.
constexpr double kGridCopies = 5;
/// Cells, positions, sort keys, the neighbour tree and the graph's row starts.
constexpr double kBytesPerNode = 128;
/// A vehicle's distance field, and what it is made from or the back end's copy.
constexpr double kVehicleBytesPerCell = 4;
/// Of `/nodes`, `/cells` and `/graph/indptr`.
constexpr double kDiskBytesPerNode = 44;
/// A point with its heading and time, and half as much again for whatever holds them.
constexpr double kBytesPerRoutePoint = 60;
/// A curve's steps are shorter than they may be, and shorter still in each bend.
constexpr double kCurveSpare = 1.25;
constexpr double kPointsPerBend = 8;

/// The least value of `--memory-limit` that allows so many bytes.
std::string size_option(double bytes) {
  return fmt::format("{:.0f}M", std::ceil(bytes / 0x1p20));
}

/// What follows "needs" in a refusal, with the way out.
std::string memory_shortage(double needed, double at_hand, bool set_by_option) {
  return fmt::format("{} of memory, and {} {}", format_bytes(needed), format_bytes(at_hand),
                     set_by_option ? "is allowed; give --memory-limit " + size_option(needed)
                                   : "is free; free some");
}

bool tests_all_pairs(const BuildSettings& settings) {
  return settings.contents().matrices || settings.connect.kind == Connect::Kind::kAll;
}

double grid_bytes(const ResourceRequest& job) {
  return static_cast<double>(job.map.occupied.bytes());
}

/// The back ends at work: verification runs a second.
double runs(const ResourceRequest& job) {
  return job.verify ? 2 : 1;
}

BlockLayout block_layout(const ResourceRequest& job, std::int64_t nodes, double spare_bytes) {
  const Contents contents = job.settings.contents();
  return BlockLayout::fitting(static_cast<std::int32_t>(nodes), contents.matrices, contents.steps,
                              spare_bytes / runs(job));
}

/// Of adding the margin and of the segment test. A TrueMargin's lists of edges are counted later.
double world_bytes(const ResourceRequest& job) {
  const Extent extent = job.map.extent();
  const RobotModel& robot = job.settings.robot;
  if (robot.vehicle) return kVehicleBytesPerCell * static_cast<double>(extent.cells());
  const auto field = static_cast<double>(leap_field_bytes(extent));
  if (!robot.has_margin()) return field;
  if (!robot.continuous) return std::max(field, static_cast<double>(inflation_bytes(extent)));
  const auto bricks = static_cast<double>(LeapFieldView::bricks_for(extent).cells());
  return field + 2 * sizeof(MarginBrick) * bricks + kGridCopies * grid_bytes(job);
}

/// Of a GroundBand while it is made: its squares of all sizes, the ground, and a grid.
double band_bytes(Extent extent, const RobotModel& robot) {
  constexpr double kBytesPerColumn = sizeof(GroundBand::Heights) * 4.0 / 3 + sizeof(double);
  if (!robot.above_ground.is_bounded()) return 0;
  return kBytesPerColumn * extent.nx * extent.ny +
         8.0 * static_cast<double>(BitGridView{nullptr, extent}.word_count());
}

double surface_bytes(const Map& map) {
  return map.surface ? 2.0 * sizeof(float) * static_cast<double>(map.surface->top_z.size()) : 0;
}

/// Everything but the row blocks and a graph's entries. It counts host and device memory together,
/// which bounds each, and is the truth on a CPU or an integrated GPU.
double fixed_bytes(const ResourceRequest& job, std::int64_t nodes) {
  double per_run = static_cast<double>(nodes) * kBytesPerNode + world_bytes(job);
  if (job.settings.connect.kind == Connect::Kind::kNearest) {
    per_run += 8.0 * std::min(kNeighbourHeapEntries, nodes * job.settings.connect.neighbours);
  }
  if (job.settings.connect.kind == Connect::Kind::kLanes && job.map.extent().nz == 1) {
    per_run += static_cast<double>(kLaneBytesPerCell * job.map.extent().cells()) / runs(job);
  }
  return (kGridCopies + (job.map.keep_out ? 1 : 0)) * grid_bytes(job) + surface_bytes(job.map) +
         band_bytes(job.map.extent(), job.settings.robot) + runs(job) * per_run;
}

/// The entries of a graph that are known beforehand: a node tries K pairs, and others add a third.
double expected_entries(const ResourceRequest& job, std::int64_t nodes) {
  const Connect connect = job.settings.connect;
  if (connect.kind != Connect::Kind::kNearest) return 0;
  return static_cast<double>(nodes) * std::min(connect.neighbours * 4.0 / 3, nodes - 1.0);
}

double least_memory(const ResourceRequest& job, std::int64_t nodes) {
  const double ring = tests_all_pairs(job.settings) ? block_layout(job, nodes, 0).ring_bytes() : 0;
  return fixed_bytes(job, nodes) +
         runs(job) * (ring + expected_entries(job, nodes) * kBytesPerTriedEntry);
}

/// Without a graph's entries.
double file_bytes(const ResourceRequest& job, std::int64_t nodes) {
  const double per_pair =
      job.settings.contents().matrices ? block_layout(job, nodes, 0).bytes_per_entry() : 0;
  return 2 * grid_bytes(job) + surface_bytes(job.map) +
         (kDiskBytesPerNode + per_pair * nodes) * nodes;
}

/// ", or use --nodes N" with the most nodes whose `cost` stays within `room`, if any do.
template <class Cost>
std::string fewer_nodes(const ResourceRequest& job, std::int64_t nodes, double room, Cost cost) {
  std::int64_t fitting = 0;
  for (std::int64_t step = std::int64_t{1} << 30; step > 0; step /= 2) {
    if (fitting + step < nodes && cost(fitting + step) <= room) fitting += step;
  }
  fitting -= std::ssize(job.map.waypoints);
  return fitting > 0 ? fmt::format(", or use --nodes {}", fitting) : "";
}

void require_limits(const ResourceRequest& job, std::int64_t nodes) {
  const auto waypoints = std::ssize(job.map.waypoints);
  if (waypoints > limits::kWaypoints) {
    throw Error(Failure::kLimit,
                fmt::format("{} waypoints are past the limit of {}; plan with --queries instead",
                            waypoints, limits::kWaypoints));
  }
  const std::int64_t limit =
      tests_all_pairs(job.settings) ? limits::kAllPairsNodes : limits::kNodes;
  if (nodes - waypoints > limit) {
    throw Error(Failure::kLimit,
                fmt::format("{} nodes are past the limit of {}; use fewer{}", nodes, limit,
                            limit < limits::kNodes ? ", or --connect knn:16 --store graph" : ""));
  }
}

void require_memory(const ResourceRequest& job, std::int64_t nodes, MemoryBudget memory) {
  const double needed = least_memory(job, nodes);
  if (needed <= memory.bytes) return;
  const std::string fewer =
      fewer_nodes(job, nodes, memory.bytes, [&](std::int64_t n) { return least_memory(job, n); });
  BuildSettings rounded = job.settings;
  rounded.robot.continuous = false;
  const bool fits_rounded = least_memory({job.map, rounded, job.verify}, nodes) <= memory.bytes;
  throw MemoryShortage(fmt::format("the job needs {}{}{}{}",
                                   memory_shortage(needed, memory.bytes, memory.set_by_option),
                                   memory.set_by_option ? "" : ", crop the map or use larger cells",
                                   fits_rounded ? ", or use --continuous=false" : "", fewer));
}

void require_disk(const ResourceRequest& job, std::int64_t nodes, double disk_bytes) {
  const auto cost = [&](std::int64_t n) {
    return file_bytes(job, n) + expected_entries(job, n) * kBytesPerGraphEntry;
  };
  if (cost(nodes) <= disk_bytes) return;
  throw Error(Failure::kLimit,
              fmt::format("the roadmap needs {} on the disk, and {} is free; make room{}{}",
                          format_bytes(cost(nodes)), format_bytes(disk_bytes),
                          fewer_nodes(job, nodes, disk_bytes, cost),
                          job.settings.contents().matrices ? ", or --connect knn:16" : ""));
}

/// Asking the system takes longer than a small map does, so its answer holds for a moment.
std::uint64_t lately_available_memory() {
  using Clock = std::chrono::steady_clock;
  static std::atomic<std::uint64_t> bytes;
  static std::atomic<Clock::time_point> good_until{Clock::time_point::min()};
  if (const Clock::time_point now = Clock::now(); now > good_until.load()) {
    bytes = available_memory();
    good_until = now + std::chrono::milliseconds(50);
  }
  return bytes;
}

}  // namespace

MemoryBudget memory_budget(const RuntimeSettings& runtime, Backend& backend) {
  const std::uint64_t on_device = backend.device_memory().value_or(~0ULL);
  const std::uint64_t on_host = lately_available_memory();
  const std::uint64_t free = std::min(on_host, on_device);
  if (runtime.memory_limit > 0 && runtime.memory_limit < free) {
    return {.bytes = static_cast<double>(runtime.memory_limit), .set_by_option = true};
  }
  return {.bytes = static_cast<double>(free), .set_by_device = on_device < on_host};
}

void refuse(const OverBudget& excess, MemoryBudget memory) {
  constexpr const char* kWaysOut[] = {
      ", or ask for fewer --nodes or a smaller --connect knn:K or radius:R",
      ", or give fewer waypoints and use prm plan --queries", "",
      ", use larger cells, or build with --continuous=false"};
  if (excess.use == OverBudget::Use::kSearch) {
    // How much more is known only once it has ended.
    throw MemoryShortage(fmt::format(
        "{}more than the {} of memory that is {} (with a radius, a roadmap built with "
        "--continuous=false needs less)",
        excess.what(), format_bytes(excess.budget_bytes),
        memory.set_by_option ? "allowed; try --memory-limit " + size_option(4 * excess.budget_bytes)
                             : "free; free some, or use larger cells"));
  }
  const char* way_out = kWaysOut[static_cast<int>(excess.use)];
  if (excess.resource == OverBudget::Resource::kMemory) {
    throw MemoryShortage(
        excess.what() +
        memory_shortage(excess.needed_bytes, excess.budget_bytes, memory.set_by_option) + way_out);
  }
  throw Error(Failure::kLimit, fmt::format("{}{} on the disk, and {} is left; make room{}",
                                           excess.what(), format_bytes(excess.needed_bytes),
                                           format_bytes(excess.budget_bytes), way_out));
}

double live_bytes(Extent extent, std::int64_t nodes, std::int64_t graph_entries) {
  const std::int64_t grid = BitGridView{nullptr, extent}.word_count() * 8;
  return static_cast<double>(4 * grid + leap_field_bytes(extent) + 32 * nodes +
                             kBytesPerGraphEntry * graph_entries);
}

void require_room_to_plan(const RoadmapSummary& roadmap, MemoryBudget memory) {
  const std::int64_t margin = roadmap.robot.has_margin() ? inflation_bytes(roadmap.extent) : 0;
  const double needed =
      live_bytes(roadmap.extent, roadmap.node_count,
                 roadmap.contents.graph ? 2 * roadmap.edge_count : 0) +
      band_bytes(roadmap.extent, roadmap.robot) +
      static_cast<double>(std::max<std::int64_t>(margin - leap_field_bytes(roadmap.extent), 0));
  if (needed <= memory.bytes) return;
  throw MemoryShortage("the roadmap needs " +
                       memory_shortage(needed, memory.bytes, memory.set_by_option));
}

void require_room_for_nodes(const ResourceRequest& job, std::int64_t free_cells,
                            MemoryBudget memory) {
  const Sampling& sampling = job.settings.sampling;
  const std::int64_t most = std::min(sampling.auto_nodes ? 1 : sampling.nodes, free_cells);
  const std::int64_t certain = job.given_nodes.value_or(sampling.is_exact() ? most : 1);
  allot_resources(job, std::max<std::int64_t>(certain + std::ssize(job.map.waypoints), 1), memory);
  if (job.given_nodes) return;
  // Sampling may find them all, whatever their edges would need.
  BuildSettings without_edges = job.settings;
  without_edges.store = Store::kGraph;
  without_edges.connect = {Connect::Kind::kRadius};
  require_memory({job.map, without_edges, job.verify}, most, memory);
}

void require_room_for_lanes(ResourceRequest job, double bytes, MemoryBudget memory) {
  job.settings.connect = {};  // The grids that found the lanes are gone by then.
  const double needed = fixed_bytes(job, 0) + bytes;
  if (needed <= memory.bytes) return;
  throw MemoryShortage(fmt::format("the lanes need {}, or use a larger --min-spacing",
                                   memory_shortage(needed, memory.bytes, memory.set_by_option)));
}

double expected_points(const Route& route, const RouteStyle& style, const Map& map) {
  const auto turns = static_cast<double>(route.points.size());
  if (turns == 0 || !style.is_smooth()) return turns;
  const Point side = map.geometry.resolution();
  const double step_m = style.step_m.value_or(std::min({side.x, side.y, side.z}));
  return kCurveSpare * route.length_m / step_m + kPointsPerBend * turns;
}

void require_room_for_routes(double points, const Map& map, MemoryBudget memory) {
  const double needed = live_bytes(map.extent(), 0, 0) + kBytesPerRoutePoint * points;
  if (needed <= memory.bytes) return;
  throw MemoryShortage(fmt::format(
      "routes of about {:.0f} points need {}, or ask for fewer at once or a longer --step", points,
      memory_shortage(needed, memory.bytes, memory.set_by_option)));
}

Allotment allot_resources(ResourceRequest job, std::int64_t nodes, MemoryBudget memory) {
  // In this order, or `--connect auto` would change what is stored as it turns into all pairs.
  job.settings.store = job.settings.stored();
  job.settings.connect = job.settings.connect.for_nodes(nodes);
  const auto disk_bytes = static_cast<double>(job.disk_bytes.value_or(~0ULL));
  require_limits(job, nodes);
  require_memory(job, nodes, memory);
  require_disk(job, nodes, disk_bytes);

  Allotment allotment{.connect = job.settings.connect,
                      .graph = {memory.bytes, fixed_bytes(job, nodes),
                                disk_bytes - file_bytes(job, nodes), runs(job)}};
  allotment.routes = allotment.graph;
  // A speed limit takes half as much again as the rest of an entry.
  if (!job.map.speed_zones.empty()) allotment.graph.copies += 0.5;
  if (tests_all_pairs(job.settings)) {
    double spare = memory.bytes - kProgramBytes - least_memory(job, nodes);
    if (job.settings.contents().graph) spare /= 4;  // The rest is the graph's.
    allotment.matrices = block_layout(job, nodes, spare);
    allotment.graph.used_bytes +=
        runs(job) * static_cast<double>(allotment.matrices->ring_bytes() +
                                        4 * allotment.matrices->saved_words());
  }
  return allotment;
}

}  // namespace prm
