#pragma once

#include "kernels/base/profile.hpp"
#include "kernels/model/roadmap_data.hpp"

namespace prm {

/// Hands a roadmap to its sink, timed as the stage "write". The CPU repeats a build that the GPU
/// failed, with the same bits, so whatever the sink has had already is passed over.
class Delivery {
 public:
  /// Without a sink it does nothing.
  Delivery(RoadmapSink* sink, const RoadmapData& roadmap, Profile& profile)
      : sink_(sink), roadmap_(roadmap), profile_(profile) {}

  bool has_sink() const { return sink_ != nullptr; }
  void begin();
  void rows(RowBlock block);
  void finish();

 private:
  RoadmapSink* sink_;
  const RoadmapData& roadmap_;
  Profile& profile_;
  bool begun_ = false;
  std::int32_t rows_done_ = 0;
};

}  // namespace prm
