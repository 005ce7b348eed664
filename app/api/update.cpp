#include "app/pipeline/update.hpp"

#include <algorithm>
#include <cmath>

#include "app/api/gpu_memory.hpp"
#include "app/api/handles.hpp"
#include "app/pipeline/new_map.hpp"
#include "io/text/boxes.hpp"
#include "kernels/model/limits.hpp"
#include "kernels/update/map_change.hpp"
#include "kernels/vehicle/path_check.hpp"

using namespace prm;
using namespace prm::api;

struct prm_change {
  MapChange change;
  Provenance of_map;
};

struct prm_report {
  std::array<std::vector<std::int32_t>, PRM_CUT_OFF_WAYPOINTS + 1> lists;
};

namespace {

WorldBox box_between(const double* a, const double* b) {
  const WorldBox box{point_at(required(a, "a")), point_at(required(b, "b"))};
  for (const Point corner : {box.a, box.b}) {
    if (std::isfinite(corner.x) && std::isfinite(corner.y) && !std::isnan(corner.z)) continue;
    throw Error(Failure::kUsage, "a box's corners must be numbers, and only z may be infinite");
  }
  return box;
}

std::vector<std::int32_t> flattened(const std::vector<NodePair>& edges) {
  std::vector<std::int32_t> nodes;
  for (const auto [a, b] : edges) nodes.insert(nodes.end(), {a, b});
  return nodes;
}

std::span<const std::int32_t> list_of(const prm_report* report, prm_list list) {
  if (report == nullptr || static_cast<std::size_t>(list) >= report->lists.size()) return {};
  return report->lists[list];
}

}  // namespace

prm_status prm_change_create(prm_change** change) {
  return created(change, [] { return std::make_unique<prm_change>(); });
}

prm_status prm_change_block(prm_change* change, const double a[3], const double b[3]) {
  return guarded([&] { required(change, "change")->change.block.push_back(box_between(a, b)); });
}

prm_status prm_change_free(prm_change* change, const double a[3], const double b[3]) {
  return guarded([&] { required(change, "change")->change.free.push_back(box_between(a, b)); });
}

prm_status prm_change_restore(prm_change* change, const double a[3], const double b[3]) {
  return guarded([&] { required(change, "change")->change.restore.push_back(box_between(a, b)); });
}

prm_status prm_change_patch(prm_change* change, const int8_t* cells, int64_t nx, int64_t ny,
                            int64_t nz, const int64_t first[3]) {
  return guarded([&] {
    if (std::min({nx, ny, nz}) < 1) {
      throw Error(Failure::kUsage, "nx, ny and nz must be at least 1; a 2D patch has nz = 1");
    }
    // Any further away, a patch misses the map just the same.
    const auto along = [&](int axis) {
      return static_cast<std::int32_t>(std::clamp<std::int64_t>(
          required(first, "first")[axis], -limits::kCellsPerAxis, limits::kCellsPerAxis));
    };
    ThreadPool alone(1);
    required(change, "change")
        ->change.patches.push_back(
            {map_of_cells(required(cells, "cells"), limits::checked_extent(nx, ny, nz), {}, alone),
             {along(0), along(1), along(2)}});
  });
}

prm_status prm_change_map(prm_change* change, const prm_map* map) {
  return guarded([&] {
    required(change, "change")->change.map = std::make_shared<Map>(required(map, "map")->map);
    change->of_map = map->provenance;
  });
}

void prm_change_destroy(prm_change* change) {
  delete change;
}

prm_status prm_update(const prm_roadmap* roadmap, const prm_change* change, prm_roadmap** updated,
                      prm_report** report) {
  if (report != nullptr) *report = nullptr;
  return created(updated, [&] {
    const Update update = long_call(roadmap, [&](const Roadmap& live, const Monitor& monitor) {
      MapChange whole = required(change, "change")->change;
      if (whole.map) set_new_map(whole, live->settings, whole.map, change->of_map);
      place_boxes(whole, live->map);
      return live.update(whole, monitor);
    });
    auto result = std::make_unique<prm_roadmap>(prm_roadmap{roadmap->context, update.roadmap});
    if (report != nullptr) {
      *report =
          new prm_report{{update.closed_nodes, update.opened_nodes, flattened(update.closed_edges),
                          flattened(update.opened_edges), update.cut_off_waypoints}};
    }
    return result;
  });
}

prm_status prm_roadmap_disabled(const prm_roadmap* roadmap, uint8_t* disabled) {
  return guarded([&] {
    const RoadmapData& kept = required(roadmap, "roadmap")->roadmap.data();
    std::fill_n(required(disabled, "disabled"), kept.nodes.size(), 0);
    std::ranges::copy(kept.disabled, disabled);
  });
}

prm_status prm_route_is_free(const prm_route* route, const prm_roadmap* roadmap, int* is_free) {
  return guarded([&] {
    *required(is_free, "is_free") = 0;
    const Route& planned = required(route, "route")->route;
    const Roadmap& live = required(roadmap, "roadmap")->roadmap;
    if (live->map.has_poses && planned.directions.size() != planned.points.size())
      throw Error(Failure::kUsage, "the roadmap is a vehicle's, and the route is not");
    const std::vector<Point> places =
        live->map.has_poses ? places_along(planned.points, planned.headings_rad) : planned.points;
    // A route that has a clearance was shaped for the true radius, also on whole cells.
    const bool holds = planned.clearance_m
                           ? live.check_path(places).fault == PathCheck::Fault::kNone
                           : is_still_free(places, live);
    *is_free = holds ? 1 : 0;
  });
}

int64_t prm_report_count(const prm_report* report, prm_list list) {
  const bool has_pairs = list == PRM_CLOSED_EDGES || list == PRM_OPENED_EDGES;
  return std::ssize(list_of(report, list)) / (has_pairs ? 2 : 1);
}

const int32_t* prm_report_indices(const prm_report* report, prm_list list) {
  return list_of(report, list).data();
}

void prm_report_destroy(prm_report* report) {
  delete report;
}
