#pragma once

#include "kernels/tours/tour.hpp"

namespace prm {

/// A heuristic for the symmetric travelling salesman problem. It returns a short order of at least
/// 8 stops, from stop 0, by chained Lin-Kernighan (Applegate, Cook and Rohe, 2003). It decides in
/// integers and does a fixed amount of work for each stop.
std::vector<std::int32_t> search_tour(const LegLengths& legs, bool closed, const Monitor& monitor);

}  // namespace prm
