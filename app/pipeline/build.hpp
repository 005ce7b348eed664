#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/pipeline/context.hpp"
#include "config/settings/settings.hpp"
#include "io/maps/read_nodes.hpp"
#include "kernels/base/profile.hpp"
#include "kernels/model/roadmap_data.hpp"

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
  std::string map_name = "the map";  ///< For messages.
  std::string map_options;           ///< The flags that it was read with, for the record.

  /// The settings as the roadmap stores them. With given nodes, the sampler is "given".
  SettingsRecord record() const;
};

struct Verification {
  std::string against;  ///< "cpu", "cuda" or "plain walk".
  Profile profile;
  std::int64_t values_compared = 0;
};

struct BuildResult {
  RoadmapData roadmap;
  std::string backend;  ///< "cuda" or "cpu": the one that finished the work.
  std::string device;   ///< For people: the GPU's name, or the thread count.
  Profile profile;
  std::optional<Verification> verification;
};

/// Chooses nodes, tests edges, plans between the waypoints, and hands it all to the sink.
/// Throws Error; on kMismatch, as on any other, the sink's `finish` is never called.
BuildResult build_roadmap(Context& context, BuildJob job, RoadmapSink& sink,
                          const Monitor& monitor = {});

}  // namespace prm
