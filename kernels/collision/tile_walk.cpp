// The leaping walk of leaping_walk.hpp for a CPU's vectors. One walk alone waits for each load and
// mispredicts where it ends, so a tile's walks take each step together: they pass from queue to
// queue, and every vector is full of walks that need the same work.

#include "kernels/collision/tile_walk.hpp"

#include <bit>
#include <tuple>
#include <type_traits>
#include <utility>

#include "kernels/collision/ball_walk.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/collision/tile_walk.cpp"
#include "kernels/base/vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace prm::HWY_NAMESPACE {
namespace {

constexpr int kPairs = kTile * kTile;

/// What a queue holds of a walk. Along each axis, the start is in the low half and the end in the
/// high one. The time is a float's bits. Only a walk with suspects has the rest.
enum Field { kX, kY, kZ, kPair, kTime, kCornerX, kCornerY, kCornerZ, kLowCells, kHighCells };

template <int kFields>
struct Queue {
  using Walks = Ints[kFields];  // std::array is compiled without the vectors' target.

  HWY_INLINE void push(const Ints* walks, Flags which) {
#pragma GCC unroll 10
    for (int f = 0; f < kFields; ++f) CompressStore(walks[f], which, kInts, fields[f] + size);
    size += CountTrue(kInts, which);
  }

  /// Takes all walks out, and calls `step(walks, present)` for each vector. It may push them back.
  template <class Step>
  HWY_INLINE void drain(Step step) {
    const std::size_t count = std::exchange(size, 0);
    // A walk from cell 0 to itself reads nothing outside the field.
    for (std::int32_t* field : fields) StoreU(Zero(kInts), kInts, field + count);
    for (std::size_t first = 0; first < count; first += kWidth) {
      Walks walks;
#pragma GCC unroll 10
      for (int f = 0; f < kFields; ++f) walks[f] = Load(kInts, fields[f] + first);
      step(walks, FirstN(kInts, std::min<std::size_t>(count - first, kWidth)));
    }
  }

  alignas(64) std::int32_t fields[kFields][kPairs + 16];
  std::size_t size = 0;
};

using Walking = Queue<kTime + 1>;
using Suspecting = Queue<kHighCells + 1>;

/// Segments along one axis, in cells.
struct Span {
  HWY_INLINE explicit Span(Ints ends)
      : from(ends & all(0xFFFF)), length((hn::ShiftRight<16>(ends) & all(0xFFFF)) - from) {}

  Ints from;
  Ints length;
};

/// Segments along one axis, in bricks from the first, mirrored to run forwards, as in Walker.
struct Ray {
  HWY_INLINE Ray(Floats first_place, Floats whole)
      : start(first_place), length(whole), pace(all(1.0F) / (whole + all(1e-20F))) {}

  HWY_INLINE Ints brick_at(Floats time) const { return round_down(MulAdd(time, length, start)); }
  HWY_INLINE Floats time_to_enter(Ints brick) const {
    return MulAdd(to_floats(brick), pace, NegMulAdd(start, pace, all(Walker::kOvershoot)));
  }

  Floats start;
  Floats length;
  Floats pace;
};

/// Segments along x or y, both in cells and in bricks.
struct Axis : Span {
  HWY_INLINE Axis(Ints ends, int bricks)
      : Span(ends),
        backwards(BroadcastSignBit(length)),
        count(backwards & all(bricks)),
        cell(to_floats((from ^ backwards) + (backwards & all(bricks * kBrickPitch + 1)))),
        first(round_down(in_bricks(cell + all(0.5F)))),
        ray(in_bricks(NegMulAdd(to_floats(first), all(float{kBrickPitch}), cell)),
            in_bricks(to_floats(Abs(length)))) {}

  HWY_INLINE static Floats in_bricks(Floats cells) { return cells * all(1.0F / kBrickPitch); }
  HWY_INLINE Ints unmirrored(Ints at) const { return ((first + at) ^ backwards) + count; }

  Ints backwards;  ///< -1 or 0.
  Ints count;      ///< The number of bricks where the walk runs backwards, else 0.
  Floats cell;     ///< The start, mirrored.
  Ints first;      ///< The brick of that start.
  Ray ray;
};

/// A vector of walks, each in the brick that it has reached at its time.
struct Walkers {
  HWY_INLINE Walkers(const Walking::Walks& walks, Extent size)
      : bricks(size),
        x(walks[kX], size.nx),
        y(walks[kY], size.ny),
        z(walks[kZ]),
        up(all(0.5F), to_floats(z.length)),
        at_x(x.ray.brick_at(BitCast(kFloats, walks[kTime]))),
        at_y(y.ray.brick_at(BitCast(kFloats, walks[kTime]))),
        at_z(up.brick_at(BitCast(kFloats, walks[kTime]))) {}

