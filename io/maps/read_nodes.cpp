#include "io/maps/read_nodes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/files/about_file.hpp"
#include "io/maps/matlab/variables.hpp"
#include "io/text/points.hpp"
#include "kernels/model/limits.hpp"

namespace prm {
namespace {

void check_node_count(std::uint64_t count) {
  if (count <= limits::kNodes) return;
  throw Error(Failure::kLimit,
              fmt::format("it has more nodes than the limit of {}; keep fewer", limits::kNodes));
}

/// `node`, or else the only vector that is no part of a map.
const Variable* node_vector(const std::vector<Variable>& variables, const Monitor& monitor) {
  if (const Variable* named = find_variable(variables, "node")) return named;
  const auto could_be_nodes = [&](const Variable& variable) {
    const std::string name = variable.name.substr(variable.name.rfind('.') + 1);
    return variable.problem.empty() && (variable.long_axes() == 1 || variables.size() == 1) &&
           name != "WP" && name != "Map_Obs" && name != "GridLocationInWorld";
  };
  if (std::ranges::count_if(variables, could_be_nodes) != 1) return nullptr;
  const Variable& only = *std::ranges::find_if(variables, could_be_nodes);
  monitor.note(fmt::format("the nodes are those of {}, the file's only vector", only.label()));
  return &only;
}

NodeList nodes_from_matlab(const InputFile& file, const Map& map, const Monitor& monitor) {
  if (map.has_poses)
    throw Error(Failure::kInput, "its indices have no yaws; give a vehicle a table of x, y, yaw");
  ThreadPool alone(1);
  const MapOverrides none;
  const MapRequest request{{none, alone, monitor}, file};
  const Workspace workspace = open_workspace(request);
  const Variable* node = node_vector(workspace.variables, monitor);
  if (node == nullptr || node->long_axes() > 1 || node->size() == 0) {
    throw Error(Failure::kInput,
                "it must hold one vector, or one named 'node', of 1-based linear indices into the "
                "map's array, as sub2ind gives them");
  }
  check_node_count(node->size());

  NodeList list{.describe = [name = file.path().string(), vector = node->name](std::size_t row) {
    return fmt::format("{}, {}({})", name, vector, row + 1);
  }};
  const std::int64_t cells = map.extent().cells();
  for (const double index : node->read_all()) {
    if (!(index >= 1 && index <= static_cast<double>(cells)) || index != std::floor(index)) {
      throw Error(
          Failure::kInput,
          fmt::format("{}({}) is {}, outside the map; it must be a whole number from 1 to {}",
                      node->name, list.points.size() + 1, index, cells));
    }
    const Cell cell = map.layout.cell(static_cast<std::int64_t>(index) - 1, map.extent());
    list.points.push_back(map.geometry.centre(cell));
  }
  return list;
}

NodeList nodes_from_table(const std::filesystem::path& path, const Map& map,
                          const Monitor& monitor) {
  NodeList list;
  std::vector<std::int64_t> lines;
  std::string_view counted;
  visit_points(path, map, monitor, [&](const TableRow& row) {
    check_node_count(lines.size() + 1);
    list.points.push_back(row.points[0]);
    lines.push_back(row.line);
    counted = row.counted;
  });
  list.describe = [name = path.string(), counted, lines = std::move(lines)](std::size_t row) {
    return fmt::format("{}, {} {}", name, counted, lines[row]);
  };
  return list;
}

}  // namespace

NodeList read_nodes(const std::filesystem::path& path, const Map& map, const Monitor& monitor) {
  // A table may come through a pipe, which can be read only once.
  if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored)) {
    auto list = about_file(path, [&]() -> std::optional<NodeList> {
      const InputFile file(path);
      if (!is_matlab(file.bytes(0, kHeadBytes))) return std::nullopt;
      return nodes_from_matlab(file, map, monitor);
    });
    if (list) return *std::move(list);
  }
  return nodes_from_table(path, map, monitor);
}

}  // namespace prm
