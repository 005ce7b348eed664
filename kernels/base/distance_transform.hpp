#pragma once

#include <cmath>
#include <vector>

namespace prm {

/// The second pass of a distance transform, along one row of `count` cells (Felzenszwalb and
/// Huttenlocher, "Distance Transforms of Sampled Functions", 2012). `across(x)` is the distance
/// from cell x to the nearest source in its column. Once all of those are read, `put(x, distance)`
/// gets the distance to the nearest source anywhere. Distances are in units of a cell's width.
template <class Across, class Put>
void transform_row(int count, Across across, Put put) {
  struct Parabola {
    int x;
    double height;
    double lowest_from;
  };
  std::vector<Parabola> envelope;
  for (int x = 0; x < count; ++x) {
    const double rise = across(x);
    Parabola next{x, rise * rise, -HUGE_VAL};
    for (; !envelope.empty(); envelope.pop_back()) {
      const Parabola& last = envelope.back();
      next.lowest_from = ((next.height - last.height) / (x - last.x) + x + last.x) / 2;
      if (next.lowest_from > last.lowest_from) break;
    }
    envelope.push_back(next);
  }
  for (int x = count - 1; x >= 0; --x) {
    while (envelope.back().lowest_from > x) envelope.pop_back();
    const double along = x - envelope.back().x;
    put(x, std::sqrt(along * along + envelope.back().height));
  }
}

}  // namespace prm
