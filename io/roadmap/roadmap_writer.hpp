#pragma once

#include <filesystem>
#include <memory>

#include "io/files/output_file.hpp"
#include "kernels/base/monitor.hpp"
#include "kernels/model/roadmap_data.hpp"

namespace prm {

/// Streams a build into a roadmap file, which appears when `finish` returns and not otherwise.
/// Failures throw kRuntime.
class RoadmapWriter : public RoadmapSink {
 public:
  /// Throws at once if the target cannot be written. Only the monitor's cancel flag is kept.
  /// Under a tight `memory_limit` it does without the buffers that keep a fast disk busy.
  explicit RoadmapWriter(const std::filesystem::path& target, const Monitor& monitor = {},
                         std::uint64_t memory_limit = 0);
  ~RoadmapWriter() override;

  void begin(const RoadmapData& roadmap) override;
  /// Never calls HDF5, so another thread may do so meanwhile.
  void rows(const RowBlock& block) override;
  void finish(const RoadmapData& roadmap) override;
  /// In place of `finish`. Committing the result waits for the disk but calls no HDF5, so another
  /// thread may do it.
  std::unique_ptr<OutputFile> finish_uncommitted(const RoadmapData& roadmap);

 private:
  class Draft;

  std::filesystem::path target_;
  Monitor monitor_;
  std::unique_ptr<Draft> draft_;
};

}  // namespace prm
