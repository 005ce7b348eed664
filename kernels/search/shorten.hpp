#pragma once

#include "kernels/collision/collision_checker.hpp"
#include "kernels/search/path.hpp"

namespace prm {

/// Pulls a free path taut between its ends: drops the turns that it can do without, slides the
/// others, and splits those that stand in for two. Every new segment gets the exact test.
Path shorten(const Path& path, const CollisionChecker& checker, const PathMetric& metric,
             const Monitor& monitor);

}  // namespace prm
