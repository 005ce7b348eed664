#include "kernels/tours/tour_search.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <tuple>
#include <utility>

#include "kernels/sampling/random.hpp"
#include "kernels/tours/tour_costs.hpp"

namespace prm {
namespace {

using Cost = TourCosts::Cost;

/// How many reversals are tried at each depth of a chain.
constexpr std::array kBreadths{5, 2, 1, 1, 1, 1, 1, 1, 1, 1};
/// The work is counted in steps of chains, about one kick's for each stop.
constexpr std::int64_t kStepsPerStop = 200;
constexpr std::int64_t kLeastSteps = 40'000;
constexpr int kStopsPerCoarseStop = 8;
/// The width of a narrow kick, in stops.
constexpr int kNarrowWidth = 50;

/// A closed tour, and each stop's place in it. Places may be up to one round out of range.
struct Cycle {
  std::vector<int> stops;
  std::vector<int> places;

  int size() const { return std::ssize(stops); }
  int wrap(int place) const { return place + (place < 0 ? size() : place >= size() ? -size() : 0); }
  int at(int place) const { return stops[wrap(place)]; }
  int after(int stop) const { return at(places[stop] + 1); }
  void put(int place, int stop) { stops[places[stop] = wrap(place)] = stop; }

  /// Reverses the stretch that runs forward from one stop to the other, or else all the rest.
  void reverse(int from, int to) {
    int first = places[from];
    int count = wrap(places[to] - first) + 1;
    if (2 * count > size()) {
      first = wrap(first + count);
      count = size() - count;
    }
    for (int last = first + count - 1; first < last; ++first, --last) {
      const int stop = at(first);
      put(first, at(last));
      put(last, stop);
    }
  }
};

/// Takes a sample of stops that lie far apart, finds its tour, and gives each stop the rank of the
/// nearest of them. Chains are too short to mend a wrong order of whole clusters or branches.
std::vector<int> coarse_ranks(const LegLengths& legs, bool closed, const Monitor& monitor) {
  std::vector<int> ranks(legs.stops);
  LegLengths coarse{legs.stops / kStopsPerCoarseStop};
  if (coarse.stops < 8) return ranks;
  std::vector<int> sample;
  std::vector<double> gaps_m(legs.stops, std::numeric_limits<double>::infinity());
  for (int k = 0; k < coarse.stops; ++k) {
    const int far = sample.emplace_back(std::ranges::max_element(gaps_m) - gaps_m.begin());
    for (int stop = 0; stop < legs.stops; ++stop) {
      if (legs(far, stop) < gaps_m[stop])
        std::tie(gaps_m[stop], ranks[stop]) = std::pair(legs(far, stop), k);
    }
  }
  for (const int from : sample) {
    for (const int to : sample) coarse.lengths_m.push_back(legs(from, to));
  }
  const std::vector<std::int32_t> order = search_tour(coarse, closed, monitor);
  for (int& rank : ranks) rank = std::ranges::find(order, rank) - order.begin();
  return ranks;
}

/// Goes through the ranks, and within each always to the nearest stop.
Cycle first_cycle(const TourCosts& costs, const std::vector<int>& ranks) {
  std::vector<int> order(costs.stops());
  std::iota(order.begin(), order.end(), 0);
  Cycle cycle{order, order};
  for (int place = 1; place < std::ssize(ranks); ++place) {
    const auto cost = [&](int stop) {
      return std::pair(ranks[stop], costs(order[place - 1], stop));
    };
    const auto next = order.begin() + place;
    std::iter_swap(next,
                   std::ranges::min_element(next, order.begin() + std::ssize(ranks), {}, cost));
    cycle.put(place, *next);
  }
  return cycle;
}

/// Lin and Kernighan's move. One leg is cut, which leaves a path with a fixed and a loose end. Each
/// step joins the loose end to a candidate, and reverses the path before that stop.
class Chain {
 public:
  Chain(const TourCosts& costs, Cycle& cycle) : costs_(costs), cycle_(cycle) {}

  std::int64_t steps() const { return steps_; }

  /// Looks for a chain from the leg between two neighbours in the cycle, and applies it if it
  /// gains. Returns the gain, and appends the stops that got new legs.
  Cost improve(int fixed, int loose, std::vector<int>& touched) {
    fixed_ = fixed;
    ends_[0] = loose;
    direction_ = cycle_.after(fixed) == loose ? 1 : -1;
    paths_[0][0] = {0, cycle_.size() - 1};
    best_ = {};
    extend(0, costs_(fixed, loose));
    for (int depth = 0; depth < best_.depth; ++depth) {
      const int back = cycle_.after(fixed) == ends_[depth] ? 0 : 1;
      cycle_.reverse(ends_[depth + back], ends_[depth + 1 - back]);
      touched.push_back(ends_[depth]);
    }
    if (best_.depth > 0) touched.push_back(fixed);
    return best_.gain;
  }

 private:
  /// Stops that follow each other in the cycle, by their offsets from the first loose end. Most
  /// chains fail, so their paths are only lists of these, and the cycle stays as it is.
  struct Run {
    int first;
    int last;
  };
  struct Step {
    Cost gain;
    int run;     ///< The run that holds the two offsets below.
    int joined;  ///< The candidate.
    int loose;   ///< The stop before it.
  };

