#include "io/export/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace prm {

ExportSource::ExportSource(const std::filesystem::path& file, const Monitor& monitor)
    : file_(file),
      monitor_(monitor),
      reader_(file),
      roadmap_(reader_.read(monitor)),
      places_(roadmap_) {
  for (std::int32_t waypoint = 0; waypoint < waypoint_count(); ++waypoint) {
    waypoint_of_node_.emplace(roadmap_.routes.nodes[waypoint], waypoint);
  }
}

std::int64_t ExportSource::route_count() const {
  const std::vector<std::int64_t>& offsets = roadmap_.routes.offsets;
  std::int64_t count = 0;
  for (std::size_t k = 1; k < offsets.size(); ++k) count += offsets[k] > offsets[k - 1];
  return count;
}

std::int32_t ExportSource::waypoint_at(std::int32_t node) const {
  const auto found = waypoint_of_node_.find(node);
  return found == waypoint_of_node_.end() ? -1 : found->second;
}

void ExportSource::warn_of_unmarked_waypoints() const {
  const auto label = [&](std::int32_t waypoint) {
    const std::string& name = roadmap_.map.waypoints[waypoint].name;
    return fmt::format("waypoint {}{}", waypoint + 1, name.empty() ? "" : " \"" + name + '"');
  };
  for (std::int32_t waypoint = 0; waypoint < waypoint_count(); ++waypoint) {
    if (const std::int32_t node = roadmap_.routes.nodes[waypoint]; node < 0) {
      monitor_.warn(label(waypoint) + " is blocked or outside the map, so the graph lacks it");
    } else if (const std::int32_t first = waypoint_at(node); first != waypoint) {
      monitor_.warn(
          fmt::format("{} lies in the cell of {}, so node {} stands for both and has "
                      "the name of the first",
                      label(waypoint), label(first), id_of(node)));
    }
  }
}

void ExportSource::warn_of_missed_waypoints() const {
  const auto missed = waypoint_count() - std::ssize(roadmap_.routes.tour);
  if (missed == 0) return;
  monitor_.warn(
      fmt::format("the tour cannot reach {} of the {} waypoints", missed, waypoint_count()));
}

void ExportSource::for_each_row(const EdgeRowVisitor& visit) const {
  if (roadmap_.graph.is_directed) {
    std::vector<std::set<std::int32_t>> later(node_count());
    for (std::int32_t node = 0; node < node_count(); ++node) {
      for (const std::int32_t other : roadmap_.graph.neighbours(node))
        later[std::min(node, other)].insert(std::max(node, other));
    }
    for (std::int32_t node = 0; node < node_count(); ++node) {
      monitor_.check();
      visit(node, std::vector(later[node].begin(), later[node].end()));
    }
    return;
  }
  if (roadmap_.contents.graph) {
    for (std::int32_t node = 0; node < node_count(); ++node) {
      monitor_.check();
      const std::span<const std::int32_t> all = roadmap_.graph.neighbours(node);
      visit(node, {std::ranges::upper_bound(all, node), all.end()});
    }
    return;
  }
  std::vector<std::int32_t> later(node_count());
  reader_.stream({.collisions = true}, [&](const RowBlock& block) {
    for (std::int32_t row = 0; row < block.rows; ++row) {
      monitor_.check();
      const std::int32_t node = block.first_row + row;
      const std::uint8_t* collides = block.collisions + std::int64_t{row} * block.columns;
      std::size_t count = 0;
      for (std::int32_t other = node + 1; other < block.columns; ++other) {
        later[count] = other;
        count += collides[other] == 0;
      }
      visit(node, {later.data(), count});
    }
  });
}

}  // namespace prm
