#pragma once

#include "kernels/collision/ball_walk.hpp"
#include "kernels/collision/leaping_walk.hpp"
#include "kernels/collision/tiles.hpp"
#include "kernels/cuda/warp.cuh"

namespace prm::cuda {

inline constexpr int kWarpsPerTile = 4;

/// One tile of node pairs in shared memory, and the steps by which a thread block tests them for
/// collisions: `probe`, then `walk`, with a barrier between. threadIdx.x is the lane and
/// threadIdx.y the warp.
struct SharedTile {
  struct alignas(16) Node {
    std::int32_t x;
    std::int32_t y;
    std::int32_t z;

    __device__ Cell cell() const { return {x, y, z}; }
  };

  Node rows[kTile];
  Node columns[kTile];
  TileRow hits[kTile];
  /// The pairs that are left to walk, as kTile * row + column.
  std::uint16_t queue[kTile * kTile];
  int queued;
  int taken;

  /// Probes a few cells along each segment, marks the hits, and queues the other pairs for `walk`.
  /// A warp stops probing once probes settle too few pairs. It takes patches of 4 x 8 pairs, whose
  /// segments run side by side and so read the same memory. Lane i passes the undecided pairs of
  /// row i in `unsettled`.
  __device__ void probe(const LeapFieldView& field, TileRow unsettled) {
    const int lane = threadIdx.x;
    bool probing = true;
#pragma unroll 1
    for (int patch = threadIdx.y; patch < kTile; patch += kWarpsPerTile) {
      const int r = (patch & ~3) + (lane >> 3);
      const int c = (patch & 3) * 8 + (lane & 7);
      bool open = (__shfl_sync(kAllLanes, unsettled, r) >> c & 1) != 0;
      if (!__any_sync(kAllLanes, open)) continue;
      if (probing) {
        const Cell a = rows[r].cell();
        const Cell b = columns[c].cell();
        // In two rounds, since on a large map each probe is a trip to the L2 cache.
        const bool hit = open && (probes_hit<2, 2>(field, a, b) || probes_hit<1, 2>(field, a, b));
        const unsigned settled = __ballot_sync(kAllLanes, hit);
        if ((lane & 7) == 0) atomicOr(&hits[r], (settled >> lane & 0xFF) << c);
        probing = __popc(settled) >= 4;
        open = open && !hit;
      }
      const int place = claim(queued, __ballot_sync(kAllLanes, open)).own;
      if (open) queue[place] = r * kTile + c;
    }
  }

  /// Walks the queued pairs and marks the hits. Walks differ tenfold in length, so a lane does not
  /// wait for its whole warp. It leaps until it is done or meets suspects, which are blocked cells
  /// near its segment. Once few lanes still leap, the others test their suspects and take new pairs
  /// together.
  template <class Walk>
  __device__ void walk(const Walk& rule) {
    const LeapFieldView& field = rule.field;
    constexpr int kFewLanes = 12;
    Walker walker;
    int pair = 0;
    bool leaping = false;
    std::uint64_t suspects = 0;
    for (bool more = true;;) {
      const bool touches = suspects != 0 && walker.touches_any(suspects & walker.cells_in_reach());
      const bool hit = is_hit(rule, walker, touches, pair);
      if (suspects != 0) {
        if (hit) atomicOr(&hits[pair / kTile], TileRow{1} << pair % kTile);
        leaping = !hit && walker.leap({1, 1});
        suspects = 0;
      }
      if (more) {
        const Places places = claim(taken, __ballot_sync(kAllLanes, !leaping));
        more = places.end < queued;
        if (!leaping && places.own < queued) {
          pair = queue[places.own];
          walker = Walker(field.bricks, rows[pair / kTile].cell(), columns[pair % kTile].cell());
          leaping = true;
        }
      }
      const int lanes = __popc(__ballot_sync(kAllLanes, leaping));
      if (lanes == 0 && !more) return;
      const int few = more ? kFewLanes : lanes / 3;
      do {
        if (leaping) {
          const EmptyBox box = walker.box(field);
          if (box.holds_obstacle()) suspects = walker.suspects(field);
          leaping = suspects == 0 && walker.leap(box);
        }
      } while (__popc(__ballot_sync(kAllLanes, leaping)) > few);
    }
  }

 private:
  struct Places {
    int own;
    int end;
  };

  __device__ static bool is_hit(const LeapingWalk& /*rule*/, const Walker& /*walker*/, bool touches,
                                int /*pair*/) {
    return touches;
  }

  /// Does BallWalk::confirms for the lanes that touch a blocked cell. Beside a curved surface a
  /// brick lists hundreds of edges, so the whole warp shares a long list instead of waiting for one
  /// lane.
  __device__ bool is_hit(const BallWalk& rule, const Walker& walker, bool touches, int pair) const {
    constexpr std::uint32_t kShortList = 12;
    const auto meets_edge = [&](MarginBrick brick, int of_pair) {
      return rule.meets_edge(brick, rows[of_pair / kTile].cell(), columns[of_pair % kTile].cell());
    };
    MarginBrick brick{};
    bool hit = false;
    if (touches) {
      brick = rule.bricks[walker.brick(rule.field)];
      hit = walker.touches_any(walker.suspects(rule.field) & brick.core);
    }
    const bool is_long = !hit && brick.end_edge - brick.first_edge > kShortList;
    if (touches && !hit && !is_long) hit = meets_edge(brick, pair);
    for (unsigned owners = __ballot_sync(kAllLanes, is_long); owners != 0; owners &= owners - 1) {
      const int owner = __ffs(owners) - 1;
      const int its_pair = __shfl_sync(kAllLanes, pair, owner);
      const std::uint32_t end = __shfl_sync(kAllLanes, brick.end_edge, owner);
      bool is_met = false;
      for (std::uint32_t first = __shfl_sync(kAllLanes, brick.first_edge, owner);
           first < end && !is_met; first += kWarp) {
        const std::uint32_t own = first + threadIdx.x;
        is_met = __any_sync(kAllLanes, meets_edge({0, own, min(own + 1, end)}, its_pair));
      }
      if (owner == static_cast<int>(threadIdx.x)) hit = is_met;
    }
    return hit;
  }

  /// Advances the counter by one for each of these lanes. Returns the calling lane's own place, and
  /// the counter's new value.
  __device__ static Places claim(int& counter, unsigned lanes) {
    int first = 0;
    if (threadIdx.x == 0) first = atomicAdd(&counter, __popc(lanes));
    first = __shfl_sync(kAllLanes, first, 0);
    return {first + __popc(lanes & ((1U << threadIdx.x) - 1)), first + __popc(lanes)};
  }
};

}  // namespace prm::cuda