  /// `gain` is what the legs cut so far cost more than the legs added.
  void extend(int depth, Cost gain) {
    ++steps_;
    const int origin = cycle_.places[ends_[0]];
    const auto stop_at = [&](int offset) { return cycle_.at(origin + direction_ * offset); };
    const Run* path = paths_[depth].data();
    std::array<Step, TourCosts::kMostCandidates> steps;
    auto end = steps.begin();
    for (const TourCosts::Leg leg : costs_.candidates(ends_[depth])) {
      if (gain - leg.cost <= best_.gain) break;
      const int joined = cycle_.wrap((cycle_.places[leg.to] - origin) * direction_);
      int run = 0;
      while (std::int64_t{joined - path[run].first} * (joined - path[run].last) > 0) ++run;
      // No leg of the cycle is added, and no leg of the chain is cut.
      if (std::abs(joined - path[0].first) == 1 || leg.to == fixed_ || joined == path[run].first)
        continue;
      const int loose = joined + (path[run].first < joined ? -1 : 1);
      *end++ = {gain - leg.cost + costs_(leg.to, stop_at(loose)), run, joined, loose};
    }
    for (int tries = kBreadths[depth]; tries > 0 && end != steps.begin(); --tries) {
      Step& most = *std::ranges::max_element(steps.begin(), end, {}, &Step::gain);
      const Step step = std::exchange(most, *--end);
      ends_[depth + 1] = stop_at(step.loose);
      const Cost closed = step.gain - costs_(fixed_, ends_[depth + 1]);
      if (closed > best_.gain) best_ = {closed, depth + 1};
      if (depth + 1 < std::ssize(kBreadths)) {
        Run* next = paths_[depth + 1].data();
        *next++ = {step.loose, path[step.run].first};
        for (int run = step.run - 1; run >= 0; --run) *next++ = {path[run].last, path[run].first};
        *next++ = {step.joined, path[step.run].last};
        std::copy(path + step.run + 1, path + depth + 1, next);
        extend(depth + 1, step.gain);
      }
      if (best_.gain > 0) return;
    }
  }

  const TourCosts& costs_;
  Cycle& cycle_;
  std::int64_t steps_ = 0;
  int fixed_ = 0;
  int direction_ = 1;
  std::array<int, kBreadths.size() + 1> ends_{};
  std::array<std::array<Run, kBreadths.size()>, kBreadths.size()> paths_{};
  struct {
    Cost gain;
    int depth;
  } best_{};
};

/// Four places after which to cut, ascending. Most lie close together. The others are at long legs
/// of a wide stretch, since those decide the order of rooms and clusters.
std::array<int, 4> draw_cuts(const Cycle& cycle, const TourCosts& costs, Random random) {
  std::uint64_t draws = 0;
  const auto draw = [&](int count) { return static_cast<int>(random(draws++) % count); };
  const bool wide = draw(10) < 3;
  const int width =
      std::min(cycle.size(), wide ? std::max(cycle.size() >> draw(4), 8) : kNarrowWidth);
  const int start = draw(cycle.size());
  std::array<int, 4> cuts{};
  for (auto cut = cuts.begin(); cut != cuts.end(); ++cut) {
    Cost longest = std::numeric_limits<Cost>::min();
    for (int tries = wide ? width / 8 : 0; tries >= 0;) {
      const int place = start + draw(width);
      if (std::find(cuts.begin(), cut, place) != cut) continue;
      --tries;
      const int a = cycle.at(place);
      const int b = cycle.at(place + 1);
      const bool is_open_end = a != 0 && b != 0 && (costs.is_extra(a) || costs.is_extra(b));
      const Cost cost = is_open_end ? std::numeric_limits<Cost>::max() : costs(a, b);
      if (cost > longest) std::tie(longest, *cut) = std::pair(cost, place);
    }
  }
  std::ranges::sort(cuts);
  return cuts;
}

/// A double bridge, which no chain finds or easily undoes. Returns its gain.
Cost kick(const Cycle& from, const std::array<int, 4>& cuts, const TourCosts& costs, Cycle& to,
          std::vector<int>& touched) {
  Cost gain = 0;
  for (int k = 3, place = cuts[0]; k >= 0; --k) {
    const int stop = touched.emplace_back(from.at(cuts[k]));
    gain += costs(stop, from.after(stop)) - costs(stop, from.after(from.at(cuts[k ^ 2])));
    for (int old = cuts[std::max(k - 1, 0)]; old < cuts[k]; ++old)
      to.put(++place, from.at(old + 1));
  }
  return gain;
}

}  // namespace

std::vector<std::int32_t> search_tour(const LegLengths& legs, bool closed, const Monitor& monitor) {
  const TourCosts costs(legs, closed, monitor);
  Cycle cycle = first_cycle(costs, coarse_ranks(legs, closed, monitor));
  Cycle best = cycle;
  Chain chain(costs, cycle);
  std::vector<int> touched = cycle.stops;
  const std::int64_t most_steps = std::max(kLeastSteps, kStepsPerStop * legs.stops);
  for (std::int64_t round = 0; chain.steps() < most_steps; ++round) {
    Cost gain =
        round == 0 ? 0 : kick(best, draw_cuts(best, costs, Random(round)), costs, cycle, touched);
    for (std::size_t i = 0; i < touched.size() && chain.steps() < most_steps; ++i) {
      monitor.check();
      const int stop = touched[i];
      for (const int side : {-1, 1}) {
        const int other = cycle.at(cycle.places[stop] + side);
        // The legs of the best tour have been tried.
        if (round > 0 && (best.after(stop) == other || best.after(other) == stop)) continue;
        gain += chain.improve(other, stop, touched);
      }
    }
    touched.clear();
    if (gain >= 0) best = cycle;
    if (gain < 0) cycle = best;
  }
  std::vector<std::int32_t> order = std::move(best.stops);
  std::ranges::rotate(order, std::ranges::find(order, 0));
  if (costs.is_extra(order[1])) std::reverse(order.begin() + 1, order.end());
  std::erase(order, legs.stops);
  return order;
}

}  // namespace prm
