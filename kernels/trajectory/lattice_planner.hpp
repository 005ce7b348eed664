#pragma once

#include <memory>

#include "kernels/search/search_options.hpp"
#include "kernels/trajectory/lattice_lines.hpp"

namespace prm {

class PathFinder;
struct Differences;

/// The finder of paths on a lattice's grid. The threads must outlive it.
std::unique_ptr<const PathFinder> make_finder(const Lattice& lattice, const SearchOptions& options,
                                              ThreadPool& threads, const Monitor& monitor);
/// The same from that of an earlier lattice, whose map differs so.
std::unique_ptr<const PathFinder> updated_finder(const Lattice& lattice, const PathFinder& earlier,
                                                 Differences differences,
                                                 const SearchOptions& options, ThreadPool& threads,
                                                 const Monitor& monitor);

/// Short legal lines for the robot at its true size, one at a time. Safe on any thread.
class LatticePlanner {
 public:
  LatticePlanner(Lattice lattice, ThreadPool& threads, const Monitor& monitor = {},
                 const SearchOptions& options = {});
  ~LatticePlanner();

  /// Between two legal places. Empty if the lattice has no way.
  Polyline route(Vec start, Vec goal, const Monitor& monitor = {}) const;

 private:
  LatticeLines lines_;
  std::unique_ptr<const PathFinder> finder_;
};

}  // namespace prm
