// The sweep of swept_body.hpp for a CPU's vectors. Each lane takes one patch through the operations
// of SweptBody::look_at in their order, so the bits are the same.

#include "kernels/motion/sweep.hpp"

#include <algorithm>
#include <tuple>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/motion/sweep.cpp"
#include "kernels/base/vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace prm::HWY_NAMESPACE {
namespace {

using FloatFlags = hn::Mask<decltype(kFloats)>;

struct Places {
  Floats x;
  Floats y;
};

template <int kFirst, int kTerms>
HWY_INLINE Floats series(Floats squared) {
  if constexpr (kTerms == 0) {
    return all(1.0F);
  } else {
    return all(1.0F) -
           all(1.0F / (kFirst * (kFirst + 1))) * squared * series<kFirst + 2, kTerms - 1>(squared);
  }
}

/// A Glide in each lane.
struct GlideLanes {
  HWY_INLINE Places velocity(Places point) const {
    return {ahead - turn * point.y, left + turn * point.x};
  }
  HWY_INLINE Places place(Places point, Floats share) const {
    const Floats quarter = share * turn * all(0.25F);
    const Floats quarter_cos = series<1, HalfAngle<float>::kTerms>(quarter * quarter);
    const Floats chord = series<2, HalfAngle<float>::kTerms>(quarter * quarter) * quarter_cos;
    const Floats half_cos = all(2.0F) * quarter_cos * quarter_cos - all(1.0F);
    const Floats half_sin = chord * all(2.0F) * quarter;
    const Places way = velocity(point);
    const Places moved{point.x + share * chord * (half_cos * way.x - half_sin * way.y),
                       point.y + share * chord * (half_sin * way.x + half_cos * way.y)};
    return {x + (cos * moved.x - sin * moved.y), y + (sin * moved.x + cos * moved.y)};
  }

  Floats x, y, cos, sin, ahead, left, turn;
};

HWY_INLINE FloatFlags has_bit(Ints values, std::int32_t bit) {
  return RebindMask(kFloats, TestBit(values, all(bit)));
}

/// DistanceView::at in each lane.
HWY_INLINE Floats distances_at(const DistanceView& field, Places at) {
  const Floats zero = Zero(kFloats);
  const Floats column = at.x * all(field.per_x);
  const Floats row = at.y * all(field.per_y);
  const FloatFlags is_inside = And(And(column >= zero, column < to_floats(all(field.nx))),
                                   And(row >= zero, row < to_floats(all(field.ny))));
  const Ints i = round_down(IfThenElseZero(is_inside, column));
  const Ints j = round_down(IfThenElseZero(is_inside, row));
  const Ints index = j * all(field.nx) + i;
  const Ints pair = gather(field.cells, hn::ShiftRight<1>(index));
  const Ints value =
      IfThenElse(TestBit(index, all(1)), hn::ShiftRight<16>(pair), pair) & all(0xFFFF);
  const FloatFlags is_near = has_bit(value, DistanceView::kNear);
  const FloatFlags is_free = AndNot(And(is_near, has_bit(value, 1 << 4)), is_inside);
  Floats distances = to_floats(value) * all(1 / DistanceView::kSteps);
  if (!AllFalse(kFloats, And(is_near, is_free))) {
    const Floats left = (column - to_floats(i)) * all(field.side_x);
    const Floats below = (row - to_floats(j)) * all(field.side_y);
    const Floats right = all(field.side_x) - left;
    const Floats above = all(field.side_y) - below;
    const Floats across[] = {left * left, zero, right * right};
    const Floats along[] = {below * below, zero, above * above};
    Floats least = all(1.0F);
#pragma GCC unroll 9
    for (int k = 0; k < 9; ++k)
      least = IfThenElse(has_bit(value, 1 << k), Min(least, across[k % 3] + along[k / 3]), least);
    distances = IfThenElse(is_near, Sqrt(least), distances);
  }
  return IfThenElseZero(is_free, distances);
}

/// Sweeps lines along glides. It collects as many of those pairs, called strips, as a vector has
/// lanes, so that a patch finds its line and its glide by shuffling registers.
class StripSweeper {
 public:
  explicit StripSweeper(const SweptBody& swept) : swept_(swept) {}

