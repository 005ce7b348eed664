#pragma once

#include <chrono>
#include <string>
#include <vector>

// Measures the time of each named stage of a job.

namespace prm {

struct Stage {
  std::string name;
  double seconds = 0;
  double size = 0;  ///< How much was handled, in `unit`.
  std::string unit;
};

/// Where the time went. Stages may overlap, so they need not add up to the whole.
class Profile {
 public:
  /// Adds to the stage of that name, or appends it.
  void add(const Stage& stage);
  const std::vector<Stage>& stages() const { return stages_; }

 private:
  std::vector<Stage> stages_;
};

class Stopwatch {
 public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Shows its scope in NVIDIA's profilers, where the build has NVTX.
class TraceRange {
 public:
  explicit TraceRange(const char* name);
  ~TraceRange();
  TraceRange(const TraceRange&) = delete;
  TraceRange& operator=(const TraceRange&) = delete;
};

/// Times its scope as a stage of a profile, and as an NVTX range.
class StageTimer {
 public:
  /// The profile may be null, as a Monitor's is.
  StageTimer(Profile* profile, const char* name, double size, const char* unit)
      : profile_(profile), stage_{name, 0, size, unit}, range_(name) {}
  ~StageTimer() {
    stage_.seconds = watch_.seconds();
    if (profile_ != nullptr) profile_->add(stage_);
  }

  /// For a size that is known only afterwards.
  void set_size(double size) { stage_.size = size; }

 private:
  Profile* profile_;
  Stage stage_;
  TraceRange range_;
  Stopwatch watch_;
};

}  // namespace prm
