#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <string>

namespace prm::bench {

/// The processor time of the calling thread, to which other work on the machine adds little.
inline double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

/// How a planner did on a list of queries.
struct QueryTiming {
  double seconds = 0;
  int solved = 0;
  int colliding = 0;  ///< Of the solved.

  std::string columns(double queries) const {
    return fmt::format("{:.1f} | {:.1f}% | {:.1f}%", 1e6 * seconds / queries,
                       100 * solved / queries, 100.0 * colliding / std::max(solved, 1));
  }
};

}  // namespace prm::bench
