#include "kernels/cpu/fan.hpp"

#include <utility>

namespace prm {
namespace {

template <class Visit>
void for_each_bit(TileRow bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(lowest_bit(bits));
}

}  // namespace

// One walk alone waits for each load and mispredicts where it ends. Taking one step of every walk
// in turn, with the choices kept as bits, leaves the processor only independent work.
TileRow collisions_from(const LeapingWalk& walk, Cell from, std::span<const Cell> others) {
  const LeapFieldView field = walk.field;
  Walker walkers[kTile];
  EmptyBox boxes[kTile];
  std::uint64_t suspects[kTile];
  for (std::size_t i = 0; i < others.size(); ++i)
    walkers[i] = Walker(field.bricks, from, others[i]);

  TileRow hits = 0;
  for (auto walking = static_cast<TileRow>((std::uint64_t{1} << others.size()) - 1);
       walking != 0;) {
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
    for_each_bit(std::exchange(walking, 0) & ~hits,
                 [&](int i) { walking |= TileRow{walkers[i].leap(boxes[i])} << i; });
  }
  return hits;
}

}  // namespace prm
