#pragma once

#include <span>

#include "kernels/motion/swept_body.hpp"

// The test of swept_body.hpp on a CPU.

namespace prm {

/// Whether one of the lines may touch an obstacle during the glide. If the glide moves, only the
/// parts that move outwards count.
bool lines_hit(const SweptBody& swept, std::span<const BodyLine> lines, const Glide& glide);

/// Whether the body may collide along a local path. It must be free where the path starts.
bool sweep_hits(const SweptBody& swept, const Glides& glides);
/// The same without vectors or probes: slow, and what the other sweeps are verified against.
bool plain_sweep_hits(const SweptBody& swept, const Glides& glides);

}  // namespace prm
