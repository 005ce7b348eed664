#include "kernels/search/tour.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "kernels/base/bits.hpp"

namespace prm {
namespace {

/// Held and Karp's recurrence, over the sets of stops that are still to visit.
std::vector<std::int32_t> exact_tour(const LegLengths& legs, bool closed) {
  // Bit i of a set stands for stop i + 1.
  const std::uint32_t sets = 1U << (legs.stops - 1);
  std::vector<double> rest_m(std::size_t{sets} * legs.stops);
  const auto best_next = [&](std::uint32_t left, int at) {
    std::pair best(std::numeric_limits<double>::infinity(), 0);
    for (std::uint32_t bits = left; bits != 0; bits &= bits - 1) {
      const int next = lowest_bit(bits) + 1;
      const double length_m =
          legs(at, next) + rest_m[(left ^ 1U << (next - 1)) * legs.stops + next];
      if (length_m < best.first) best = {length_m, next};
    }
    return best;
  };
  for (int at = 0; at < legs.stops; ++at) rest_m[at] = closed ? legs(at, 0) : 0;
  for (std::uint32_t left = 1; left < sets; ++left) {
    for (std::uint32_t done = ~left & (sets - 1); done != 0; done &= done - 1) {
      const int at = lowest_bit(done) + 1;
      rest_m[left * legs.stops + at] = best_next(left, at).first;
    }
  }
  std::vector<std::int32_t> order{0};
  for (std::uint32_t left = sets - 1; left != 0; left ^= 1U << (order.back() - 1)) {
    order.push_back(best_next(left, order.back()).second);
  }
  return order;
}

std::vector<std::int32_t> nearest_first(const LegLengths& legs) {
  std::vector<std::int32_t> order(legs.stops);
  std::iota(order.begin(), order.end(), 0);
  for (auto next = order.begin() + 1; next != order.end(); ++next) {
    const auto rank = [&](std::int32_t stop) { return std::pair(legs(next[-1], stop), stop); };
    std::iter_swap(next, std::ranges::min_element(next, order.end(), {}, rank));
  }
  return order;
}

/// Reverses each stretch that is shorter the other way round, and says whether there was one.
bool reverse_stretches(std::vector<std::int32_t>& order, const LegLengths& legs, bool closed) {
  bool changed = false;
  for (int first = 1; first < legs.stops; ++first) {
    for (int last = first + 1; last < legs.stops; ++last) {
      const auto joints_m = [&](int head, int tail) {
        const bool goes_on = closed || last + 1 < legs.stops;
        return legs(order[first - 1], order[head]) +
               (goes_on ? legs(order[tail], order[(last + 1) % legs.stops]) : 0);
      };
      // The margin keeps rounding from going round in circles.
      if (joints_m(last, first) < joints_m(first, last) * (1 - 1e-12)) {
        std::reverse(order.begin() + first, order.begin() + last + 1);
        changed = true;
      }
    }
  }
  return changed;
}

}  // namespace

std::vector<std::int32_t> shortest_tour(const LegLengths& legs, bool closed,
                                        const Monitor& monitor) {
  if (legs.stops == 0) return {};
  if (legs.stops <= kMostStopsOfExactTour) return exact_tour(legs, closed);
  std::vector<std::int32_t> order = nearest_first(legs);
  while (reverse_stretches(order, legs, closed)) monitor.check();
  return order;
}

double tour_length(const LegLengths& legs, std::span<const std::int32_t> order, bool closed) {
  double length_m = 0;
  for (std::size_t i = 1; i < order.size(); ++i) length_m += legs(order[i - 1], order[i]);
  return closed && !order.empty() ? length_m + legs(order.back(), order.front()) : length_m;
}

}  // namespace prm
