#pragma once

#include <optional>
#include <string>

#include "config/settings/settings.hpp"
#include "io/maps/provenance.hpp"
#include "io/maps/read_nodes.hpp"

namespace prm {

struct BuildJob {
  /// Its waypoints become nodes and get routes; clear or replace them first if they should not.
  Map map;
  std::optional<NodeList> nodes;  ///< In place of sampling.
  BuildSettings settings;
  /// Also run the other back end, or the plain walk where there is no other, and compare.
  bool verify = false;
  /// Free space where the sink writes. A roadmap that would not fit is refused before any work.
  std::optional<std::uint64_t> disk_bytes;
  std::string map_name = "the map";         ///< For messages.
  Provenance provenance;                    ///< The map's, with the job's other files as sources.
  std::string zones;                        ///< What `add_zones` said of the map's, for the record.
  std::shared_ptr<const GivenGraph> graph;  ///< In place of sampling and connecting.

  /// Those of `nodes` or `graph`; none where they are still to be chosen.
  std::optional<std::int64_t> given_node_count() const;
  /// The settings as the roadmap stores them. With given nodes, the sampler is "given".
  SettingsRecord record() const;
};

}  // namespace prm
