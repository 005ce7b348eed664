#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "kernels/base/monitor.hpp"
#include "kernels/model/map.hpp"

namespace prm {

struct NodeList {
  std::vector<Point> points;
  /// Names a row in messages: "nodes.csv, line 7", or "nodes.mat, node(7)".
  std::function<std::string(std::size_t row)> describe;

  std::string name_of(std::size_t row) const {
    return describe ? describe(row) : "node " + std::to_string(row);
  }
};

/// `--nodes-from`: a table of world x, y[, z], or a MATLAB file whose `node`, or only vector, holds
/// 1-based linear indices into the array that the map was read from. Throws kInput or kLimit naming
/// the file.
NodeList read_nodes(const std::filesystem::path& path, const Map& map, const Monitor& monitor = {});

}  // namespace prm
