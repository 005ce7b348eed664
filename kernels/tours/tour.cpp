#include "kernels/tours/tour.hpp"

#include <limits>
#include <utility>

#include "kernels/base/bits.hpp"
#include "kernels/tours/directed_tour.hpp"
#include "kernels/tours/tour_search.hpp"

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

}  // namespace

bool LegLengths::is_symmetric() const {
  for (int from = 0; from < stops; ++from) {
    for (int to = 0; to < from; ++to) {
      if (lengths_m[from * stops + to] != lengths_m[to * stops + from]) return false;
    }
  }
  return true;
}

std::vector<std::int32_t> shortest_tour(const LegLengths& legs, bool closed,
                                        const Monitor& monitor) {
  if (legs.stops == 0) return {};
  if (legs.stops <= kMostStopsOfExactTour) return exact_tour(legs, closed);
  return legs.is_symmetric() ? search_tour(legs, closed, monitor)
                             : search_directed_tour(legs, closed, monitor);
}

}  // namespace prm
