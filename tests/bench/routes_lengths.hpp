#pragma once

#include <span>

namespace prm::bench {

/// A matrix over `plan`, `plan` over the best by grid steps, and what the true radius costs a
/// matrix.
int run_lengths(std::span<char*> maps);

/// Queries on the roadmap, on one thread and on the GPU if there is one.
int run_roadmap(std::span<char*> maps);

}  // namespace prm::bench
