// A nav graph for Open-RMF, as parse_graph in its rmf_fleet_adapter reads it.

#include <fmt/format.h>
#include <yaml-cpp/emitter.h>

#include <algorithm>
#include <map>
#include <set>

#include "io/export/formats.hpp"
#include "io/export/layout.hpp"
#include "kernels/collision/segment_gap.hpp"
#include "kernels/roadmap/connectivity.hpp"

namespace prm {
namespace {

/// Only one robot at a time may be in a group, so one with a larger share of the lanes is a jam.
constexpr double kLargeGroup = 0.25;
constexpr std::int64_t kFewLanes = 20;

/// Lanes and vertices that lie within a robot's width of each other without sharing a vertex. Each
/// can be in just one group, so groups that meet are one.
class MutexGroups {
 public:
  MutexGroups(const ExportSource& source, const Layout& layout) {
    std::set<Part> distinct;
    for (const Layout::Edge& edge : layout.edges) {
      const auto [a, b] = edge.ends;
      distinct.insert({part_of(a, b), part_of(a, a), part_of(b, b)});
    }
    std::vector parts(distinct.begin(), distinct.end());
    const auto place = [&](std::int32_t node) {
      return Vec{source.position(node).x, source.position(node).y};
    };
    const auto left = [&](Part part) {
      return std::min(place(part.first).x, place(part.second).x);
    };
    std::ranges::stable_sort(parts, {}, left);

    const double width_m = 2 * source.roadmap().robot.robot_radius_m * (1 - 1e-7);
    const auto count = static_cast<std::int32_t>(parts.size());
    Components groups(count);
    std::vector<bool> conflicts(count);
    for (std::int32_t i = 0; i < count; ++i) {
      source.monitor().check();
      const auto [a, b] = parts[i];
      const double right = std::max(place(a).x, place(b).x) + width_m;
      for (std::int32_t j = i + 1; j < count && left(parts[j]) < right; ++j) {
        const auto [c, d] = parts[j];
        if (a == c || a == d || b == c || b == d || groups.of(i) == groups.of(j)) continue;
        if (!come_within(width_m, place(a), place(b), place(c), place(d))) continue;
        groups.join(i, j);
        conflicts[i] = conflicts[j] = true;
      }
    }
    std::map<std::int32_t, std::size_t> numbers;
    for (std::int32_t i = 0; i < count; ++i) {
      if (!conflicts[i]) continue;
      const std::size_t number = numbers.emplace(groups.of(i), numbers.size()).first->second;
      group_of_[parts[i]] = number;
      lanes_in_.resize(numbers.size());
      lanes_in_[number] += parts[i].first != parts[i].second ? 1 : 0;
    }
  }

  /// Adds the option of a lane or, where both ends are the same, of a vertex.
  void mark(std::int32_t a, std::int32_t b, std::vector<std::string>& options) const {
    if (const auto found = group_of_.find(part_of(a, b)); found != group_of_.end())
      options.push_back(fmt::format("mutex: mutex_{}", found->second + 1));
  }

  void report(const Layout& layout, const Monitor& monitor) const {
    if (lanes_in_.empty()) return;
    const std::int64_t largest = std::ranges::max(lanes_in_);
    const std::string facts = fmt::format("mutex groups: {}; the largest has {} of the {} lanes",
                                          lanes_in_.size(), largest, layout.pairs);
    if (largest <= kFewLanes || largest <= kLargeGroup * layout.pairs) return monitor.note(facts);
    monitor.warn(facts +
                 ", and admits one robot at a time; build with --preset lanes and a larger "
                 "--min-spacing");
  }

 private:
  using Part = std::pair<std::int32_t, std::int32_t>;

  static Part part_of(std::int32_t a, std::int32_t b) { return std::minmax(a, b); }

  std::map<Part, std::size_t> group_of_;
  std::vector<std::int64_t> lanes_in_;
};

std::string yaml_text(const std::string& text) {
  YAML::Emitter emitter;
  emitter << YAML::EscapeNonAscii << YAML::DoubleQuoted << text;
  return emitter.c_str();
}

std::vector<std::string> vertex_options(const Station* station) {
  std::vector options{"name: " + yaml_text(station != nullptr ? station->name : "")};
  if (station == nullptr) return options;
  options.emplace_back("is_holding_point: true");
  if (station->is_dock) options.emplace_back("is_parking_spot: true");
  // Open-RMF does not read it. It gets a dock's yaw from the direction of the lane that leads in.
  if (station->yaw_rad) options.push_back(fmt::format("yaw: {:.9f}", *station->yaw_rad));
  return options;
}

std::vector<std::string> lane_options(const Layout::Edge& edge, const Station* goal, Facing facing,
                                      double full_speed_m_s) {
  std::vector<std::string> options;
  if (edge.speed_limit > 0)
    options.push_back(fmt::format("speed_limit: {:.9f}", full_speed_m_s * edge.speed_limit / 100));
  if (goal != nullptr && goal->is_dock) options.push_back("dock_name: " + yaml_text(goal->name));
  if (facing != Facing::kAny) {
    options.push_back(fmt::format("orientation_constraint: {}",
                                  facing == Facing::kForwards ? "forward" : "backward"));
  }
  return options;
}

}  // namespace

ExportReport export_rmf(const ExportSource& source, const ExportOptions& options, OutputFile& out) {
  require_flat_map(source, "Open-RMF");
  const Layout layout = layout_of(source, "Open-RMF");
  const std::vector<Station> stations = stations_of(source, layout);
  const double speed_m_s = full_speed_m_s(source, layout, options);
  const MutexGroups mutexes(source, layout);
  mutexes.report(layout, source.monitor());

  out.append(fmt::format("building_name: {0}\ndoors: {{}}\nlifts: {{}}\nlevels:\n  {0}:\n",
                         yaml_text(options.frame)));
  out.append("    vertices:\n");
  std::vector<std::int32_t> vertex_of(source.node_count());
  std::int32_t vertices = 0;
  for (std::int32_t node = 0; node < source.node_count(); ++node) {
    if (source.roadmap().is_disabled(node)) continue;
    vertex_of[node] = vertices++;
    std::vector<std::string> all = vertex_options(station_at(stations, node));
    mutexes.mark(node, node, all);
    const Point at = source.position(node);
    out.append(fmt::format("      - [{:.9f}, {:.9f}, {{{}}}]\n", at.x, at.y, fmt::join(all, ", ")));
  }
  out.append("    lanes:\n");
  for (const Layout::Edge& edge : layout.edges) {
    const auto [a, b] = edge.ends;
    std::vector<std::string> all =
        lane_options(edge, station_at(stations, b), facing_on(edge, stations, source), speed_m_s);
    mutexes.mark(a, b, all);
    out.append(fmt::format("      - [{}, {}, {{{}}}]\n", vertex_of[a], vertex_of[b],
                           fmt::join(all, ", ")));
  }
  return {.format = "Open-RMF nav graph",
          .nodes = vertices,
          .edges = layout.pairs,
          .stretch = layout.stretch};
}

}  // namespace prm
