#pragma once

#include <optional>

#include "config/settings/settings.hpp"
#include "kernels/base/over_budget.hpp"
#include "kernels/roadmap/block_layout.hpp"
#include "kernels/roadmap/graph_budget.hpp"

namespace prm {

class Backend;
struct RoadmapSummary;

/// What of a BuildJob decides its needs.
struct ResourceRequest {
  const Map& map;
  BuildSettings settings;
  bool verify = false;
  std::optional<std::uint64_t> disk_bytes;
  std::optional<std::int64_t> given_nodes;
};

/// How a job will use the memory and the disk.
struct Allotment {
  Connect connect;  ///< With `auto` decided.
  /// Where all pairs are tested.
  std::optional<BlockLayout> matrices;
  GraphBudget graph;
  GraphBudget routes;  ///< They come when the row blocks are gone.
};

/// Bytes that a job may use, on the host and on the device each.
struct MemoryBudget {
  double bytes = 0;
  bool set_by_option = false;
  bool set_by_device = false;  ///< The CPU would have more.
};

MemoryBudget memory_budget(const RuntimeSettings& runtime, Backend& backend);

/// Throws kLimit with the whole story: what was needed, and the options that would fit.
[[noreturn]] void refuse(const OverBudget& excess, MemoryBudget memory);

/// What a roadmap and its collision world hold, without N and the planner.
double live_bytes(Extent extent, std::int64_t nodes, std::int64_t graph_entries);
/// Throws kLimit if a stored roadmap cannot even be loaded and given its collision world.
void require_room_to_plan(const RoadmapSummary& roadmap, MemoryBudget memory);

/// Throws kLimit if a map with so many free cells is certain to give more nodes than fit.
void require_room_for_nodes(const ResourceRequest& job, std::int64_t free_cells,
                            MemoryBudget memory);

/// Throws kLimit if the job has no room for lanes that take so many bytes.
void require_room_for_lanes(ResourceRequest job, double bytes, MemoryBudget memory);

/// About the most points that a planned route has once it is given the style.
double expected_points(const Route& route, const RouteStyle& style, const Map& map);
/// Throws kLimit if routes with so many points cannot be held at once, beside the map.
void require_room_for_routes(double points, const Map& map, MemoryBudget memory);

/// Fits the job, with so many nodes, into the memory and the disk. Throws kLimit, with the size and
/// the option that would fit, if it cannot.
Allotment allot_resources(ResourceRequest job, std::int64_t nodes, MemoryBudget memory);

}  // namespace prm
