#include "kernels/tours/tour_costs.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/roadmap/connectivity.hpp"

namespace prm {
namespace {

constexpr int kNearest = 8;
constexpr int kMostDirections = 8;
constexpr int kAscentSteps = 30;

/// The nearest stops, and the nearest in each direction, which lead out of a cluster or an aisle.
std::vector<int> neighbours_of(int from, const LegLengths& legs) {
  const double* lengths_m = &legs.lengths_m[from * legs.stops];
  const auto length = [&](int stop) { return lengths_m[stop]; };
  std::vector<int> left(legs.stops);
  std::iota(left.begin(), left.end(), 0);
  left.erase(left.begin() + from);
  std::vector<int> found(std::min(kNearest, legs.stops - 1));
  std::ranges::partial_sort_copy(left, found, [&](int a, int b) {
    return length(a) != length(b) ? length(a) < length(b) : a < b;
  });
  for (int taken = found[0], count = 0; count < kMostDirections; ++count) {
    // A stop that is nearer to the one taken, or in its place, lies in the same direction.
    const double* from_taken_m = &legs.lengths_m[taken * legs.stops];
    std::size_t kept = 0;
    for (const int stop : left) {
      left[kept] = stop;
      kept += from_taken_m[stop] >= std::max(length(stop), 1e-100) ? 1 : 0;
    }
    if (kept == 0) break;
    left.resize(kept);
    taken = found.emplace_back(std::ranges::min(left, {}, length));
  }
  return found;
}

}  // namespace

TourCosts::TourCosts(const LegLengths& legs, bool closed, const Monitor& monitor)
    : legs_(legs),
      scale_(kLongest / std::max(std::ranges::max(legs.lengths_m), 1e-100)),
      penalties_(legs.stops + (closed ? 0 : 1)),
      candidates_(stops()) {
  std::vector<Leg> sparse;
  for (int from = 0; from < legs.stops; ++from) {
    monitor.check();
    for (const int to : neighbours_of(from, legs)) {
      sparse.push_back({(*this)(from, to), std::min(from, to), std::max(from, to)});
    }
  }
  std::ranges::sort(sparse);
  sparse.erase(std::unique(sparse.begin(), sparse.end()), sparse.end());
  set_penalties(sparse, monitor);

  for (int from = 1; from < legs.stops && !closed; ++from) {
    sparse.push_back({(*this)(from, legs.stops), from, legs.stops});
  }
  std::ranges::sort(sparse);
  for (const auto [cost, a, b] : sparse) {
    if (candidates_[a].size() < kMostCandidates) candidates_[a].push_back({cost, a, b});
    if (candidates_[b].size() < kMostCandidates) candidates_[b].push_back({cost, b, a});
  }
}

/// Held and Karp's ascent: the penalties change until the minimum spanning tree is close to a path.
/// Then the legs that a short tour needs are the cheap ones.
void TourCosts::set_penalties(std::vector<Leg>& legs, const Monitor& monitor) {
  const int count = legs_.stops;
  // Each stop moves at the scale of its own third-nearest leg, since densities differ.
  std::vector<Cost> scales(count);
  std::vector<int> seen(count);
  for (const Leg leg : legs) {
    for (const int stop : {leg.from, leg.to}) {
      if (++seen[stop] <= 3) scales[stop] = leg.cost;
    }
  }
  std::vector<int> earlier(count);
  for (int left = kAscentSteps; left > 0; --left) {
    monitor.check();
    std::vector<int> excess(count, -2);
    Components tree(count);
    for (const Leg leg : legs) {
      if (!tree.join(leg.from, leg.to)) continue;
      ++excess[leg.from];
      ++excess[leg.to];
    }
    if (stops() > count) {  // The extra stop's two cheapest legs.
      ++excess[0];
      ++excess[std::min_element(&penalties_[1], &penalties_[count]) - penalties_.data()];
    }
    for (int stop = 0; stop < count; ++stop) {
      const Cost step = scales[stop] * left / (kAscentSteps * 14);
      penalties_[stop] += step * (2 * excess[stop] + earlier[stop]);
    }
    earlier = std::move(excess);
    for (Leg& leg : legs) leg.cost = (*this)(leg.from, leg.to);
    std::ranges::sort(legs);
  }
}

}  // namespace prm
