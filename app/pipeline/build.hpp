#pragma once

#include "app/pipeline/build_job.hpp"
#include "app/pipeline/roadmap.hpp"
#include "kernels/backend/verifying_backend.hpp"

namespace prm {

struct BuildResult {
  Roadmap roadmap;
  std::string backend;  ///< "cuda" or "cpu": the one that finished the work.
  std::string device;   ///< For people: the GPU's name, or the thread count.
  Profile profile;
  std::optional<Verification> verification;
};

/// Chooses nodes, tests edges and plans between the waypoints. The roadmap keeps N, as bits.
BuildResult build_roadmap(const Context& context, BuildJob job, const Monitor& monitor = {});

/// The same, but all is handed to the sink and the matrices only stream past, so they may be of
/// any size. After an error, kMismatch too, the sink's `finish` is never called.
BuildResult build_roadmap(const Context& context, BuildJob job, RoadmapSink& sink,
                          const Monitor& monitor = {});

}  // namespace prm
