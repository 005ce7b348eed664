#include "io/graphs/read_graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <unordered_set>

#include "io/files/about_file.hpp"
#include "io/graphs/formats.hpp"
#include "io/text/fields.hpp"
#include "io/text/listing.hpp"
#include "io/text/text_file.hpp"
#include "kernels/base/sizes.hpp"

namespace prm {
namespace {

constexpr TextLimit kGraphLimit{limits::kGraphBytes, "a graph; keep fewer edges"};
/// Parsed JSON takes about so many times its text in memory, and a table less.
constexpr double kGraphMemoryPerByte = 16;

void check_graph_size(std::uint64_t bytes, std::uint64_t memory_limit) {
  kGraphLimit.check(bytes);
  const double needed = kGraphMemoryPerByte * static_cast<double>(bytes);
  if (memory_limit == 0 || needed <= static_cast<double>(memory_limit)) return;
  throw Error(Failure::kLimit,
              fmt::format("reading it may take {} of memory; raise --memory-limit, or keep fewer "
                          "edges",
                          format_bytes(needed)));
}

void drop_loops(GivenGraph& graph, const Monitor& monitor) {
  Listing nodes;
  std::erase_if(graph.edges, [&](const GivenGraph::Edge& edge) {
    if (edge.ends.a == edge.ends.b) nodes.add("{}", graph.nodes[edge.ends.a].id);
    return edge.ends.a == edge.ends.b;
  });
  if (!nodes.empty())
    monitor.note("an edge from a node to itself is dropped, at node " + nodes.text());
}

/// Of the items with one id, the first keeps it.
void make_ids_unique(auto&& items, std::string_view kind, std::int64_t& next_id,
                     const Monitor& monitor) {
  std::unordered_set<std::int64_t> taken;
  Listing changes;
  for (auto& item : items) {
    if (item.id != kNoId && taken.insert(item.id).second) continue;
    if (item.id != kNoId) changes.add("{} becomes {}", item.id, next_id);
    item.id = next_id++;
  }
  if (!changes.empty())
    monitor.note(fmt::format("a repeated {} id gets a new one: {}", kind, changes.text()));
}

void settle_ids(GivenGraph& graph, const Monitor& monitor) {
  std::int64_t next_id = 0;
  for (const GivenGraph::Node& node : graph.nodes) next_id = std::max(next_id, node.id + 1);
  for (const GivenGraph::Edge& edge : graph.edges) next_id = std::max(next_id, edge.id + 1);
  // Nav2 joins the edges to the last node with their id, so that one keeps it.
  make_ids_unique(std::views::reverse(graph.nodes), "node", next_id, monitor);
  make_ids_unique(graph.edges, "edge", next_id, monitor);
}

void require_node_on_map(const GivenGraph& graph, const Map& map) {
  const auto is_on_map = [&](const GivenGraph::Node& node) {
    return map.locate(node.position).has_value();
  };
  if (std::ranges::any_of(graph.nodes, is_on_map)) return;
  const Point first = graph.nodes.front().position;
  throw Error(Failure::kInput,
              fmt::format("no node lies on the map, and the first is at ({}, {}); give a graph in "
                          "the map's metres, whose frame `prm info` shows",
                          first.x, first.y));
}

/// Nav2's distance scorer takes the limit for a share of 1, and its speed operation for percent.
void warn_of_shares(const GivenGraph& graph, const Monitor& monitor) {
  const float highest =
      std::ranges::max(graph.edges, {}, &GivenGraph::Edge::speed_limit).speed_limit;
  if (highest == 0 || highest > 1) return;
  monitor.warn("no speed_limit is above 1, and they are in percent; for half the speed, give 50");
}

}  // namespace

std::int64_t checked_id(double number, std::string_view field) {
  if (number >= 0 && number <= GivenGraph::kLargestId && number == std::floor(number))
    return static_cast<std::int64_t>(number);
  throw Error(Failure::kInput, fmt::format("its {} must be a whole number from 0 to {}", field,
                                           GivenGraph::kLargestId));
}

float checked_speed_limit(double percent) {
  if (is_speed_limit(percent)) return static_cast<float>(percent);
  throw Error(Failure::kInput,
              "its speed_limit must be a number from 0.01 to 100, in percent, or 0 for none");
}

float checked_penalty(double penalty) {
  if (is_penalty(penalty)) return static_cast<float>(penalty);
  throw Error(Failure::kInput, "its penalty must be a number from 0 to 1e12");
}

Point checked_position(double x, double y, std::optional<double> z, const Map& map) {
  if (map.extent().nz == 1) z = map.geometry.centre({}).z;
  if (!z) throw Error(Failure::kInput, "its node has no z, and the map is 3D; give it a height");
  if (std::abs(x) + std::abs(y) + std::abs(*z) <= 1e12) return {x, y, *z};
  throw Error(Failure::kInput, "its coordinates must be numbers, in metres, within 1e12 of 0");
}

GivenGraph parse_graph(std::string_view text, const Map& map, const Monitor& monitor) {
  const bool is_json = trim(text).starts_with('{') || trim(text).starts_with('[');
  GivenGraph graph = (is_json ? parse_nav2_graph : parse_edge_table)(text, map, monitor);
  drop_loops(graph, monitor);
  if (graph.edges.empty())
    throw Error(Failure::kInput, "it has no edge; give nodes alone with --nodes-from");
  settle_ids(graph, monitor);
  require_node_on_map(graph, map);
  warn_of_shares(graph, monitor);
  return graph;
}

GivenGraph read_graph(const std::filesystem::path& file, const Map& map, const Monitor& monitor,
                      std::uint64_t memory_limit) {
  return about_file(file, [&] {
    if (std::error_code ignored; is_regular_file(file, ignored))
      check_graph_size(file_size(file, ignored), memory_limit);
    const Monitor of_file = monitor_of_file(file, monitor);
    const std::string text = read_text(file, of_file, kGraphLimit);
    check_graph_size(text.size(), memory_limit);
    return parse_graph(text, map, of_file);
  });
}

}  // namespace prm
