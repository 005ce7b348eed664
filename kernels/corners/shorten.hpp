#pragma once

#include "kernels/collision/leaping_walk.hpp"
#include "kernels/search/weights.hpp"

// Shortens a path on the grid, with the same code on the CPU and the GPU.

namespace prm {

struct Turn {
  Cell cell;
  bool settled = false;  ///< Neither neighbour has moved since this turn was last tried.
};

/// Pulls a free path taut between its ends: drops the turns that it can do without, slides the
/// others, and splits those that stand in for two. Every new segment gets the exact test.
struct Shortener {
  LeapFieldView field;
  Extent extent;
  WeightMetric metric;
  /// The most passes over the path. Few rounds suit a path that is nearly taut, and also limit the
  /// size of the steps.
  int rounds = 0;

  /// The number of turns that a path of `size` turns may grow to.
  PRM_HD static int room_for(int size) { return 2 * size + 2; }

  /// Works in place, with `room_for(size)` turns, and returns the new size. Calls `check` often.
  template <class Check>
  PRM_HD int shorten(Turn* turns, int size, Check check) const {
    const int room = room_for(size);
    size = drop_turns(turns, size);
    bool changed = true;
    for (int round = 0; round < rounds && changed; ++round) {
      // The path is moved to the far end of the buffer and read from there, so that splits never
      // overwrite unread turns.
      Turn* const end = turns + room;
      for (int i = 1; i < size; ++i) end[-i] = turns[size - i];
      changed = false;
      Turn* last = turns;
      for (Turn* next = end - size + 1; next + 1 < end; ++next) {
        check();
        changed |= tighten(last, next);
      }
      *++last = end[-1];
      size = static_cast<int>(last - turns) + 1;
    }
    int kept = 1;
    for (int i = 1; i < size; ++i) {
      if (!(turns[i].cell == turns[kept - 1].cell)) turns[kept++] = turns[i];
    }
    return kept;
  }

 private:
  PRM_HD bool sees(Cell a, Cell b) const { return !segment_collides(field, a, b); }
  PRM_HD bool is_free(Cell cell) const {
    return extent.contains(cell) && (field.cell_bits(cell) & 1) == 0;
  }
  /// The weight that a changed turn must stay below, so that it gains more than rounding can.
  PRM_HD Weight to_beat(Cell a, Cell turn, Cell b) const {
    return metric(a, turn) + metric(turn, b) - metric.per_segment;
  }
  PRM_HD int first_step(Cell a, Cell turn, Cell b) const {
    const auto longer = static_cast<int>(std::max(steps_between(a, turn), steps_between(turn, b)));
    int step = 1;
    while (4 * step < longer && step < 2 << rounds) step *= 2;
    return step;
  }

  /// The cell that lies `steps` steps towards `target`, or the target itself if that is nearer.
  PRM_HD static Cell towards(Cell from, Cell target, int steps) {
    const auto whole = static_cast<int>(steps_between(from, target)) - 1;
    if (steps >= whole) return target;
    const float share = static_cast<float>(steps) / static_cast<float>(whole);
    const auto part = [=](int d) {
      return static_cast<int>(static_cast<float>(d) * share + (d < 0 ? -0.5F : 0.5F));
    };
    const Cell d = target - from;
    return from + Cell{part(d.x), part(d.y), part(d.z)};
  }

  /// Goes from each point that stays to the furthest that it sees. Looking ahead at doubling
  /// distances also cuts out detours, at a cost that stays near-linear.
  PRM_HD int drop_turns(Turn* turns, int size) const {
    int kept = 1;
    for (int to = 1; to < size; ++to) {
      for (int ahead = 1; to + ahead < size;) {
        if (sees(turns[kept - 1].cell, turns[to + ahead].cell)) {
          to += ahead;
          ahead = 1;
        } else {
          ahead *= 2;
        }
      }
      turns[kept++] = turns[to];
    }
    return kept;
  }

  /// Drops, slides or splits the turn `next`, appends the result after `last`, and returns whether
  /// anything changed.
  PRM_HD bool tighten(Turn*& last, Turn* next) const {
    const Turn turn = *next;
    if (turn.settled) {
      *++last = turn;
      return false;
    }
    Turn& before = *last;
    const Cell a = before.cell;
    const Cell b = next[1].cell;
    if (!sees(a, b)) {
      const Cell cell = slide(a, turn.cell, b);
      if (last + 2 <= next && split(a, cell, b, last + 1)) {
        last += 2;
      } else {
        *++last = {cell, true};
        if (cell == turn.cell) return false;
      }
    }
    before.settled = next[1].settled = false;
    return true;
  }

  /// Moves the turn between `a` and `b` while that shortens the path, in steps that halve.
  PRM_HD Cell slide(Cell a, Cell turn, Cell b) const {
    Weight bound = to_beat(a, turn, b);
    for (int step = first_step(a, turn, b), move = 0; step > 0;) {
      // First along each axis, both ways; then along each segment.
      const int by = (move & 1) != 0 ? -step : step;
      const Cell cell = move < 6 ? turn + Cell{move / 2 == 0 ? by : 0, move / 2 == 1 ? by : 0,
                                               move / 2 == 2 ? by : 0}
                                 : towards(turn, move == 6 ? a : b, step);
      if (metric(a, cell) + metric(cell, b) < bound && is_free(cell) && sees(cell, a) &&
          sees(cell, b)) {
        turn = cell;
        bound = to_beat(a, turn, b);
        move = 0;
      } else if (++move == 8) {
        step /= 2;
        move = 0;
      }
    }
    return turn;
  }

  /// Writes two turns that cut the corner at `turn`, as far from it as will fit.
  PRM_HD bool split(Cell a, Cell turn, Cell b, Turn* two) const {
    // An extra turn must save at least this much weight.
    const auto worth = static_cast<Weight>(0.05F * std::min(metric.units.x_m, metric.units.y_m));
    const Weight bound = to_beat(a, turn, b);
    for (int step = first_step(a, turn, b); step > 0; step /= 2) {
      const Cell first = towards(turn, a, step);
      const Cell second = towards(turn, b, step);
      if (metric(a, first) + metric(first, second) + metric(second, b) + worth < bound &&
          sees(first, second) && sees(first, a) && sees(second, b)) {
        two[0] = {first};
        two[1] = {second};
        return true;
      }
    }
    return false;
  }
};

}  // namespace prm
