#include <fmt/core.h>

#include <algorithm>

#include "app/api/gpu_memory.hpp"
#include "app/api/handles.hpp"
#include "app/pipeline/build.hpp"
#include "app/pipeline/graph_files.hpp"
#include "io/earth/georeference.hpp"
#include "io/files/endings.hpp"
#include "io/maps/waypoint_file.hpp"
#include "io/text/units.hpp"
#include "io/zones/zones.hpp"
#include "kernels/model/limits.hpp"
#include "kernels/roadmap/node_places.hpp"

using namespace prm;
using namespace prm::api;

namespace {

BuildJob job_of(prm_context* context, const prm_map* map, const prm_options* options) {
  const Settings settings = settings_of(options);
  BuildJob job{
      .map = required(map, "map")->map, .settings = settings.build, .provenance = map->provenance};
  job.map.has_poses = static_cast<bool>(job.settings.robot.vehicle);
  settings.map.validate();
  place_on_earth(job.map, settings.map.georeference);
  if (settings.keep_out.empty() && !has_graph_files(settings)) return job;
  required(context, "context")
      ->shared->run_exclusive_with_files([&](Context& workers, const Monitor& monitor) {
        job.zones = add_zones(job.map, settings.keep_out, workers.threads(), monitor,
                              workers.settings().memory_limit);
        add_graph_files(job, settings, workers.threads(), monitor);
      });
  for (const std::string& file : settings.keep_out) job.provenance.add_source(file);
  return job;
}

NodeList nodes_at(const double* positions, std::int64_t count, const Map& map) {
  if (count < 1 || count > limits::kNodes) {
    throw Error(count < 1 ? Failure::kUsage : Failure::kLimit,
                fmt::format("count is {}, but must be from 1 to {}", count, limits::kNodes));
  }
  const Positions placed(points_at(positions, count, "positions"), map);
  const std::span<const Point> points = placed.points();
  return {.points = {points.begin(), points.end()},
          .describe = [](std::size_t row) { return fmt::format("position {}", row); }};
}

std::unique_ptr<prm_roadmap> build(prm_context* context, BuildJob job) {
  const auto& shared = required(context, "context")->shared;
  return shared->run_exclusive([&](Context& workers, const Monitor& monitor) {
    if (job.nodes) leave_out_own_waypoints(job.map, monitor);
    return std::make_unique<prm_roadmap>(
        prm_roadmap{shared, build_roadmap(workers, std::move(job), monitor).roadmap});
  });
}

const Graph& graph_of(const prm_roadmap* roadmap) {
  const RoadmapData& kept = required(roadmap, "roadmap")->roadmap.data();
  if (kept.contents.graph) return kept.graph;
  throw Error(Failure::kUsage, "the roadmap has no graph; build it with store set to both");
}

}  // namespace

prm_status prm_build(prm_context* context, const prm_map* map, const prm_options* options,
                     prm_roadmap** roadmap) {
  return created(roadmap, [&] { return build(context, job_of(context, map, options)); });
}

prm_status prm_build_with_nodes(prm_context* context, const prm_map* map,
                                const prm_options* options, const double* positions, int64_t count,
                                prm_roadmap** roadmap) {
  return created(roadmap, [&] {
    BuildJob job = job_of(context, map, options);
    job.nodes = nodes_at(positions, count, job.map);
    return build(context, std::move(job));
  });
}

prm_status prm_roadmap_load(prm_context* context, const char* path, prm_roadmap** roadmap) {
  return created(roadmap, [&] {
    const auto& shared = required(context, "context")->shared;
    return shared->run_exclusive_with_files([&](Context& workers, const Monitor& monitor) {
      const RoadmapReader file(required(path, "path"));
      return std::make_unique<prm_roadmap>(
          prm_roadmap{shared, Roadmap::load(workers, file, Roadmap::KeepMatrices::kYes, monitor)});
    });
  });
}

