#pragma once

#include <span>

namespace prm::bench {

/// Prints what a clearance adds to the turning and the length of smooth routes on each map, and
/// the room that it gains, as a table of docs/robots.md. Returns 1 if a route breaks the radius.
int run_shaping(std::span<char*> maps);

}  // namespace prm::bench
