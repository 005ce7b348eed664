#pragma once

#include <filesystem>
#include <span>

#include "io/roadmap/roadmap_reader.hpp"
#include "kernels/roadmap/node_places.hpp"
#include "kernels/roadmap/spanner.hpp"

namespace prm {

/// An edge as a table lists it. One that runs both ways at one cost has `from` < `to`.
struct ListedEdge {
  std::int32_t from = 0;
  std::int32_t to = 0;
  float length_m = 0;
  bool is_one_way = false;
  float speed_limit = 0;
  float penalty = 0;

  double cost() const { return edge_cost(length_m, speed_limit, penalty); }
};

/// The roadmap being exported. Its edges are streamed, since N may stand for billions of them.
class ExportSource {
 public:
  /// The monitor must outlive the source.
  ExportSource(const std::filesystem::path& file, const Monitor& monitor);

  const std::filesystem::path& file() const { return file_; }
  const RoadmapReader& reader() const { return reader_; }
  const RoadmapData& roadmap() const { return roadmap_; }
  const Monitor& monitor() const { return monitor_; }

  std::int32_t node_count() const { return static_cast<std::int32_t>(roadmap_.nodes.size()); }
  std::int32_t waypoint_count() const { return std::ssize(roadmap_.map.waypoints); }
  /// The pairs of waypoints that have a route.
  std::int64_t route_count() const;
  Point position(std::int32_t node) const { return roadmap_.position(node); }
  std::int64_t id_of(std::int32_t node) const { return id_of_node(node, roadmap_); }
  /// Whether edges have more to them than their ends and their lengths.
  bool has_edge_rules() const { return roadmap_.graph.is_directed || roadmap_.graph.has_costs(); }
  /// The first waypoint that lies on the node, or -1.
  std::int32_t waypoint_at(std::int32_t node) const;
  /// For a format that marks waypoints on nodes: names each that gets no mark of its own.
  void warn_of_unmarked_waypoints() const;
  /// For a format that holds the tour.
  void warn_of_missed_waypoints() const;

  /// Goes through the pairs that the graph joins in either direction or, where there is no graph,
  /// the free pairs of N.
  void for_each_row(const EdgeRowVisitor& visit) const;
  /// Calls `visit(a, b)` with a < b, in row order.
  template <class Visitor>
  void for_each_edge(Visitor visit) const {
    for_each_row([&](std::int32_t node, std::span<const std::int32_t> later) {
      for (const std::int32_t other : later) visit(node, other);
    });
  }
  /// Calls `visit(edge)` for the same pairs: once if the edge is the same both ways, and otherwise
  /// once for each way that it runs.
  template <class Visitor>
  void for_each_listed_edge(Visitor visit) const {
    const Graph& graph = roadmap_.graph;
    for_each_edge([&, has_rules = has_edge_rules()](std::int32_t a, std::int32_t b) {
      const float length_m = places_.length_m(a, b);
      if (!has_rules) return visit(ListedEdge{a, b, length_m});
      for (const auto [from, to] : {NodePair{a, b}, NodePair{b, a}}) {
        const std::int64_t entry = graph.find(from, to);
        if (entry < 0) continue;
        const bool is_one_way = !graph.is_mirrored(from, entry);
        visit(ListedEdge{from, to, length_m, is_one_way, graph.speed_limit(entry),
                         graph.penalty(entry)});
        if (!is_one_way) break;
      }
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
  NodePlaces places_;
  std::map<std::int32_t, std::int32_t> waypoint_of_node_;
};

/// Warns if the edges alone, which are all that an export has, fail many trips that have a route.
void warn_of_unjoined_space(const ExportSource& source);

}  // namespace prm
