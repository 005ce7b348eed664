#include "kernels/tours/directed_tour.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "kernels/sampling/random.hpp"

namespace prm {
namespace {

constexpr int kSuccessors = 10;
constexpr int kKicksPerStop = 20;
constexpr int kLeastKicks = 4000;
/// A kick reorders a stretch of at most this many stops.
constexpr int kKickWidth = 50;

/// A closed tour. An open one is closed by legs back to stop 0 that cost nothing.
class DirectedCycle {
 public:
  DirectedCycle(const LegLengths& legs, bool closed)
      : legs_(legs),
        closed_(closed),
        scale_(0x1p36 / std::max(std::ranges::max(legs.lengths_m), 1e-100)),
        stops_(legs.stops),
        places_(legs.stops),
        successors_(legs.stops) {
    std::iota(stops_.begin(), stops_.end(), 0);
    for (int from = 0; from < legs.stops; ++from) {
      const auto rank = [&](int to) { return std::tuple(to == from, cost(from, to), to); };
      successors_[from].resize(std::min(kSuccessors, legs.stops - 1));
      std::ranges::partial_sort_copy(stops_, successors_[from], {}, rank, rank);
    }
    for (auto next = stops_.begin() + 1; next != stops_.end(); ++next) {
      std::iter_swap(next, std::ranges::min_element(next, stops_.end(), {},
                                                    [&](int to) { return cost(next[-1], to); }));
      places_[*next] = static_cast<int>(next - stops_.begin());
    }
  }

  const std::vector<int>& stops() const { return stops_; }
  void set(const std::vector<int>& stops) {
    stops_ = stops;
    for (int place = 0; place < legs_.stops; ++place) places_[stops_[place]] = place;
  }

  /// Cuts the legs that leave three stops, and lets the two stretches between them change places.
  /// Returns the gain, and appends the stops that got new legs.
  std::int64_t exchange(std::array<int, 3> cuts, std::vector<int>& touched) {
    std::ranges::sort(cuts, {}, [&](int stop) { return places_[stop]; });
    std::int64_t gain = 0;
    for (int k = 0; k < 3; ++k) {
      gain += cost(cuts[k], after(cuts[k])) - cost(cuts[k], after(cuts[(k + 1) % 3]));
      touched.push_back(cuts[k]);
    }
    const auto past = [&](int k) { return stops_.begin() + places_[cuts[k]] + 1; };
    const std::ranges::subrange moved(past(0), past(2));
    std::ranges::rotate(moved, past(1));
    for (auto at = moved.begin(); at != moved.end(); ++at)
      places_[*at] = static_cast<int>(at - stops_.begin());
    return gain;
  }

  /// Makes the first exchange that gains by giving this stop a nearer successor.
  std::int64_t improve(int a, std::vector<int>& touched) {
    const auto ahead = [&](int stop) {
      return (places_[stop] - places_[a] + legs_.stops - 1) % legs_.stops;
    };
    for (const int second : successors_[a]) {
      const std::int64_t first_gain = cost(a, after(a)) - cost(a, second);
      if (first_gain <= 0) break;
      const int b = before(second);
      for (const int third : successors_[b]) {
        const std::int64_t gain = first_gain + cost(b, second) - cost(b, third);
        if (gain <= 0) break;
        const int c = before(third);
        if (ahead(third) > ahead(second) && gain + cost(c, third) > cost(c, after(a)))
          return exchange({a, b, c}, touched);
      }
    }
    return 0;
  }

 private:
  std::int64_t cost(int from, int to) const {
    return to == 0 && !closed_ ? 0 : static_cast<std::int64_t>(legs_(from, to) * scale_);
  }
  int after(int stop) const { return stops_[(places_[stop] + 1) % legs_.stops]; }
  int before(int stop) const { return stops_[(places_[stop] + legs_.stops - 1) % legs_.stops]; }

  const LegLengths& legs_;
  bool closed_;
  double scale_;
  std::vector<int> stops_;  ///< Stop 0 stays first.
  std::vector<int> places_;
  std::vector<std::vector<int>> successors_;  ///< Per stop, the nearest first.
};

/// Two exchanges that interlock, which no single one undoes. Returns their gain.
std::int64_t kick_directed(DirectedCycle& cycle, Random random, std::vector<int>& touched) {
  const std::uint64_t count = cycle.stops().size();
  const std::uint64_t step = std::min<std::uint64_t>(count, kKickWidth) / 4;
  std::array<int, 4> cuts{};
  for (std::uint64_t k = 0, place = random(0) % count; k < cuts.size(); ++k)
    cuts[k] = cycle.stops()[(place += 1 + random(k + 1) % step) % count];
  const std::int64_t gain = cycle.exchange({cuts[0], cuts[1], cuts[2]}, touched);
  return gain + cycle.exchange({cuts[0], cuts[1], cuts[3]}, touched);
}

}  // namespace

std::vector<std::int32_t> search_directed_tour(const LegLengths& legs, bool closed,
                                               const Monitor& monitor) {
  DirectedCycle cycle(legs, closed);
  std::vector<int> best = cycle.stops();
  std::vector<int> touched = best;
  for (int round = 0; round < std::max(kLeastKicks, kKicksPerStop * legs.stops); ++round) {
    monitor.check();
    std::int64_t gain = round == 0 ? 0 : kick_directed(cycle, Random(round), touched);
    for (std::size_t done = 0; done < touched.size();)
      gain += cycle.improve(touched[done++], touched);
    touched.clear();
    if (gain >= 0) best = cycle.stops();
    if (gain < 0) cycle.set(best);
  }
  return best;
}

}  // namespace prm
