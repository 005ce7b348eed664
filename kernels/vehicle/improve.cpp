#include "kernels/vehicle/improve.hpp"

#include <algorithm>

#include "kernels/vehicle/manoeuvre.hpp"

namespace prm {
namespace {

/// A shortcut replaces no more steps than this at once.
constexpr std::size_t kLongestShortcut = 12;
/// The most poses that shift_all() moves together.
constexpr std::size_t kLongestShift = 5;
/// The smallest distance by which a pose is moved, in cells.
constexpr double kFinestNudge = 0.5;
/// The cost of each step, as a share of the body's reach. It keeps needless bends out of a route.
constexpr double kStepCost = 0.02;
/// The same for a vehicle that turns on the spot, where each step is a stop.
constexpr double kStopCost = 0.3;
/// The extra cost of driving one cell with none of the clearance that was asked for.
constexpr double kTightnessCost = 6;

int first_gear(const Motion& motion) {
  for (const Bend bend : motion.bends) {
    if (bend.gear() != 0) return bend.gear();
  }
  return 0;
}

int last_gear(const Motion& motion) {
  return -first_gear(motion.reversed());
}

class DriveImprover {
 public:
  DriveImprover(Drive& drive, const VehicleSpace& space, double clearance, const Monitor& monitor)
      : drive_(drive),
        steps_(drive.steps),
        space_(space),
        reach_(space.body().reach()),
        clearance_(clearance),
        monitor_(monitor) {}

  /// Replaces runs of steps by one, the greatest gains first, until none is left.
  void take_shortcuts() {
    for (std::size_t before = 0; before != steps_.size();) {
      before = steps_.size();
      shorten_once();
    }
  }

  /// Gives each bend a step of its own, and cuts long ones in two, so that more can move.
  void split() {
    std::vector<Drive::Step> finer;
    for (std::size_t k = 0; k < steps_.size(); ++k) {
      const std::size_t count = finer.size();
      Pose at = drive_.pose(k);
      for (const Bend bend : steps_[k].motion.bends) {
        if (bend.gear() == 0 && std::abs(bend.turn) * reach_ <= Bend::kNothing) {
          at = at.after(bend);
          continue;
        }
        const int parts = std::clamp(static_cast<int>(std::abs(bend.length) / (1.5 * reach_)), 1,
                                     clearance_ > 0 ? 6 : 3);
        for (int part = 0; part < parts; ++part) {
          at = at.after(bend.share(1.0 / parts));
          finer.push_back({{{bend.share(1.0 / parts)}}, at});
        }
      }
      if (finer.size() > count) finer.back().to = steps_[k].to;
    }
    steps_ = std::move(finer);
  }

  /// Moves each pose in turn by ever smaller amounts, for as long as that pays.
  void nudge_all(double from_amount) {
    const std::size_t movable = steps_.size() + (drive_.may_end_at_any_yaw ? 1 : 0);
    for (double amount = from_amount; amount >= kFinestNudge;) {
      for (std::size_t k = 1; k < movable; ++k) {
        monitor_.check();
        for (int tries = 0; tries < 3 && nudge(k, amount); ++tries) {
        }
      }
      amount /= 3;
    }
  }

  /// Moves runs of poses as a whole, since a pose on a tight curve cannot move alone.
  void shift_all(double from_amount) {
    for (const double amount : {from_amount, from_amount / 3}) {
      for (std::size_t first = 1; first < steps_.size(); ++first) {
        monitor_.check();
        for (std::size_t last = first + 1; last < std::min(first + kLongestShift, steps_.size());
             ++last) {
          const Pose middle = drive_.pose((first + last) / 2);
          if (!shift(first, last, -amount * middle.sin, amount * middle.cos))
            shift(first, last, amount * middle.sin, -amount * middle.cos);
        }
      }
    }
  }

 private:
  PricedMotion cheapest(const Pose& from, const Pose& to) const {
    return space_.paths(from, to).take_cheapest();
  }

