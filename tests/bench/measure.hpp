#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "kernels/base/profile.hpp"
#include "kernels/model/map.hpp"

namespace prm::bench {

/// A map with uniform nodes. The baseline takes them in random order, and a byte per cell.
struct Job {
  BitGrid blocked;
  Point resolution;
  std::vector<Cell> nodes;

  std::vector<Cell> shuffled_nodes() const;
  std::vector<std::uint8_t> byte_grid() const;
};

struct Timing {
  double seconds = 0;
  /// Counted outside the timing, to show that every contender did the same job.
  std::int64_t free_pairs = 0;
};

/// The median of `runs` runs, after one that warms up unless there is only one.
inline double median_seconds(int runs, const std::function<void()>& work) {
  if (runs > 1) work();
  std::vector<double> seconds;
  for (int run = 0; run < runs; ++run) {
    const Stopwatch watch;
    work();
    seconds.push_back(watch.seconds());
  }
  std::sort(seconds.begin(), seconds.end());
  return seconds[runs / 2];
}

}  // namespace prm::bench
