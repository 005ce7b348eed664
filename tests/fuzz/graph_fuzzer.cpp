// Any bytes, taken as a Nav2 graph or a table of edges, must give a sound graph or a one-line
// Error.

#include <set>

#include "io/graphs/read_graph.hpp"
#include "io/text/text_file.hpp"
#include "tests/fuzz/require.hpp"

namespace prm {
namespace {

void require_sound(const GivenGraph& graph) {
  std::set<std::int64_t> ids;
  for (const GivenGraph::Node& node : graph.nodes)
    require(node.id >= 0 && ids.insert(node.id).second && distance({}, node.position) <= 1e12);
  ids.clear();
  for (const GivenGraph::Edge& edge : graph.edges) {
    const auto [a, b] = edge.ends;
    require(edge.id >= 0 && ids.insert(edge.id).second);
    require(a != b && std::min(a, b) >= 0 && std::max(a, b) < std::ssize(graph.nodes));
    require(is_speed_limit(edge.speed_limit) && is_penalty(edge.penalty));
    require(edge.properties.find('\n') == std::string::npos);
  }
}

void try_graph(const std::string& bytes, Extent extent) {
  const Map map{BitGrid(extent), BitGrid(extent)};
  tolerate_errors([&] { require_sound(parse_graph(decode_text(bytes), map)); });
}

}  // namespace
}  // namespace prm

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string bytes(data, data + size);
  prm::try_graph(bytes, {8, 8, 1});
  prm::try_graph(bytes, {8, 8, 2});
  return 0;
}