  HWY_INLINE Ints index(Ints brick_x, Ints brick_y, Ints layer) const {
    return (layer * all(bricks.ny) + brick_y) * all(bricks.nx) + brick_x;
  }
  /// An EmptyBox's two bytes, and others above them.
  HWY_INLINE Ints box(const LeapFieldView& field) const {
    const Ints quadrant = (x.backwards & all(bricks.nz)) + (y.backwards & all(2 * bricks.nz));
    const Ints at = index(x.first + at_x, y.first + at_y, quadrant + z.from + at_z);
    const Ints two = gather(field.boxes, hn::ShiftRight<1>(at) & all(0x7FFF'FFFF));
    return IfThenElse(TestBit(at, all(1)), hn::ShiftRight<16>(two), two);
  }
  HWY_INLINE Floats time_to_leave(Ints side, Ints layers) const {
    return Min(Min(x.ray.time_to_enter(at_x + side), y.ray.time_to_enter(at_y + side)),
               up.time_to_enter(at_z + layers));
  }
  /// The entry of `LeapFieldView::lines` for a brick whose first cell lies at (`corner_x`,
  /// `corner_y`) from the start.
  HWY_INLINE Ints line_through(Ints corner_x, Ints corner_y) const {
    const Floats slant = to_floats((y.length ^ x.backwards) - x.backwards) /
                         (to_floats(Abs(x.length) + Abs(y.length)) + all(1e-20F));
    const Floats middle = all(kBrickPitch / 2.0F);
    const Floats cells = NegMulAdd(to_floats(corner_x) + middle, slant,
                                   (to_floats(corner_y) + middle) * (all(1.0F) - Abs(slant)));
    return round_down(MulAdd(slant, all((kSlants - 1) / 2.0F), all(kSlants / 2.0F))) *
               all(kOffsets) +
           round_down(MulAdd(cells, all(float{kOffsetsPerCell}), all(kOffsets / 2.0F)));
  }

  Extent bricks;
  Axis x;
  Axis y;
  Span z;
  Ray up;
  Ints at_x;
  Ints at_y;
  Ints at_z;
};

HWY_INLINE Flags goes_on(Ints time) {
  return RebindMask(kInts, BitCast(kFloats, time) < all(1 - Walker::kOvershoot));
}

/// The opposite of `segment_touches`.
HWY_INLINE Flags misses(Ints dx, Ints dy, Ints dz, Ints x, Ints y, Ints z) {
  const auto beyond = [](Ints end, Ints at) HWY_ATTR { return Abs(at + at - end) - Abs(end); };
  const auto aside = [](Ints du, Ints dv, Ints u, Ints v) HWY_ATTR {
    return Abs(u * dv - v * du) - hn::ShiftRight<1>(Abs(du) + Abs(dv));
  };
  return Max(Max(Max(beyond(dx, x), beyond(dy, y)), Max(beyond(dz, z), aside(dx, dy, x, y))),
             Max(aside(dx, dz, x, z), aside(dy, dz, y, z))) > Zero(kInts);
}

template <class Walk>
class TileWalks {
 public:
  TileWalks(const Walk& walk, TileNodes nodes) : walk_(walk), field_(walk.field), nodes_(nodes) {}

  Tile run() {
    start();
    // The second round is worth its time where the first settles enough.
    const std::size_t pairs = walking_.size;
    probe<2, 2>();
    if (8 * walking_.size < 7 * pairs) probe<1, 2>();
    while (walking_.size + suspecting_.size > 0) {
      leap();
      find_suspects();
      test_suspects();
      if constexpr (std::is_same_v<Walk, BallWalk>) confirm_touches();
    }
    Tile hits{};
    for (const std::int32_t pair : std::span(hit_pairs_, hit_count_))
      hits[pair / kTile] |= TileRow{1} << pair % kTile;
    return hits;
  }

 private:
  void start() {
    const auto count = static_cast<int>(nodes_.columns.size());
    std::int32_t ends[3][kPairs];
    for (int c = 0; c < divide_up(count, kWidth) * kWidth; ++c) {
      const Cell cell = nodes_.columns[std::min(c, count - 1)];
      std::tie(ends[kX][c], ends[kY][c], ends[kZ][c]) = std::tuple(cell.x, cell.y, cell.z);
    }
    for (int r = 0; r < std::ssize(nodes_.rows); ++r) {
      const Cell from = nodes_.rows[r];
      for (int c = 0; c < count; c += kWidth) {
        // Every walk runs upwards.
        const Flags turned = LoadU(kInts, ends[kZ] + c) < all(from.z);
        const auto join = [&](Field axis, Ints a) HWY_ATTR {
          const Ints b = LoadU(kInts, ends[axis] + c);
          return IfThenElse(turned, b | hn::ShiftLeft<16>(a), a | hn::ShiftLeft<16>(b));
        };
        const Ints column = Iota(kInts, c);
        const Ints walks[] = {join(kX, all(from.x)), join(kY, all(from.y)), join(kZ, all(from.z)),
                              column + all(r * kTile), Zero(kInts)};
        walking_.push(walks, AndNot(column < all(nodes_.first_column(r)), column < all(count)));
      }
    }
  }

  HWY_INLINE void hit(const Ints* walks, Flags which) {
    hit_count_ += CompressStore(walks[kPair], which, kInts, hit_pairs_ + hit_count_);
  }

  /// As `probes_hit`.
  template <int kFirst, int kStep>
  void probe() {
    const LeapFieldView field = field_;
    walking_.drain([&](const Walking::Walks& walks, Flags present) HWY_ATTR {
      Ints blocked = Zero(kInts);
#pragma GCC unroll 4
      for (int eighths = kFirst; eighths < 8; eighths += kStep) {
        const auto along = [&](Field axis) HWY_ATTR {
          const Span span(walks[axis]);
          return span.from + hn::ShiftRight<3>(span.length * all(eighths) + all(4));
        };
        const Ints x = along(kX);
        const Ints word = along(kZ) * all(static_cast<int>(field.layer_bytes / 4)) +
                          along(kY) * all(static_cast<int>(field.row_bytes / 4)) +
                          hn::ShiftRight<5>(x);
        blocked |= gather(field.cells, word) >> (x & all(31));
      }
      const Flags is_hit = TestBit(blocked, all(1));
      hit(walks, And(is_hit, present));
      walking_.push(walks, AndNot(is_hit, present));
    });
  }

  void leap() {
    const LeapFieldView field = field_;
    walking_.drain([&](Walking::Walks& walks, Flags present) HWY_ATTR {
      const Walkers walkers(walks, field.bricks);
      const Ints box = walkers.box(field);
      const Ints height = hn::ShiftRight<8>(box) & all(0xFF);
      const Flags is_near = height == Zero(kInts);
      near_.push(walks, And(is_near, present));
      walks[kTime] = BitCast(kInts, walkers.time_to_leave(box & all(0xFF), height));
      walking_.push(walks, And(AndNot(is_near, present), goes_on(walks[kTime])));
    });
  }

  /// From here on, a walk's time is that at which it leaves its brick.
  void find_suspects() {
    const LeapFieldView field = field_;
    near_.drain([&](const Walking::Walks& walks, Flags present) HWY_ATTR {
      const Walkers walkers(walks, field.bricks);
      const Ints x = walkers.x.unmirrored(walkers.at_x);
      const Ints y = walkers.y.unmirrored(walkers.at_y);
      const Ints corner_x = x * all(kBrickPitch) - walkers.x.from;
      const Ints corner_y = y * all(kBrickPitch) - walkers.y.from;
      const Ints brick = hn::ShiftLeft<1>(walkers.index(x, y, walkers.z.from + walkers.at_z));
      const Ints line = hn::ShiftLeft<1>(walkers.line_through(corner_x, corner_y));
      const auto suspects = [&](Ints half) HWY_ATTR {
        return gather(field.blocked, brick + half) & gather(field.lines, line + half);
      };
      const Ints time = BitCast(kInts, walkers.time_to_leave(all(1), all(1)));
      pass_on({walks[kX], walks[kY], walks[kZ], walks[kPair], time, corner_x, corner_y,
               walkers.at_z, suspects(all(0)), suspects(all(1))},
              present);
    });
  }

  HWY_INLINE void pass_on(const Suspecting::Walks& walks, Flags which) {
    const Flags is_clear = (walks[kLowCells] | walks[kHighCells]) == Zero(kInts);
    suspecting_.push(walks, AndNot(is_clear, which));
    walking_.push(walks, And(And(is_clear, which), goes_on(walks[kTime])));
  }

  /// The exact test, of each walk's lowest suspect.
  void test_suspects() {
    suspecting_.drain([&](Suspecting::Walks& walks, Flags present) HWY_ATTR {
      const Flags is_high = walks[kLowCells] == Zero(kInts);
      const Ints cells = IfThenElse(is_high, walks[kHighCells], walks[kLowCells]);
      const Ints lowest = cells & (Zero(kInts) - cells);
      // A power of two's exponent is the place of its bit.
      const Ints exponent = hn::ShiftRight<23>(BitCast(kInts, to_floats(lowest))) & all(0xFF);
      const Ints bit = exponent - IfThenElse(is_high, all(127 - 32), all(127));
      const Flags missed = misses(Span(walks[kX]).length, Span(walks[kY]).length,
                                  Span(walks[kZ]).length, walks[kCornerX] + (bit & all(7)),
                                  walks[kCornerY] + hn::ShiftRight<3>(bit), walks[kCornerZ]);
      if constexpr (std::is_same_v<Walk, BallWalk>) {
        touching_.push(walks, AndNot(missed, present));
      } else {
        hit(walks, AndNot(missed, present));
      }
      walks[kLowCells] ^= IfThenZeroElse(is_high, lowest);
      walks[kHighCells] ^= IfThenElseZero(is_high, lowest);
      pass_on(walks, And(missed, present));
    });
  }

  void confirm_touches() {
    for (std::size_t i = 0; i < touching_.size; ++i) confirm(i);
    touching_.drain([&](const Suspecting::Walks& walks, Flags present)
                        HWY_ATTR { pass_on(walks, present); });
  }

  /// As `BallWalk::confirms`. A walk that is no hit keeps the suspects in its brick's core, and one
  /// that is a hit ends.
  void confirm(std::size_t i) {
    const auto of = [&](Field field) -> std::int32_t& { return touching_.fields[field][i]; };
    const auto cell = [&](Field axis, Field corner) { return (of(axis) & 0xFFFF) + of(corner); };
    const MarginBrick brick = walk_.bricks[field_.offset(
        {cell(kX, kCornerX) / kBrickPitch, cell(kY, kCornerY) / kBrickPitch, cell(kZ, kCornerZ)})];
    std::uint64_t cells = std::uint64_t{static_cast<std::uint32_t>(of(kHighCells))} << 32 |
                          static_cast<std::uint32_t>(of(kLowCells));
    if ((cells & -cells & brick.core) != 0 ||
        walk_.meets_edge(brick, nodes_.rows[of(kPair) / kTile],
                         nodes_.columns[of(kPair) % kTile])) {
      hit_pairs_[hit_count_++] = of(kPair);
      of(kTime) = std::bit_cast<std::int32_t>(1.0F);
      cells = 0;
    }
    of(kLowCells) = static_cast<std::int32_t>(cells & brick.core);
    of(kHighCells) = static_cast<std::int32_t>((cells & brick.core) >> 32);
  }

  const Walk& walk_;
  LeapFieldView field_;
  TileNodes nodes_;
  Walking walking_;
  Walking near_;  ///< Walks in a brick with an obstacle.
  Suspecting suspecting_;
  Suspecting touching_;  ///< Walks that touch their lowest suspect.
  std::int32_t hit_pairs_[kPairs + kWidth];
  std::size_t hit_count_ = 0;
};

Tile test_for_cells(const LeapingWalk& walk, TileNodes nodes) {
  return TileWalks(walk, nodes).run();
}

Tile test_for_ball(const BallWalk& walk, TileNodes nodes) {
  return TileWalks(walk, nodes).run();
}

}  // namespace
}  // namespace prm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace prm {

HWY_EXPORT(test_for_cells);
HWY_EXPORT(test_for_ball);

Tile test_tile(const LeapingWalk& walk, TileNodes nodes) {
  return HWY_DYNAMIC_DISPATCH(test_for_cells)(walk, nodes);
}

Tile test_tile(const BallWalk& walk, TileNodes nodes) {
  return HWY_DYNAMIC_DISPATCH(test_for_ball)(walk, nodes);
}

}  // namespace prm
#endif
