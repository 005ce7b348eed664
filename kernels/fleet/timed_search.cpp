#include "kernels/fleet/timed_search.hpp"

#include <algorithm>

namespace prm::fleet {
namespace {

/// Once a robot is hindered, the heuristic is inflated by this share (weighted A*). The search then
/// presses on, and does not try every earlier detour for a gain of seconds.
constexpr double kGreed = 0.15;
constexpr double kRounding = 1e-9;

}  // namespace

bool TimedSearch::is_goal_taken() {
  const Vec goal = chassis_.in_ball_space(trip_->place(trip_->goal()));
  bool is_taken = false;
  traffic_.for_each_near(goal, goal, {kForever, kForever}, [&](const Move& move, std::int32_t) {
    is_taken |= !when_near(move, goal, chassis_.reach_m()).is_empty();
  });
  return is_taken;
}

TimedSearch::Windows TimedSearch::windows_of(std::int32_t vertex) {
  Windows& windows = windows_of_[vertex];
  if (windows.search == searches_) return windows;
  const Vec place = chassis_.in_ball_space(trip_->place(vertex));
  barred_.clear();
  traffic_.for_each_near(place, place, {0, kForever}, [&](const Move& move, std::int32_t robot) {
    ++steps_;
    const Period near = when_near(move, place, chassis_.reach_m());
    if (!near.is_empty() && !is_passable(move, robot))
      barred_.push_back(near.widened(move.headway));
  });
  std::ranges::sort(barred_, {}, &Period::begin);
  windows = {searches_, static_cast<std::int32_t>(windows_.size())};
  double free_from = 0;
  for (const Period barred : barred_) {
    if (barred.begin > free_from) windows_.push_back({{free_from, barred.begin}});
    free_from = std::max(free_from, barred.end);
  }
  if (free_from < kForever) windows_.push_back({{free_from, kForever}});
  windows.end = static_cast<std::int32_t>(windows_.size());
  return windows;
}

/// Whether an arrival is worth keeping. In a window that ends, a much earlier arrival may get away
/// where the cheapest one cannot.
bool TimedSearch::improves(const Window& window, double time, double surcharge) const {
  return (!window.is_closed && time + surcharge < window.cheapest) ||
         (window.safe.end < kForever && time < window.earliest - 4 * chassis_.headway());
}

double TimedSearch::estimate(const Task& task) const {
  const Arrival& from = arrivals_[task.arrival];
  const Arc step = task.arc != nullptr ? *task.arc : Arc{.other = from.vertex};
  const double left = to_goal_.at_least(step.other);
  if (left == kForever) return left;
  return std::max(from.time + step.seconds + left, goal_is_free_) + from.surcharge +
         step.penalty_s + greed_ * left;
}

void TimedSearch::push(std::int32_t arrival, const Arc* arc) {
  ++steps_;
  Task task{0, ++serial_, arrival, arc};
  task.estimate = estimate(task);
  if (task.estimate == kForever) return;
  open_.push_back(task);
  std::push_heap(open_.begin(), open_.end());
}

void TimedSearch::arrive(const Arrival& arrival) {
  Window& window = windows_[arrival.window];
  if (!improves(window, arrival.time, arrival.surcharge)) return;
  window.cheapest = std::min(window.cheapest, arrival.time + arrival.surcharge);
  window.earliest = std::min(window.earliest, arrival.time);
  arrivals_.push_back(arrival);
  push(static_cast<std::int32_t>(arrivals_.size() - 1), nullptr);
}

void TimedSearch::find_conflicts(const Arrival& from, const Arc& arc, double latest) {
  barred_.clear();
  tolls_.clear();
  if (arc.seconds == 0) return;
  const Move own =
      chassis_.move({trip_->place(from.vertex), 0}, {trip_->place(arc.other), arc.seconds});
  const Period when = Period{from.time, latest + arc.seconds}.widened(own.headway);
  traffic_.for_each_near(own.from, own.to, when, [&](const Move& other, std::int32_t robot) {
    ++steps_;
    const Period barred = colliding_departures(own, other, chassis_.reach_m())
                              .widened(std::max(own.headway, other.headway));
    if (barred.end <= from.time) return;
    if (is_passable(other, robot)) {
      tolls_.emplace_back(barred.begin, terms_.tolls[robot]);
    } else {
      barred_.push_back(barred);
    }
  });
  std::ranges::sort(barred_, {}, &Period::begin);
}

void TimedSearch::travel(std::int32_t arrival, const Arc& arc) {
  const Arrival from = arrivals_[arrival];
  const double surcharge = from.surcharge + arc.penalty_s;
  const Windows ahead = windows_of(arc.other);
  const auto departures_for = [&](const Window& window) {
    const Period open{std::max(from.time, window.safe.begin - arc.seconds),
                      std::min(windows_[from.window].safe.end, window.safe.end - arc.seconds)};
    return !open.is_empty() && improves(window, open.begin + arc.seconds, surcharge) ? open
                                                                                     : Period{};
  };
  double latest = -kForever;
  for (std::int32_t k = ahead.first; k < ahead.end; ++k)
    latest = std::max(latest, departures_for(windows_[k]).end);
  if (latest < from.time) return;

  find_conflicts(from, arc, latest);
  auto next = barred_.begin();
  double time = from.time;
  for (std::int32_t k = ahead.first; k < ahead.end; ++k) {
    const Period open = departures_for(windows_[k]);
    if (open.is_empty()) continue;
    for (time = std::max(time, open.begin); next != barred_.end() && next->begin < time; ++next)
      time = std::max(time, next->end);
    if (time > open.end || time == kForever) continue;
    double tolls = 0;
    for (const auto& [since, toll] : tolls_) tolls += time > since ? toll : 0;
    arrive({arc.other, k, arrival, time, time + arc.seconds, surcharge + tolls});
  }
}

void TimedSearch::become_greedy() {
  greed_ = kGreed;
  for (Task& task : open_) task.estimate = estimate(task);
  std::make_heap(open_.begin(), open_.end());
}

Timeline TimedSearch::timeline_to(std::int32_t arrival) const {
  std::vector<Arrival> way;
  for (std::int32_t at = arrival; at >= 0; at = arrivals_[at].previous)
    way.push_back(arrivals_[at]);
  std::ranges::reverse(way);
  Timeline timeline{{trip_->place(trip_->start()), 0}};
  for (const Arrival& next : way) {
    if (next.time == next.departure) continue;
    if (next.departure > timeline.back().time)
      timeline.push_back({timeline.back().place, next.departure});
    timeline.push_back({trip_->place(next.vertex), next.time});
  }
  // If only rounding sets the goal apart from the last vertex, the timeline ends at the goal
  // itself.
  if (timeline.size() > 1) timeline.back().place = trip_->place(trip_->goal());
  return timeline;
}

TimedSearch::Result TimedSearch::find(const Trip& trip, const Terms& terms) {
  trip_ = &trip;
  terms_ = terms;
  ++searches_;
  greed_ = 0;
  serial_ = 0;
  windows_of_.resize(std::max<std::size_t>(windows_of_.size(), trip.size()));
  windows_.clear();
  arrivals_.clear();
  open_.clear();
  to_goal_.begin(trip);
  Result result{.lone_cost = to_goal_.exact(trip.start())};
  if (result.lone_cost == kForever || is_goal_taken()) return result;

  goal_is_free_ = windows_[windows_of(trip.goal()).end - 1].safe.begin;
  const Windows home = windows_of(trip.start());
  if (home.first < home.end && windows_[home.first].safe.begin == 0) {
    const double held = std::min(terms.hold_s, windows_[home.first].safe.end / 2);
    arrive({trip.start(), home.first, -1, held, held});
  }
  result.is_trapped = true;
  while (!open_.empty()) {
    monitor_.check();
    if (greed_ == 0 && open_.front().estimate > result.lone_cost * (1 + kRounding)) become_greedy();
    std::pop_heap(open_.begin(), open_.end());
    const Task task = open_.back();
    open_.pop_back();
    if (task.arc != nullptr) {
      if (to_goal_.exact(task.arc->other) < kForever) travel(task.arrival, *task.arc);
      continue;
    }

    const Arrival at = arrivals_[task.arrival];
    Window& window = windows_[at.window];
    if (at.time + at.surcharge > window.cheapest && at.time > window.earliest) continue;
    window.is_closed = true;
    if (window.safe.end == kForever) {
      if (at.vertex == trip.goal())
        return {timeline_to(task.arrival), at.time + at.surcharge, result.lone_cost};
      result.is_trapped = false;
    }
    trip.for_each_leaving(at.vertex, [&](const Arc& arc) {
      const Windows ahead = windows_of_[arc.other];
      const auto gains = [&](const Window& next) {
        const double time = std::max(at.time + arc.seconds, next.safe.begin);
        return time <= next.safe.end && improves(next, time, at.surcharge + arc.penalty_s);
      };
      if (ahead.search != searches_ ||
          std::any_of(windows_.begin() + ahead.first, windows_.begin() + ahead.end, gains))
        push(task.arrival, &arc);
    });
  }
  return result;
}

}  // namespace prm::fleet
