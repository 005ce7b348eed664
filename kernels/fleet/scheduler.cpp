#include "kernels/fleet/scheduler.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "kernels/fleet/timed_search.hpp"
#include "kernels/fleet/traffic.hpp"
#include "kernels/sampling/random.hpp"

namespace prm::fleet {
namespace {

/// A robot that has had this many turns is left at its start.
constexpr int kMostTurns = 200;
/// After this many steps of the searches, no robot displaces another any more.
constexpr std::int64_t kMostSteps = 1'000'000'000;
/// Both are in headways. Other robots keep off the start of a robot without a timeline for kGrace,
/// and as long again for each time that it was trapped. Displacing a robot from its goal costs
/// kToll for each turn that it has had.
constexpr double kGrace = 8;
constexpr double kToll = 40;
/// A robot is planned again at the end if its cost is this many times what it would be alone.
constexpr double kWorthAnotherLook = 1.25;

/// Plans one robot after another, each among those before it. No fixed order serves in clutter, so
/// a robot may displace those that stand in its way or run it over, and they are planned again.
class Scheduler {
 public:
  Scheduler(const Network& network, std::span<const Errand> errands, const Chassis& chassis,
            const Monitor& monitor)
      : errands_(errands),
        chassis_(chassis),
        monitor_(monitor),
        traffic_(chassis, network.places, count()),
        search_(traffic_, monitor),
        robots_(errands.size()),
        tolls_(errands.size(), kForever) {}

  Schedule run() {
    // Robots with short trips go first, since they would otherwise wait for all that pass their
    // goal.
    for (std::int32_t robot = 0; robot < count(); ++robot) {
      stand(robot, errands_[robot].trip ? kGrace * chassis_.headway() : kForever);
      if (errands_[robot].trip) queue_.push_back(robot);
    }
    std::ranges::stable_sort(queue_, {}, [&](std::int32_t robot) {
      const Trip& trip = *errands_[robot].trip;
      return norm(trip.place(trip.goal()) - trip.place(trip.start()));
    });
    const std::vector order(queue_.begin(), queue_.end());
    for (double done = 0; !queue_.empty();) {
      done = std::max(done, 1 - 1.0 * queue_.size() / order.size());
      monitor_.progress("schedule", done);
      const std::int32_t robot = queue_.front();
      queue_.pop_front();
      if (++robots_[robot].turns > kMostTurns || search_.steps() > kMostSteps) {
        give_up(robot);
      } else {
        take_turn(robot);
      }
    }

    // From here on nobody is displaced, and the schedule is sound after each step.
    std::ranges::fill(tolls_, kForever);
    for (bool goes_on = true; goes_on;) {
      goes_on = false;
      for (const std::int32_t robot : order) goes_on |= !is_routed(robot) && improve(robot);
      goes_on &= search_.steps() < 2 * kMostSteps;
    }
    for (const std::int32_t robot : order) {
      const TimedSearch::Result& plan = robots_[robot].plan;
      if (has_displaced_ && is_routed(robot) && plan.cost > kWorthAnotherLook * plan.lone_cost &&
          search_.steps() < kMostSteps)
        improve(robot);
    }
    monitor_.progress("schedule", 1);

    Schedule schedule;
    for (Standing& robot : robots_) {
      schedule.timelines.push_back(std::move(robot.plan.timeline));
      schedule.has_way.push_back(robot.plan.lone_cost < kForever);
    }
    return schedule;
  }

 private:
  struct Standing {
    TimedSearch::Result plan;
    int turns = 0;
    int traps = 0;
    double hold_s = 0;  ///< How long the robot waits at its start in its next turn.
  };

  std::int32_t count() const { return static_cast<std::int32_t>(errands_.size()); }
  bool is_routed(std::int32_t robot) const { return !robots_[robot].plan.timeline.empty(); }
  /// Returns the next number, from 0 to 1, of a fixed pseudo-random sequence.
  double draw() { return static_cast<double>(Random(0)(draws_++) >> 11) * 0x1p-53; }

  /// Clears the robot's timeline, and reserves its start until that time.
  void stand(std::int32_t robot, double until) {
    const Vec start = errands_[robot].start;
    const Move stay = chassis_.move({start, 0}, {start, until});
    traffic_.set(robot, {&stay, 1});
    robots_[robot].plan.timeline.clear();
    robots_[robot].plan.cost = tolls_[robot] = kForever;
  }

  std::vector<Move> moves_of(const Timeline& timeline) const {
    std::vector<Move> moves;
    for (std::size_t k = 1; k < timeline.size(); ++k)
      moves.push_back(chassis_.move(timeline[k - 1], timeline[k]));
    moves.push_back(chassis_.move(timeline.back(), {timeline.back().place, kForever}));
    return moves;
  }

