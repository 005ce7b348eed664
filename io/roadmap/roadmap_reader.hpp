#pragma once

#include <filesystem>
#include <memory>

#include "io/roadmap/format.hpp"
#include "kernels/base/monitor.hpp"
#include "kernels/model/roadmap_data.hpp"

namespace prm {

class CheckedFile;

/// Whether the file claims to be a roadmap, sound or not. False if it cannot be opened as HDF5.
bool is_roadmap(const std::filesystem::path& file);

/// What a roadmap file says of itself, without its cells, nodes and edges.
struct RoadmapSummary : roadmap_format::Header {
  Contents contents;
  Extent extent;
  Geometry geometry;
  SourceLayout layout;
  std::vector<Waypoint> waypoints;
};

/// Which matrices to read.
struct Matrices {
  bool collisions = false;
  bool distances = false;
  bool steps = false;
};

/// An open roadmap file. Every member checks all that it reads, and throws kInput for a file that
/// is truncated, altered, inconsistent or of a newer format, and kLimit for one past the limits.
class RoadmapReader {
 public:
  /// Reads only the summary, in time that does not grow with the roadmap.
  explicit RoadmapReader(const std::filesystem::path& file);
  ~RoadmapReader();

  const RoadmapSummary& summary() const { return summary_; }

  /// Everything but the matrices.
  RoadmapData read(const Monitor& monitor = {}) const;

  /// Hands over the chosen matrices, which the file must hold, a few megabytes at a time.
  /// Checksums are known only after the last block: trust nothing until this returns.
  void stream(Matrices matrices, const RowConsumer& consumer, const Monitor& monitor = {}) const;

 private:
  std::filesystem::path path_;
  std::unique_ptr<const CheckedFile> file_;
  RoadmapSummary summary_;
};

}  // namespace prm