  /// The penalty for the clearance that a motion lacks.
  double tightness(Pose from, const Motion& motion) const {
    if (clearance_ == 0) return 0;
    const double wanted = clearance_ + 0.5;
    double sum = 0;
    for (const Bend bend : motion.bends) {
      const double travel = std::abs(bend.length) + reach_ * std::abs(bend.turn);
      const auto parts =
          static_cast<int>(std::ceil(travel / std::max(std::min(reach_ / 3, wanted), 1.0)));
      for (int part = 0; part < parts; ++part) {
        const double lack =
            1 - space_.room(from.after(bend.share((part + 0.5) / parts)), wanted) / wanted;
        sum += kTightnessCost * lack * (1 + lack) / 2 * travel / parts;
      }
      from = from.after(bend);
    }
    return sum;
  }

  double gear_change(const Motion& before, const Motion& after) const {
    return last_gear(before) * first_gear(after) < 0 ? space_.cost_of_changing_gear() : 0;
  }
  /// The cost of the gear changes if `first` left pose `from` and `last` arrived at pose `to`.
  double joints(std::size_t from, const Motion& first, const Motion& last, std::size_t to) const {
    return (from > 0 ? gear_change(steps_[from - 1].motion, first) : 0) +
           (to < steps_.size() ? gear_change(last, steps_[to].motion) : 0);
  }
  double price(std::size_t step) const {
    return space_.cost(steps_[step].motion) + tightness(drive_.pose(step), steps_[step].motion);
  }

  void shorten_once() {
    struct Shortcut {
      double gain;
      double most;
      std::size_t from;
      std::size_t to;
    };
    std::vector<double> prices(steps_.size());
    for (std::size_t k = 0; k < steps_.size(); ++k) prices[k] = price(k);
    std::vector<Shortcut> shortcuts;
    for (std::size_t from = 0; from < steps_.size(); ++from) {
      monitor_.check();
      double now = prices[from];
      for (std::size_t to = from + 2; to <= std::min(steps_.size(), from + kLongestShortcut);
           ++to) {
        now += prices[to - 1] + gear_change(steps_[to - 2].motion, steps_[to - 1].motion) +
               (space_.turning_radius() > 0 ? kStepCost : kStopCost) * reach_;
        const double most = now + joints(from, steps_[from].motion, steps_[to - 1].motion, to);
        const auto [motion, cost] = cheapest(drive_.pose(from), drive_.pose(to));
        const double gain = most - cost - joints(from, motion, motion, to);
        if (gain > 0) shortcuts.push_back({gain, most, from, to});
      }
    }
    std::ranges::stable_sort(shortcuts, std::greater{}, &Shortcut::gain);

    // Two adjacent shortcuts are each priced with the other's old gear. The next pass sees the true
    // cost.
    std::vector<std::size_t> ends(steps_.size(), 0);
    std::vector<Drive::Step> taken(steps_.size());
    for (const auto [gain, most, from, to] : shortcuts) {
      if (std::any_of(&ends[from], &ends[to - 1] + 1, [](std::size_t end) { return end > 0; }))
        continue;
      const auto link = space_.link(drive_.pose(from), drive_.pose(to), most);
      if (!link || link->cost + joints(from, link->motion, link->motion, to) +
                           tightness(drive_.pose(from), link->motion) >=
                       most)
        continue;
      std::fill(&ends[from], &ends[to - 1] + 1, to);
      taken[from] = {link->motion, drive_.pose(to)};
    }
    std::vector<Drive::Step> fewer;
    for (std::size_t k = 0; k < steps_.size(); k = std::max(k + 1, ends[k]))
      fewer.push_back(ends[k] > 0 ? taken[k] : steps_[k]);
    steps_ = std::move(fewer);
  }

  /// Returns whether the poses from `first` to `last` have moved.
  bool shift(std::size_t first, std::size_t last, double dx, double dy) {
    Drive part{drive_.pose(first - 1), {&steps_[first - 1], &steps_[last] + 1}};
    for (Drive::Step& step : std::span(part.steps).first(part.steps.size() - 1))
      step.to.x += dx, step.to.y += dy;
    for (const std::size_t k : {std::size_t{0}, part.steps.size() - 1})
      part.steps[k].motion = cheapest(part.pose(k), part.pose(k + 1)).motion;
    const auto total = [&](std::span<const Drive::Step> steps, double most) {
      double sum = joints(first - 1, steps.front().motion, steps.back().motion, last + 1);
      for (std::size_t k = 0; k < steps.size() && sum < most; ++k) {
        sum += space_.cost(steps[k].motion) +
               tightness(k == 0 ? part.start : steps[k - 1].to, steps[k].motion) +
               (k > 0 ? gear_change(steps[k - 1].motion, steps[k].motion) : 0);
      }
      return sum;
    };
    for (std::size_t k = 0; k < part.steps.size(); ++k) {
      if (!space_.is_free(part.pose(k), part.steps[k].motion)) return false;
    }
    const double most =
        total({&steps_[first - 1], part.steps.size()}, HUGE_VAL) - kFinestNudge / 10;
    if (total(part.steps, most) >= most) return false;
    std::ranges::copy(part.steps, &steps_[first - 1]);
    return true;
  }

