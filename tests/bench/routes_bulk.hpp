#pragma once

#include <span>

namespace prm::bench {

/// Prints the times of many routes and of a matrix on each map, from a fresh roadmap, on the GPU
/// and on all threads of the CPU. Returns 1 if their results differ.
int run_bulk(std::span<char*> maps);

}  // namespace prm::bench