  /// Takes a robot's timeline away. The caller gives it another turn.
  std::int32_t displace(std::int32_t robot) {
    has_displaced_ = true;
    stand(robot, kGrace * chassis_.headway() * (1 + robots_[robot].traps));
    return robot;
  }

  /// Returns the first other robot to come within reach of this robot's start, or -1.
  std::int32_t first_to_reach_start(std::int32_t robot) {
    const Vec start = chassis_.in_ball_space(errands_[robot].start);
    std::pair first(kForever, -1);
    traffic_.for_each_near(start, start, {0, kForever}, [&](const Move& move, std::int32_t other) {
      const Period near = when_near(move, start, chassis_.reach_m());
      if (!near.is_empty() && is_routed(other)) first = std::min(first, {near.begin, other});
    });
    return first.second;
  }

  /// The robots that already stay at their goals when these moves pass them, in ascending order.
  std::vector<std::int32_t> parked_in_the_way(std::span<const Move> moves) {
    std::vector<std::int32_t> parked;
    for (const Move& own : moves) {
      if (own.is_stay()) continue;
      traffic_.for_each_near(
          own.from, own.to, {kForever, kForever}, [&](const Move& stay, std::int32_t other) {
            const double headway = std::max(own.headway, stay.headway);
            const Period barred = colliding_departures(own, stay, chassis_.reach_m());
            if (is_routed(other) && barred.begin - headway < own.begin) parked.push_back(other);
          });
    }
    std::ranges::sort(parked);
    parked.erase(std::unique(parked.begin(), parked.end()), parked.end());
    return parked;
  }

  void give_up(std::int32_t robot) {
    stand(robot, kForever);
    for (std::int32_t other = 0; (other = first_to_reach_start(robot)) >= 0;)
      queue_.push_back(displace(other));
  }

  void take_turn(std::int32_t robot) {
    Standing& self = robots_[robot];
    const Trip& trip = *errands_[robot].trip;
    traffic_.set(robot, {});
    self.plan = search_.find(trip, {tolls_, self.hold_s});
    if (std::exchange(self.hold_s, 0) > 0 && self.plan.is_trapped)
      self.plan = search_.find(trip, {tolls_});
    // Two robots may trap each other in either order. Then one must start late, so that the other
    // has the time to step aside.
    const bool gives_way = self.plan.is_trapped && ++self.traps > 2 && draw() < 0.5;
    for (std::int32_t other = 0;
         self.plan.is_trapped && (other = first_to_reach_start(robot)) >= 0;) {
      if (gives_way) {
        robots_[other].hold_s = draw() * (self.plan.lone_cost + robots_[other].plan.lone_cost);
        queue_.insert(queue_.begin(), {displace(other), displace(robot)});
        return;
      }
      queue_.push_back(displace(other));
      self.plan = search_.find(trip, {tolls_});
    }
    if (!is_routed(robot)) return give_up(robot);

    const std::vector<Move> moves = moves_of(self.plan.timeline);
    for (const std::int32_t other : parked_in_the_way(moves)) queue_.push_back(displace(other));
    traffic_.set(robot, moves);
    tolls_[robot] = kToll * chassis_.headway() * self.turns;
  }

  /// Gives the robot a timeline, or a cheaper one, if there is one among all others as they are.
  bool improve(std::int32_t robot) {
    TimedSearch::Result& plan = robots_[robot].plan;
    traffic_.set(robot, {});
    TimedSearch::Result found = search_.find(*errands_[robot].trip, {tolls_});
    const bool is_better = found.cost < plan.cost;
    plan.lone_cost = found.lone_cost;
    if (is_better) plan = std::move(found);
    if (is_routed(robot)) {
      traffic_.set(robot, moves_of(plan.timeline));
    } else {
      stand(robot, kForever);
    }
    return is_better;
  }

  std::span<const Errand> errands_;
  Chassis chassis_;
  const Monitor& monitor_;
  Traffic traffic_;
  TimedSearch search_;
  std::vector<Standing> robots_;
  std::vector<double> tolls_;
  std::deque<std::int32_t> queue_;  ///< The robots that wait for a turn.
  std::uint64_t draws_ = 0;
  bool has_displaced_ = false;
};

}  // namespace

Schedule find_schedule(const Network& network, std::span<const Errand> errands,
                       const Chassis& chassis, const Monitor& monitor) {
  return Scheduler(network, errands, chassis, monitor).run();
}

}  // namespace prm::fleet
