#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "app/pipeline/build.hpp"

namespace prm {

/// Keeps all that a build delivers, and checks the order that it comes in.
struct Kept : RoadmapSink {
  void begin(const RoadmapData& roadmap) override;
  void rows(const RowBlock& block) override;
  void finish(const RoadmapData& roadmap) override;

  /// Replays it all as one block.
  void replay(RoadmapSink& sink);
  bool same_datasets(const Kept& other) const;

  RoadmapData stored;
  std::vector<std::uint8_t> collisions;
  std::vector<float> distances;
  bool begun = false;
  bool finished = false;
};

/// A small 3D map with three waypoints, and enough nodes for several row blocks.
BuildJob small_job();
Kept build_on(const RuntimeSettings& runtime, const BuildJob& job, const Monitor& monitor = {});
Kept build_on_cpu(const BuildJob& job, const Monitor& monitor = {});

/// A monitor that appends its notes and warnings to `log`.
Monitor logging_to(std::string& log);

testing::AssertionResult mentions(const std::string& text, const std::string& part);

}  // namespace prm
