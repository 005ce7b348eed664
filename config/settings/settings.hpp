#pragma once

#include <cstdint>
#include <optional>

#include "kernels/model/map.hpp"
#include "kernels/model/requests.hpp"
#include "kernels/model/roadmap_data.hpp"

namespace prm {

enum class Store { kMatrices, kGraph, kBoth };

/// Everything that decides a roadmap's datasets, besides its inputs.
struct BuildSettings {
  Sampling sampling;
  RobotModel robot;
  Connect connect;
  /// By default matrices when all pairs are connected, else a graph.
  std::optional<Store> store;
  bool one_way = false;  ///< Of lanes.
  bool steps = false;
  bool closed_tour = false;
  bool keep_order = false;  ///< The tour takes the waypoints as they are listed.
  double clearance_m = 0;   ///< Of the routes between the waypoints.
  double snap_m = 0;        ///< How far a blocked waypoint or end may move.
  /// Where routes run. By default that is as the roadmap was built, and at a build on drawn edges.
  std::optional<On> on;

  TourRule tour_rule() const { return {closed_tour, keep_order}; }
  Store stored() const;
  RoadmapRules rules() const;
  Contents contents() const;
  /// Throws kUsage or kLimit, naming the option.
  void validate() const;
  /// As a roadmap stores them; equal settings give equal records.
  SettingsRecord record() const;
};

enum class BackendChoice { kAuto, kCuda, kCpu };

/// How the work is done. None of this changes a result.
struct RuntimeSettings {
  BackendChoice backend = BackendChoice::kAuto;
  int threads = 0;                 ///< 0: as many as the process may use.
  std::uint64_t memory_limit = 0;  ///< Bytes, on the host and on the device each. 0: what is free.
  /// Write results straight into mapped pinned memory, as on an integrated GPU.
  bool mapped_memory = false;

  friend bool operator==(const RuntimeSettings&, const RuntimeSettings&) = default;
};

}  // namespace prm
