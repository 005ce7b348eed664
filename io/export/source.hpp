#pragma once

#include <filesystem>
#include <span>

#include "io/roadmap/roadmap_reader.hpp"
#include "kernels/model/metric.hpp"
#include "kernels/roadmap/spanner.hpp"

namespace prm {

/// The roadmap being exported. Its edges are streamed, since N may stand for billions of them.
class ExportSource {
 public:
  /// The monitor must outlive the source.
  ExportSource(const std::filesystem::path& file, const Monitor& monitor);

  const RoadmapReader& reader() const { return reader_; }
  const RoadmapData& roadmap() const { return roadmap_; }
  const Monitor& monitor() const { return monitor_; }

  std::int32_t node_count() const { return static_cast<std::int32_t>(roadmap_.nodes.size()); }
  std::int32_t waypoint_count() const { return std::ssize(roadmap_.map.waypoints); }
  /// The pairs of waypoints that have a route.
  std::int64_t route_count() const;
  Point position(std::int32_t node) const {
    return roadmap_.map.geometry.centre(roadmap_.nodes[node]);
  }
  /// As in D.
  float length_m(std::int32_t a, std::int32_t b) const {
    return metric_(roadmap_.nodes[a], roadmap_.nodes[b]);
  }
  /// The first waypoint that lies on the node, or -1.
  std::int32_t waypoint_at(std::int32_t node) const;
  /// For a format that marks waypoints on nodes: names each that gets no mark of its own.
  void warn_of_unmarked_waypoints() const;
  /// For a format that holds the tour.
  void warn_of_missed_waypoints() const;

  /// Goes through the edges of the graph or, where there is none, the free pairs of N.
  void for_each_row(const EdgeRowVisitor& visit) const;
  /// Calls `visit(a, b)` with a < b, in row order.
  template <class Visitor>
  void for_each_edge(Visitor visit) const {
    for_each_row([&](std::int32_t node, std::span<const std::int32_t> later) {
      for (const std::int32_t other : later) visit(node, other);
    });
  }

  /// Throws an error that names the roadmap's file.
  [[noreturn]] void refuse(Failure failure, const std::string& why) const {
    throw Error(failure, file_.string() + ": " + why);
  }

 private:
  std::filesystem::path file_;
  const Monitor& monitor_;
  RoadmapReader reader_;
  RoadmapData roadmap_;
  Metric metric_;
  std::map<std::int32_t, std::int32_t> waypoint_of_node_;
};

/// Warns if the edges alone, which are all that an export has, fail many trips that have a route.
void warn_of_unjoined_space(const ExportSource& source);

}  // namespace prm