  /// Returns whether a hit has been found yet. finish() finds the rest.
  HWY_INLINE bool add(std::span<const BodyLine> lines, const Glide& glide) {
    for (const BodyLine& line : lines) {
      const float values[] = {line.x,  line.y,    line.dx,   line.dy,     line.length, glide.x,
                              glide.y, glide.cos, glide.sin, glide.ahead, glide.left,  glide.turn};
#pragma GCC unroll 12
      for (int column = 0; column < kColumns; ++column) strips_[column][size_] = values[column];
      if (++size_ == kWidth && finish()) return true;
    }
    return false;
  }

  bool finish() {
    StoreU(all(SweptPatch::kMiddle), kInts, stack_[kAlong]);
    StoreU(all(SweptPatch::kMiddle), kInts, stack_[kDone]);
    StoreU(Iota(kInts, 0), kInts, stack_[kStrip]);
    while (size_ > 0) {
      // The vectors of a batch do not depend on one another, so the processor overlaps them.
      Ints batch[kBatch / kWidth][kFields];
      const std::size_t count = std::min(size_, kBatch);
      size_ -= count;
      for (std::size_t first = 0; first < count; first += kWidth) {
        for (int field = 0; field < kFields; ++field) {
          batch[first / kWidth][field] = IfThenElseZero(
              FirstN(kInts, count - first), LoadU(kInts, stack_[field] + size_ + first));
        }
      }
      for (std::size_t first = 0; first < count; first += kWidth) {
        if (look_at(batch[first / kWidth], FirstN(kFloats, count - first))) return true;
      }
    }
    return false;
  }

 private:
  enum Field { kAlong, kDone, kStrip, kFields };
  static constexpr int kColumns = 12;
  static constexpr std::size_t kBatch = 4 * kWidth;

  /// Returns whether a patch is a hit, and otherwise pushes the halves that need a test.
  HWY_INLINE bool look_at(const Ints* patch, FloatFlags present) {
    const auto strip = IndicesFromVec(kFloats, patch[kStrip]);
    Floats own[kColumns];
#pragma GCC unroll 12
    for (int column = 0; column < kColumns; ++column)
      own[column] = TableLookupLanes(Load(kFloats, strips_[column]), strip);
    const auto [x, y, dx, dy, length] = std::tie(own[0], own[1], own[2], own[3], own[4]);
    const GlideLanes glide{own[5], own[6], own[7], own[8], own[9], own[10], own[11]};

    const Floats zero = Zero(kFloats);
    const Ints half_along = patch[kAlong] & Neg(patch[kAlong]);
    const Ints half_done = patch[kDone] & Neg(patch[kDone]);
    const Places point{x + share(patch[kAlong]) * dx, y + share(patch[kAlong]) * dy};
    const Places way = glide.velocity(point);
    const Floats width = share(half_along) * length;
    const Floats travel = share(half_done) * Sqrt(way.x * way.x + way.y * way.y);
    const Floats most_outwards = way.x * dy - way.y * dx + Abs(glide.turn) * width * length;
    const Floats room = distances_at(swept_.field, glide.place(point, share(patch[kDone]))) -
                        all(swept_.tolerance.margin);
    const Floats skew = share(half_done) * (share(half_along) * Abs(way.x * dx + way.y * dy) +
                                            width * travel * Abs(glide.turn));
    const Floats squared = width * width + travel * travel + all(2.0F) * Min(skew, width * travel);
    const FloatFlags is_open = AndNot(
        Or(And(travel > zero, most_outwards <= zero), And(room > zero, room * room > squared)),
        present);
    const FloatFlags is_last = Or(room <= zero, width + travel <= all(swept_.tolerance.finest));
    if (!AllFalse(kFloats, And(is_open, is_last))) return true;

    const Flags is_wide = RebindMask(kInts, width > travel);
    const Ints along = IfThenElseZero(is_wide, hn::ShiftRight<1>(half_along));
    const Ints done = IfThenZeroElse(is_wide, hn::ShiftRight<1>(half_done));
    push(patch[kAlong] + along, patch[kDone] + done, patch[kStrip], RebindMask(kInts, is_open));
    push(patch[kAlong] - along, patch[kDone] - done, patch[kStrip], RebindMask(kInts, is_open));
    return false;
  }

