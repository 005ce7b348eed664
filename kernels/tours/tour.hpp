#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/base/monitor.hpp"

// Orders the stops of a tour: the travelling salesman problem on a matrix of lengths.

namespace prm {

inline constexpr int kMostStopsOfExactTour = 16;

/// The lengths from each stop to each: finite, row-major. They may differ by direction.
struct LegLengths {
  int stops = 0;
  std::vector<double> lengths_m;

  double operator()(int from, int to) const { return lengths_m[from * stops + to]; }
  bool is_symmetric() const;
};

/// The order in which to visit all stops, from stop 0: the shortest for up to
/// kMostStopsOfExactTour, and beyond that a short one, which depends on the lengths alone.
/// A closed tour counts the way back, but does not repeat stop 0.
std::vector<std::int32_t> shortest_tour(const LegLengths& legs, bool closed,
                                        const Monitor& monitor = {});

}  // namespace prm
