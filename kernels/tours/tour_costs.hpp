#pragma once

#include "kernels/tours/tour.hpp"

namespace prm {

/// The integer costs and candidate legs that search_tour() works on. That search knows only closed
/// tours, so an open tour is closed through an extra stop. The extra stop is equally near to all
/// others, except that a bonus keeps it next to stop 0.
class TourCosts {
 public:
  using Cost = std::int64_t;
  struct Leg {
    Cost cost;
    int from;
    int to;

    auto operator<=>(const Leg&) const = default;
  };

  /// The lengths must outlive this object.
  TourCosts(const LegLengths& legs, bool closed, const Monitor& monitor);

  int stops() const { return std::ssize(penalties_); }
  bool is_extra(int stop) const { return stop == legs_.stops; }
  Cost operator()(int a, int b) const {
    const Cost penalty = penalties_[a] + penalties_[b];
    if (is_extra(a) || is_extra(b)) return penalty - (a == 0 || b == 0 ? kLongest * stops() : 0);
    return static_cast<Cost>(legs_(a, b) * scale_) + penalty;
  }
  /// The few legs from a stop that are worth trying, the cheapest first.
  std::span<const Leg> candidates(int stop) const { return candidates_[stop]; }

  static constexpr std::size_t kMostCandidates = 12;

 private:
  static constexpr Cost kLongest = Cost{1} << 36;

  void set_penalties(std::vector<Leg>& legs, const Monitor& monitor);

  const LegLengths& legs_;
  double scale_;
  /// Each stop's penalty is added to all its legs. Every tour pays each penalty twice, so the
  /// shortest tour stays the same.
  std::vector<Cost> penalties_;
  std::vector<std::vector<Leg>> candidates_;
};

}  // namespace prm
