#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "kernels/model/requests.hpp"
#include "kernels/search/search_memory.hpp"

// The small types by which callers configure searches and receive their results.

namespace prm {

struct SearchOptions {
  Effort effort = Effort::kUsual;
  /// The memory budget. Its limit never changes a route.
  std::shared_ptr<SearchMemory> memory = std::make_shared<SearchMemory>();
};

/// A job's size, for choosing where it runs.
struct Workload {
  double routes = 0;
  double sources = 0;  ///< The rows of a matrix of lengths, whose columns are the targets.
  double targets = 0;
};

/// Takes whole rows of a matrix of lengths in metres, in order, and may change them.
using LengthConsumer = std::function<void(std::int64_t first_row, std::span<float> rows)>;

/// Where a matrix of lengths goes.
struct LengthSink {
  LengthConsumer take;
  /// The whole matrix, if it is wanted in the GPU's memory. Rows that a GPU makes go straight
  /// there, and `take` then gets that memory.
  float* on_gpu = nullptr;
};

}  // namespace prm
