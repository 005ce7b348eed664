#include "kernels/collision/tile_walk.hpp"

#include <type_traits>
#include <utility>

#include "kernels/collision/ball_walk.hpp"

namespace prm {
namespace {

/// One walk alone waits for each load and mispredicts where it ends. Taking one step of every walk
/// in turn, with the choices kept as bits, leaves the processor only independent work.
template <class Walk>
TileRow walk_together(const Walk& walk, Cell from, const Cell* others, TileRow walking) {
  const LeapFieldView field = walk.field;
  Walker walkers[kTile];
  EmptyBox boxes[kTile];
  std::uint64_t suspects[kTile];
  for_each_bit(walking, [&](int i) { walkers[i] = Walker(field.bricks, from, others[i]); });

  TileRow hits = 0;
  while (walking != 0) {
    TileRow near = 0;
    for_each_bit(walking, [&](int i) {
      boxes[i] = walkers[i].box(field);
      near |= TileRow{boxes[i].holds_obstacle()} << i;
    });
    TileRow suspected = 0;
    for_each_bit(near, [&](int i) {
      suspects[i] = walkers[i].suspects(field);
      suspected |= TileRow{suspects[i] != 0} << i;
    });
    while (suspected != 0) {
      for_each_bit(std::exchange(suspected, 0), [&](int i) {
        const bool hit = walkers[i].touches_first(suspects[i]);
        suspects[i] &= suspects[i] - 1;
        hits |= TileRow{hit} << i;
        suspected |= (TileRow{!hit} & TileRow{suspects[i] != 0}) << i;
      });
    }
    if constexpr (!std::is_same_v<Walk, LeapingWalk>) {
      for_each_bit(hits & walking, [&](int i) {
        hits ^= TileRow{!walk.confirms(walkers[i], from, others[i])} << i;
      });
    }
    for_each_bit(std::exchange(walking, 0) & ~hits,
                 [&](int i) { walking |= TileRow{walkers[i].leap(boxes[i])} << i; });
  }
  return hits;
}

template <class Walk>
Tile walk_tile(const Walk& walk, TileNodes nodes) {
  const LeapFieldView field = walk.field;
  Tile hits{};
  int probed = 0;
  int settled = 0;
  for (std::size_t r = 0; r < nodes.rows.size(); ++r) {
    const Cell from = nodes.rows[r];
    TileRow row = 0;
    // Probes are worth their time while they settle about a third of the pairs.
    if (3 * settled + kTile >= probed) {
      for_each_bit(nodes.wanted(r),
                   [&](int c) { row |= TileRow{probes_hit(field, from, nodes.columns[c])} << c; });
      probed += kTile;
      settled += count_bits(row);
    }
    hits[r] = row | walk_together(walk, from, nodes.columns.data(), nodes.wanted(r) & ~row);
  }
  return hits;
}

}  // namespace

TileRow test_row(const LeapingWalk& walk, Cell from, const Cell* others, TileRow wanted) {
  TileRow hits = 0;
  for_each_bit(wanted,
               [&](int c) { hits |= TileRow{probes_hit<2, 2>(walk.field, from, others[c])} << c; });
  return hits | walk_together(walk, from, others, wanted & ~hits);
}

Tile test_tile(const LeapingWalk& walk, TileNodes nodes) {
  return walk_tile(walk, nodes);
}

Tile test_tile(const BallWalk& walk, TileNodes nodes) {
  return walk_tile(walk, nodes);
}

}  // namespace prm
