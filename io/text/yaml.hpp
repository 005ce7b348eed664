#pragma once

#include <yaml-cpp/yaml.h>

#include <string_view>

#include "io/text/table.hpp"

namespace prm {

/// Throws kInput, naming the line, for what is not one valid YAML document.
YAML::Node parse_yaml(std::string_view text);

/// Hands over each point of a list, or of a mapping from names to points (see docs/points.md).
/// Throws kInput, naming the line, for an entry that is no point.
void visit_yaml_points(const YAML::Node& root, const Map& map, const Monitor& monitor,
                       const RowVisitor& on_row);

}  // namespace prm
