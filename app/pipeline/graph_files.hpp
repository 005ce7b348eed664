#pragma once

#include "app/pipeline/build_job.hpp"
#include "config/settings/options.hpp"

namespace prm {

class ThreadPool;

inline bool has_graph_files(const Settings& settings) {
  return !settings.graph.empty() || !settings.speed_zones.empty();
}

/// Reads the files of `--graph` and `--speed-zones` into a job that has its map and its settings,
/// and makes it store a graph. Throws kUsage, kInput or kLimit. May call HDF5.
void add_graph_files(BuildJob& job, const Settings& settings, ThreadPool& threads,
                     const Monitor& monitor);

}  // namespace prm