  HWY_INLINE static Floats share(Ints units) { return to_floats(units) * all(SweptPatch::kUnit); }

  HWY_INLINE void push(Ints along, Ints done, Ints strip, Flags which) {
    StoreU(Compress(along, which), kInts, stack_[kAlong] + size_);
    StoreU(Compress(done, which), kInts, stack_[kDone] + size_);
    StoreU(Compress(strip, which), kInts, stack_[kStrip] + size_);
    size_ += CountTrue(kInts, which);
  }

  const SweptBody& swept_;
  alignas(64) float strips_[kColumns][kWidth] = {};
  /// Each round of halving leaves at most one more batch behind.
  std::int32_t stack_[kFields][(SweptPatch::kDepth + 3) * kBatch];
  std::size_t size_ = 0;
};

HWY_INLINE Floats pick(const Glides& glides, float Glide::* member, FloatFlags is_first,
                       FloatFlags is_last) {
  return IfThenElse(is_first, all(glides[0].*member),
                    IfThenElse(is_last, all(glides[2].*member), all(glides[1].*member)));
}

/// Probes the body's core at evenly spaced places. Each vector spans the whole path.
bool core_hits(const SweptBody& swept, const Glides& glides) {
  constexpr int kMostProbes = 64;
  const Glide::Place core{swept.body.core_x, swept.body.core_y};
  const float first = glides[0].speed(core);
  const float second = glides[1].speed(core);
  const float third = glides[2].speed(core);
  const float spacing = std::max(1.5F * swept.body.core_radius, 1.0F);
  const float needed = std::min<float>((first + second + third) / spacing, kMostProbes);
  const int rounds = needed < 2 ? 0 : static_cast<int>(std::ceil(needed / kWidth));
  for (int round = 0; round < rounds; ++round) {
    const Floats way =
        (Iota(kFloats, 0) + all((round + 0.5F) / rounds)) * all((first + second + third) / kWidth);
    const FloatFlags is_first = way < all(first);
    const FloatFlags is_last = way > all(first + second);
    const Floats share =
        IfThenElse(is_first, way, way - IfThenElse(is_last, all(first + second), all(first))) /
        IfThenElse(is_first, all(first), IfThenElse(is_last, all(third), all(second)));
    const GlideLanes glide{pick(glides, &Glide::x, is_first, is_last),
                           pick(glides, &Glide::y, is_first, is_last),
                           pick(glides, &Glide::cos, is_first, is_last),
                           pick(glides, &Glide::sin, is_first, is_last),
                           pick(glides, &Glide::ahead, is_first, is_last),
                           pick(glides, &Glide::left, is_first, is_last),
                           pick(glides, &Glide::turn, is_first, is_last)};
    // A share is NaN where a probe falls on a glide that does not move the core.
    const Floats known = IfThenElseZero(share <= all(1.0F), share);
    const Floats room = distances_at(swept.field, glide.place({all(core.x), all(core.y)}, known));
    if (!AllFalse(kFloats, room < all(swept.least_room_of_core()))) return true;
  }
  return false;
}

bool test_lines(const SweptBody& swept, std::span<const BodyLine> lines, const Glide& glide) {
  StripSweeper sweeper(swept);
  return sweeper.add(lines, glide) || sweeper.finish();
}

bool test_path(const SweptBody& swept, const Glides& glides) {
  if (core_hits(swept, glides)) return true;
  StripSweeper sweeper(swept);
  for (const Glide& glide : glides) {
    if (glide.moves() && sweeper.add(swept.body.lines(), glide)) return true;
  }
  return sweeper.finish();
}

}  // namespace
}  // namespace prm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace prm {

HWY_EXPORT(test_lines);
HWY_EXPORT(test_path);

bool lines_hit(const SweptBody& swept, std::span<const BodyLine> lines, const Glide& glide) {
  return HWY_DYNAMIC_DISPATCH(test_lines)(swept, lines, glide);
}

bool sweep_hits(const SweptBody& swept, const Glides& glides) {
  return HWY_DYNAMIC_DISPATCH(test_path)(swept, glides);
}

}  // namespace prm
#endif
