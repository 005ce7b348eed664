#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "app/batch/map_list.hpp"
#include "app/pipeline/build.hpp"
#include "app/pipeline/current_error.hpp"

namespace prm {

/// What became of one map of a batch.
struct MapRecord {
  enum class Status { kOk, kSkipped, kFailed };

  BatchItem item;
  Status status = Status::kFailed;
  std::string error;
  std::vector<std::string> warnings;
  std::int64_t nodes = 0;
  std::int64_t edges = 0;
  std::int64_t components = 0;
  std::string backend;
  double read_s = 0;
  double build_s = 0;
  double commit_s = 0;  ///< Waiting for the disk, beside the next builds.
  Profile profile;
  std::optional<Verification> verification;

  /// A step that throws costs this one map, unless the batch was cancelled.
  template <class Step>
  void attempt(const Monitor& batch, const Step& step) {
    try {
      step();
    } catch (...) {
      batch.check();
      status = Status::kFailed;
      error = current_error().what();
    }
  }
};

constexpr std::string_view name_of(MapRecord::Status status) {
  constexpr std::string_view kNames[] = {"ok", "skipped", "failed"};
  return kNames[static_cast<int>(status)];
}

}  // namespace prm
