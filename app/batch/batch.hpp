#pragma once

#include <functional>
#include <span>

#include "app/batch/read_ahead.hpp"
#include "app/batch/record.hpp"
#include "app/pipeline/context.hpp"

namespace prm {

struct BatchSteps {
  /// Makes the job for a map as it was read.
  std::function<BuildJob(DecodedMap read, const BatchItem& item, const Monitor& monitor)> make_job;
  /// Told of each map once, in order, on any thread. What it throws ends the batch.
  std::function<void(MapRecord record)> on_done;
};

/// Builds the items, whose maps `maps` hands over. A map that fails is recorded and the rest go on.
void run_batch(Context& context, std::span<const BatchItem> items, ReadAhead& maps,
               const BatchSteps& steps, const Monitor& monitor);

/// Throws kRuntime if the folder is not there and cannot be made.
void create_folder(const std::filesystem::path& folder);

}  // namespace prm