prm_status prm_roadmap_save(const prm_roadmap* roadmap, const char* path) {
  return guarded([&] {
    required(roadmap, "roadmap")
        ->context->run_exclusive_with_files([&](Context&, const Monitor& monitor) {
          check_ending(required(path, "path"), ".h5");
          refuse_to_replace_source(roadmap->roadmap.data(), path);
          roadmap->roadmap.save(path, monitor);
        });
  });
}

void prm_roadmap_destroy(prm_roadmap* roadmap) {
  delete roadmap;
}

int64_t prm_roadmap_node_count(const prm_roadmap* roadmap) {
  return roadmap != nullptr ? std::ssize(roadmap->roadmap->nodes) : 0;
}

int64_t prm_roadmap_edge_count(const prm_roadmap* roadmap) {
  return roadmap != nullptr ? roadmap->roadmap->edge_count : 0;
}

prm_status prm_roadmap_nodes(const prm_roadmap* roadmap, double* positions) {
  return guarded([&] {
    const RoadmapData& kept = required(roadmap, "roadmap")->roadmap.data();
    double* next = required(positions, "positions");
    for (const Point at : positions_of(kept)) {
      for (const double value : {at.x, at.y, at.z}) *next++ = value;
    }
  });
}

prm_status prm_roadmap_yaws(const prm_roadmap* roadmap, double* yaws) {
  return guarded([&] {
    const RoadmapData& kept = required(roadmap, "roadmap")->roadmap.data();
    if (!kept.robot.vehicle)
      throw Error(Failure::kUsage, "only a vehicle's nodes have yaws; build with a footprint");
    std::ranges::copy(kept.yaws_rad, required(yaws, "yaws"));
  });
}

prm_status prm_roadmap_matrices(const prm_roadmap* roadmap, int64_t first_row, int64_t row_count,
                                float* distances, uint8_t* collisions) {
  return guarded([&] {
    const std::int64_t n = prm_roadmap_node_count(required(roadmap, "roadmap"));
    if (first_row < 0 || row_count < 0 || row_count > n - first_row) {
      throw Error(Failure::kUsage, fmt::format("{} rows from row {} are not all among the {} rows",
                                               row_count, first_row, n));
    }
    RowBlock host{static_cast<std::int32_t>(first_row), static_cast<std::int32_t>(row_count),
                  static_cast<std::int32_t>(n)};
    RowBlock gpu = host;
    (await_if_on_gpu(distances) ? gpu : host).distances = distances;
    (await_if_on_gpu(collisions) ? gpu : host).collisions = collisions;
    const auto has_matrix = [](const RowBlock& block) {
      return block.distances != nullptr || block.collisions != nullptr;
    };
    if (has_matrix(gpu)) roadmap->roadmap.fill(gpu);
    if (has_matrix(host) || !has_matrix(gpu)) roadmap->roadmap.fill(host);
  });
}

prm_status prm_roadmap_graph(const prm_roadmap* roadmap, int64_t* indptr, int32_t* indices,
                             float* lengths) {
  return guarded([&] {
    const Graph& graph = graph_of(roadmap);
    std::ranges::copy(graph.indptr, required(indptr, "indptr"));
    if (graph.indices.empty()) return;  // An empty array may well be null.
    std::ranges::copy(graph.indices, required(indices, "indices"));
    std::ranges::copy(graph.lengths_m, required(lengths, "lengths"));
  });
}

prm_status prm_roadmap_costs(const prm_roadmap* roadmap, double* costs, float* speed_limits) {
  return guarded([&] {
    const Graph& graph = graph_of(roadmap);
    for (std::int64_t entry = 0; entry < std::ssize(graph.indices); ++entry) {
      if (costs != nullptr) costs[entry] = graph.cost(entry);
      if (speed_limits != nullptr) speed_limits[entry] = graph.speed_limit(entry);
    }
  });
}

prm_status prm_roadmap_node_ids(const prm_roadmap* roadmap, int64_t* ids) {
  return guarded([&] {
    const RoadmapData& kept = required(roadmap, "roadmap")->roadmap.data();
    for (std::int32_t node = 0; node < std::ssize(kept.nodes); ++node)
      required(ids, "ids")[node] = id_of_node(node, kept);
  });
}
