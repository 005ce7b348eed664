#include "kernels/fleet/precedence.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "kernels/collision/segment_gap.hpp"
#include "kernels/fleet/traffic.hpp"

namespace prm::fleet {
namespace {

/// A robot that is late holds up the others for a whole stretch. So a long move is cut into
/// stretches of at most kLongestStretch radii, but into no more than kMostStretches.
constexpr double kLongestStretch = 16;
constexpr double kMostStretches = 64;
/// A robot need not wait for a stretch if it waits for a later one that itself follows that
/// stretch. Only this many of the latest stretches are tried as such witnesses.
constexpr std::size_t kWitnesses = 6;

/// An After, with times in the place of indices.
struct TimedAfter {
  double leaves = 0;
  std::int32_t other = 0;
  double reached = 0;
};

/// Stays need no order of their own: the moves before and after them touch the same place.
std::vector<Move> stretches_of(const Timeline& timeline, const Chassis& chassis) {
  std::vector<Move> stretches;
  for (std::size_t k = 1; k < timeline.size(); ++k) {
    const Move move = chassis.move(timeline[k - 1], timeline[k]);
    const double count =
        std::min(std::ceil(norm(move.to - move.from) / (kLongestStretch * chassis.radius_m)),
                 kMostStretches);
    const auto time = [&](int cut) {
      return cut == count ? move.end : move.begin + (move.end - move.begin) * cut / count;
    };
    for (int cut = 0; cut < count; ++cut) stretches.push_back(move.part(time(cut), time(cut + 1)));
  }
  return stretches;
}

class Orderer {
 public:
  Orderer(Traffic& traffic, std::size_t robots)
      : traffic_(traffic),
        // This is a little less than the reach that the schedule was planned with, to allow for
        // rounding.
        reach_m_(traffic.chassis().reach_m() * (1 - 1e-7)),
        awaited_(robots) {}

  /// Returns the robot's waits in the order of `leaves`, without those that an earlier wait
  /// implies.
  std::vector<TimedAfter> waits_of(std::int32_t robot, std::span<const Move> stretches) {
    std::ranges::fill(awaited_, 0);
    std::vector<TimedAfter> waits;
    for (const Move& own : stretches) {
      found_.clear();
      find_waits(robot, own);
      std::ranges::sort(found_, {}, [](const TimedAfter& wait) {
        return std::tuple(wait.leaves, wait.other, -wait.reached);
      });
      for (const TimedAfter& wait : found_) {
        if (wait.reached <= awaited_[wait.other]) continue;
        awaited_[wait.other] = wait.reached;
        waits.push_back(wait);
      }
    }
    return waits;
  }

 private:
  bool meet(const Move& later, const Move& earlier) const {
    return !lie_apart(later, earlier, reach_m_) &&
           come_within(reach_m_, later.from, later.to, earlier.from, earlier.to);
  }

  void find_waits(std::int32_t robot, const Move& own) {
    past_.clear();
    traffic_.for_each_near(own.from, own.to, {0, own.end}, [&](const Move& move, std::int32_t by) {
      if (by == robot) return;
      if (move.end > own.begin) return halve(own, move, by);
      if (meet(own, move)) past_.emplace_back(&move, by);
    });
    std::ranges::sort(past_, {}, [](const auto& p) { return std::pair(-p.first->end, p.second); });
    witnesses_.clear();
    for (const auto& [move, by] : past_) {
      const auto follows_it = [&, earlier = move](const Move* later) {
        return earlier->end <= later->begin && meet(*later, *earlier);
      };
      if (std::ranges::none_of(witnesses_, follows_it))
        found_.push_back({own.begin, by, move->end});
      if (witnesses_.size() < kWitnesses) witnesses_.push_back(move);
    }
  }

  void halve(const Move& own, const Move& other, std::int32_t by) {
    if (other.begin >= own.end || !meet(own, other)) return;
    if (other.end <= own.begin) return found_.push_back({own.begin, by, other.end});
    const bool halves_own = own.end - own.begin >= other.end - other.begin;
    const Move& whole = halves_own ? own : other;
    const double middle = (whole.begin + whole.end) / 2;
    // Parts this short that overlap in time are a headway apart, so only rounding made them meet.
    if (whole.end - whole.begin < traffic_.chassis().headway() / 4 || middle <= whole.begin ||
        middle >= whole.end)
      return;
    for (const Move& half : {whole.part(whole.begin, middle), whole.part(middle, whole.end)})
      halve(halves_own ? half : own, halves_own ? other : half, by);
  }

  Traffic& traffic_;
  double reach_m_;
  std::vector<double> awaited_;  ///< Per other robot, the latest time that was waited for.
  std::vector<TimedAfter> found_;
  std::vector<std::pair<const Move*, std::int32_t>> past_;
  std::vector<const Move*> witnesses_;
};

/// Returns the timeline as a route with a point at each of `times`, which must include the
/// timeline's own.
Route route_through(const Timeline& timeline, std::vector<double> times) {
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
  Route route;
  auto next = timeline.begin();
  for (const double time : times) {
    if (next->time < time) {
      route.length_m += norm(next[1].place - next->place);
      ++next;
    }
    const Vec place = time == next->time
                          ? next->place
                          : between(next[-1].place, next->place,
                                    (time - next[-1].time) / (next->time - next[-1].time));
    route.points.push_back(as_point(place));
  }
  route.times_s = std::move(times);
  return route;
}

}  // namespace

std::vector<Route> ordered_routes(std::span<const Timeline> timelines, const Chassis& chassis,
                                  const Monitor& monitor) {
  const auto count = static_cast<std::int32_t>(timelines.size());
  std::vector<Vec> places;
  std::vector<std::vector<double>> times(count);
  for (std::int32_t robot = 0; robot < count; ++robot) {
    for (const auto& [place, time] : timelines[robot]) {
      places.push_back(place);
      times[robot].push_back(time);
    }
  }
  Traffic traffic(chassis, places, count);
  for (std::int32_t robot = 0; robot < count; ++robot)
    traffic.set(robot, stretches_of(timelines[robot], chassis));

  Orderer orderer(traffic, count);
  std::vector<std::vector<TimedAfter>> waits(count);
  for (std::int32_t robot = 0; robot < count; ++robot) {
    monitor.check();
    waits[robot] = orderer.waits_of(robot, stretches_of(timelines[robot], chassis));
    for (const TimedAfter& wait : waits[robot]) {
      times[robot].push_back(wait.leaves);
      times[wait.other].push_back(wait.reached);
    }
  }

  std::vector<Route> routes(count);
  for (std::int32_t robot = 0; robot < count; ++robot)
    routes[robot] = route_through(timelines[robot], std::move(times[robot]));
  const auto point_at = [&](std::int32_t robot, double time) {
    const std::vector<double>& all = routes[robot].times_s;
    return static_cast<std::int32_t>(std::ranges::lower_bound(all, time) - all.begin());
  };
  for (std::int32_t robot = 0; robot < count; ++robot) {
    for (const auto& [leaves, other, reached] : waits[robot])
      routes[robot].after.push_back({point_at(robot, leaves), other, point_at(other, reached)});
  }
  return routes;
}

}  // namespace prm::fleet
