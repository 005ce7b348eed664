#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "app/api/context.hpp"
#include "io/roadmap/roadmap_reader.hpp"
#include "kernels/model/roadmap_data.hpp"
#include "kernels/search/planner.hpp"

namespace prm::api {

/// A sink that keeps a whole roadmap in memory. N is kept as bits; D and the steps follow from the
/// nodes. Once it is finished, any number of threads may use its const members.
class KeptRoadmap : public RoadmapSink {
 public:
  explicit KeptRoadmap(std::shared_ptr<SharedContext> context) : context_(std::move(context)) {}

  /// Throws kLimit if N would not fit the context's memory limit.
  void begin(const RoadmapData& roadmap) override;
  void rows(const RowBlock& block) override;
  void finish(const RoadmapData& roadmap) override { roadmap_ = roadmap; }

  const RoadmapData& roadmap() const { return roadmap_; }
  SharedContext& context() const { return *context_; }

  /// Fills the matrices that the block points to.
  void fill(const RowBlock& block) const;
  /// Gives another sink what this one got.
  void replay(RoadmapSink& sink, const Monitor& monitor) const;
  /// Made on the first call.
  const Planner& planner() const;

 private:
  void stream(Matrices matrices, const RowConsumer& consumer) const;

  std::shared_ptr<SharedContext> context_;
  RoadmapData roadmap_;
  std::vector<std::uint8_t> collisions_;  ///< Each row starts a new byte.
  mutable std::mutex planner_mutex_;
  mutable std::optional<Planner> planner_;
};

}  // namespace prm::api

struct prm_roadmap : prm::api::KeptRoadmap {
  using KeptRoadmap::KeptRoadmap;
};
