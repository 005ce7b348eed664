#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "kernels/model/requests.hpp"

namespace prm {

struct SearchOptions {
  Effort effort = Effort::kUsual;
  double memory_bytes = 0x1p62;  ///< In all. It changes no route.
  double used_bytes = 0;         ///< Of that, by everything but the planner.
};

/// A job's size, for choosing where it runs.
struct Workload {
  double routes = 0;
  double sources = 0;  ///< Of a matrix of lengths.
  double targets = 0;
};

/// Takes whole rows of a matrix of lengths in metres, in order, and may change them.
using LengthConsumer = std::function<void(std::int64_t first_row, std::span<float> rows)>;

}  // namespace prm
