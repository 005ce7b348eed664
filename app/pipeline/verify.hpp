#pragma once

#include <memory>

#include "kernels/base/monitor.hpp"
#include "kernels/base/thread_pool.hpp"
#include "kernels/model/roadmap_data.hpp"

namespace prm {

class Backend;
class CollisionWorld;
class Comparison;
class NodeChecker;
class RowSource;
class VehicleSpace;

/// Rechecks whatever is replayed into it with the plain walk, on the roadmap's own map: the nodes,
/// every entry of the matrices, every edge of the graph and every leg of the routes.
/// The plain walk needs cell centres, so pairs of other nodes get the build's own test again.
/// So do a vehicle's poses; its routes get the stricter test of a path from anywhere.
/// Throws kMismatch at the first difference.
class RoadmapVerifier : public RoadmapSink {
 public:
  explicit RoadmapVerifier(ThreadPool& threads, Monitor monitor = {});
  ~RoadmapVerifier() override;

  void begin(const RoadmapData& roadmap) override;
  void rows(const RowBlock& block) override;
  void finish(const RoadmapData& roadmap) override;

  std::int64_t values_compared() const;

 private:
  std::unique_ptr<RowSource> true_rows(const RoadmapData& roadmap, bool distances, bool steps);
  void check_graph(const RoadmapData& roadmap);
  void check_given_edges(const RoadmapData& roadmap) const;
  std::int64_t count_free_pairs(const RoadmapData& roadmap);
  void count_free_entries(const RowBlock& block);
  void check_routes(const RoadmapData& roadmap);
  void begin_poses(const RoadmapData& roadmap);
  void check_drives(const RoadmapData& roadmap);
  void require_free(const char* what, std::span<const Cell> cells, std::span<const NodePair> pairs);

  ThreadPool& threads_;
  Monitor monitor_;
  std::shared_ptr<Backend> plain_;
  std::unique_ptr<CollisionWorld> world_;
  std::unique_ptr<NodeChecker> checker_;  ///< Only for a given graph or nodes off centre.
  std::unique_ptr<VehicleSpace> vehicle_;
  std::unique_ptr<Comparison> comparison_;
  std::int64_t segments_ = 0;
  std::int64_t free_entries_ = 0;
};

}  // namespace prm
