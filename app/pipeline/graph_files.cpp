#include "app/pipeline/graph_files.hpp"

#include "io/graphs/read_graph.hpp"
#include "io/zones/speed_limits.hpp"

namespace prm {

void add_graph_files(BuildJob& job, const Settings& settings, ThreadPool& threads,
                     const Monitor& monitor) {
  if (!has_graph_files(settings)) return;
  if (job.settings.store == Store::kMatrices) {
    throw Error(
        Failure::kUsage,
        "--graph and --speed-zones need a stored graph; give --store graph or --store both");
  }
  if (!settings.graph.empty()) {
    if (job.settings.connect.kind != Connect::Kind::kAll)
      monitor.warn("--connect is ignored: --graph has its own edges");
    job.settings.connect = {Connect::Kind::kGiven};
    job.graph = std::make_shared<GivenGraph>(
        read_graph(settings.graph, job.map, monitor, settings.runtime.memory_limit));
    job.provenance.add_source(settings.graph);
  }
  add_speed_zones(job.map, settings.speed_zones, threads, monitor, settings.runtime.memory_limit);
  for (const std::string& file : settings.speed_zones) job.provenance.add_source(file);
  if (job.settings.stored() == Store::kMatrices) job.settings.store = Store::kBoth;
}

}  // namespace prm
