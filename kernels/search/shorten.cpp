#include "kernels/search/shorten.hpp"

#include <bit>
#include <optional>
#include <utility>

namespace prm {
namespace {

constexpr int kMostRounds = 16;
/// In cells. A move must gain more than rounding can, and a further turn must be worth driving.
constexpr double kLeastGain = 1e-4;
constexpr double kLeastGainOfSplit = 0.05;

int steps_in(Cell d) {
  return std::max({std::abs(d.x), std::abs(d.y), std::abs(d.z)});
}

/// The cell so many steps on the way to `target`, and no further than that.
Cell towards(Cell from, Cell target, int steps) {
  const Cell d = target - from;
  if (steps >= steps_in(d)) return target;
  const double share = static_cast<double>(steps) / steps_in(d);
  return from + Cell{rounded(d.x * share), rounded(d.y * share), rounded(d.z * share)};
}

class Shortener {
 public:
  Shortener(const CollisionChecker& checker, const PathMetric& metric)
      : checker_(checker), metric_(metric), cell_m_(std::min(metric.cell_m.x, metric.cell_m.y)) {}

  /// Goes from each point that stays to the furthest that it sees. Looking ahead at doubling
  /// distances also cuts out detours, at a cost that stays near-linear.
  Path drop_turns(const Path& path) const {
    Path kept{path.front()};
    for (std::size_t from = 0; from + 1 < path.size();) {
      std::size_t to = from + 1;
      for (std::size_t ahead = 1; to + ahead < path.size();) {
        if (sees(path[from], path[to + ahead])) {
          to += std::exchange(ahead, 1);
        } else {
          ahead *= 2;
        }
      }
      kept.push_back(path[from = to]);
    }
    return kept;
  }

  bool sees(Cell a, Cell b) const { return !checker_.collides(a, b); }

  /// Moves the turn between `a` and `b` downhill, in steps that halve.
  Cell slide(Cell a, Cell turn, Cell b) const {
    double length = metric_(a, turn) + metric_(turn, b);
    const auto move_to = [&](Cell cell) {
      const double shorter = metric_(a, cell) + metric_(cell, b);
      if (shorter > length - kLeastGain * cell_m_ || !is_free(cell) || !sees(cell, a) ||
          !sees(cell, b)) {
        return false;
      }
      turn = cell;
      length = shorter;
      return true;
    };
    const auto stride = [&](int step) {
      if (move_to(towards(turn, a, step)) || move_to(towards(turn, b, step))) return true;
      for (const Cell along : {Cell{step, 0, 0}, Cell{0, step, 0}, Cell{0, 0, step}}) {
        if (move_to(turn + along) || move_to(turn - along)) return true;
      }
      return false;
    };
    const auto nudge = [&] {
      const int layers = checker_.blocked().extent().nz > 1 ? 1 : 0;
      for (int z = -layers; z <= layers; ++z) {
        for (int y = -1; y <= 1; ++y) {
          for (int x = -1; x <= 1; ++x) {
            if (move_to(turn + Cell{x, y, z})) return true;
          }
        }
      }
      return false;
    };
    for (int step = first_step(a, turn, b); step > 1;) {
      if (!stride(step)) step /= 2;
    }
    while (nudge()) {
    }
    return turn;
  }

  /// Two turns that cut the corner at `turn`, as far from it as will fit.
  std::optional<std::pair<Cell, Cell>> split(Cell a, Cell turn, Cell b) const {
    const double length = metric_(a, turn) + metric_(turn, b);
    for (int step = first_step(a, turn, b); step > 0; step /= 2) {
      const Cell first = towards(turn, a, step);
      const Cell second = towards(turn, b, step);
      const double shorter = metric_(a, first) + metric_(first, second) + metric_(second, b);
      if (shorter < length - kLeastGainOfSplit * cell_m_ && sees(first, second) && sees(first, a) &&
          sees(second, b)) {
        return std::pair(first, second);
      }
    }
    return std::nullopt;
  }

 private:
  static int first_step(Cell a, Cell turn, Cell b) {
    const unsigned longer = std::max(steps_in(a - turn), steps_in(b - turn));
    return static_cast<int>(std::bit_floor(longer / 2 | 1));
  }

  bool is_free(Cell cell) const {
    return checker_.blocked().extent().contains(cell) && !checker_.blocked().test(cell);
  }

  const CollisionChecker& checker_;
  PathMetric metric_;
  double cell_m_;
};

struct Turn {
  Cell cell;
  bool settled = false;  ///< Nothing has moved beside it since it was last tried.
};

/// Tries each unsettled turn once, and says whether any changed.
bool tighten(std::vector<Turn>& turns, const Shortener& shortener, const Monitor& monitor) {
  bool changed = false;
  std::vector<Turn> result{turns.front()};
  result.reserve(turns.size());
  for (std::size_t i = 1; i + 1 < turns.size(); ++i) {
    if (turns[i].settled) {
      result.push_back(turns[i]);
      continue;
    }
    monitor.check();
    const std::size_t before = result.size() - 1;
    const Cell a = result.back().cell;
    const Cell b = turns[i + 1].cell;
    if (!shortener.sees(a, b)) {
      const Cell cell = shortener.slide(a, turns[i].cell, b);
      if (const auto two = shortener.split(a, cell, b)) {
        result.insert(result.end(), {{two->first}, {two->second}});
      } else {
        result.push_back({cell, true});
        if (cell == turns[i].cell) continue;
      }
    }
    result[before].settled = turns[i + 1].settled = false;
    changed = true;
  }
  result.push_back(turns.back());
  turns = std::move(result);
  return changed;
}

}  // namespace

Path shorten(const Path& path, const CollisionChecker& checker, const PathMetric& metric,
             const Monitor& monitor) {
  const Shortener shortener(checker, metric);
  std::vector<Turn> turns;
  for (const Cell cell : shortener.drop_turns(path)) turns.push_back({cell});
  for (int round = 0; round < kMostRounds; ++round) {
    if (!tighten(turns, shortener, monitor)) break;
  }
  Path result;
  for (const Turn& turn : turns) {
    if (result.empty() || turn.cell != result.back()) result.push_back(turn.cell);
  }
  return result;
}

}  // namespace prm
