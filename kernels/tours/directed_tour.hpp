#pragma once

#include "kernels/tours/tour.hpp"

namespace prm {

/// A heuristic for the asymmetric travelling salesman problem, in which legs differ by direction.
/// It returns a short order of at least 8 stops, from stop 0. It exchanges neighbouring stretches
/// of the tour and reverses none (Kanellakis and Papadimitriou, 1980). It decides in integers and
/// does a fixed amount of work for each stop.
std::vector<std::int32_t> search_directed_tour(const LegLengths& legs, bool closed,
                                               const Monitor& monitor);

}  // namespace prm