  /// Returns whether pose k has moved. The last pose may only turn.
  bool nudge(std::size_t k, double amount) {
    struct Trial {
      double cost;
      Pose pose;
      Motion in;
      Motion out;
    };
    const bool is_last = k == steps_.size();
    const Pose& before = drive_.pose(k - 1);
    const auto cost_of = [&](const Motion& in, const Motion& out) {
      return space_.cost(in) + space_.cost(out) + gear_change(in, out) +
             joints(k - 1, in, is_last ? in : out, k + 1);
    };
    const Motion old_out = is_last ? Motion{} : steps_[k].motion;
    const Pose old = drive_.pose(k);
    const double most = cost_of(steps_[k - 1].motion, old_out) +
                        tightness(before, steps_[k - 1].motion) + tightness(old, old_out) -
                        amount / 100;
    std::array<Trial, 6> trials;
    std::size_t count = 0;
    const auto offer = [&](Pose pose, bool has_moved) {
      // A vehicle that turns on the spot keeps the yaw that it arrives with, and turns as it
      // leaves.
      Motion in = cheapest(before, pose).motion;
      if (has_moved && space_.turning_radius() == 0)
        pose = pose.after({0, -std::exchange(in.bends[2].turn, 0)});
      const Motion out = is_last ? Motion{} : cheapest(pose, drive_.pose(k + 1)).motion;
      if (const double cost = cost_of(in, out); cost < most)
        trials[count++] = {cost + tightness(before, in) + tightness(pose, out), pose, in, out};
    };
    for (const double signed_amount : {amount, -amount}) {
      offer(old.after({0, std::clamp(signed_amount / std::max(reach_, space_.turning_radius()),
                                     -1.0, 1.0)}),
            false);
      if (is_last) continue;
      offer(old.moved(signed_amount, 0), true);
      offer(old.moved(0, signed_amount), true);
    }
    for (; count > 0; --count) {
      Trial& best =
          *std::ranges::min_element(trials.begin(), trials.begin() + count, {}, &Trial::cost);
      if (best.cost >= most) break;
      if (space_.room(best.pose, 1) > 0 && space_.is_free(before, best.in) &&
          space_.is_free(best.pose, best.out)) {
        steps_[k - 1] = {best.in, best.pose};
        if (!is_last) steps_[k].motion = best.out;
        return true;
      }
      best = trials[count - 1];
    }
    return false;
  }

  Drive& drive_;
  std::vector<Drive::Step>& steps_;
  const VehicleSpace& space_;
  double reach_;
  double clearance_;
  const Monitor& monitor_;
};

}  // namespace

void improve_drive(Drive& drive, const VehicleSpace& space, double clearance,
                   const Monitor& monitor) {
  DriveImprover improver(drive, space, clearance, monitor);
  const double reach = space.body().reach();
  improver.take_shortcuts();
  improver.nudge_all(std::max(reach, clearance));
  for (int round = 0; round < (clearance > 0 ? 3 : 1); ++round) {
    improver.split();
    if (clearance > 0) {
      improver.shift_all(clearance);
      improver.nudge_all(clearance);
    }
    improver.take_shortcuts();
  }
  improver.nudge_all(reach / 2);
  improver.take_shortcuts();
  // Moving the poses may open a better way for a manoeuvre that ends at them.
  for (int round = 0; round < 2 && clearance == 0 && replan_manoeuvres(drive, space, monitor);
       ++round) {
    improver.take_shortcuts();
    improver.nudge_all(reach / 2);
    improver.take_shortcuts();
  }
}

}  // namespace prm
