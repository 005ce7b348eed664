#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "kernels/base/monitor.hpp"
#include "kernels/model/given_graph.hpp"
#include "kernels/model/map.hpp"

namespace prm {

/// `--graph`: a Nav2 GeoJSON graph or a table of edges, in the map's metres (docs/graphs.md). An
/// edge from a node to itself is dropped, and a repeated or missing id gets a new one, with a note.
/// Throws kInput or kLimit, also if no node lies on the map.
GivenGraph parse_graph(std::string_view text, const Map& map, const Monitor& monitor = {});

/// The same for a file, which every message names. A `memory_limit` of 0 is none.
GivenGraph read_graph(const std::filesystem::path& file, const Map& map,
                      const Monitor& monitor = {}, std::uint64_t memory_limit = 0);

}  // namespace prm
