#include <ompl/base/ScopedState.h>
#include <ompl/base/SpaceInformation.h>
#include <ompl/base/spaces/RealVectorStateSpace.h>

#include "kernels/collision/collision_checker.hpp"
#include "tests/bench/contenders.hpp"

namespace prm::bench {
namespace {

namespace ob = ompl::base;

/// A space in cells, with a byte grid behind it.
ob::SpaceInformationPtr make_space(const std::uint8_t* grid, Extent extent, bool one_cell_step) {
  auto checker = std::make_shared<ob::RealVectorStateSpace>();
  for (const int cells : {extent.nx, extent.ny, extent.nz}) checker->addDimension(0, cells);
  auto information = std::make_shared<ob::SpaceInformation>(checker);
  information->setStateValidityChecker([=](const ob::State* state) {
    const double* at = state->as<ob::RealVectorStateSpace::StateType>()->values;
    return grid[extent.index(
               {static_cast<int>(at[0]), static_cast<int>(at[1]), static_cast<int>(at[2])})] == 0;
  });
  if (one_cell_step)
    information->setStateValidityCheckingResolution(1 / checker->getMaximumExtent());
  information->setup();
  return information;
}

}  // namespace

OmplResult time_ompl(ThreadPool& threads, const Job& job, bool one_cell_step) {
  const std::vector<std::uint8_t> grid = job.byte_grid();
  // One per thread, as its motion checker counts its calls.
  std::vector<ob::SpaceInformationPtr> spaces(threads.size());
  for (auto& checker : spaces)
    checker = make_space(grid.data(), job.blocked.extent(), one_cell_step);
  std::vector<ob::ScopedState<>> states;
  for (const Cell cell : job.nodes) {
    states.emplace_back(spaces[0]) = std::vector{cell.x + 0.5, cell.y + 0.5, cell.z + 0.5};
  }

  const std::int64_t n = std::ssize(states);
  std::vector<std::uint8_t> called_free(n * n);
  const double seconds = median_seconds(1, [&] {
    threads.for_each(n, [&](std::int64_t i, int worker) {
      for (std::int64_t j = i + 1; j < n; ++j) {
        called_free[i * n + j] =
            spaces[worker]->checkMotion(states[i].get(), states[j].get()) ? 1 : 0;
      }
    });
  });

  const CollisionChecker exact(job.blocked, threads);
  OmplResult result{{seconds, std::ranges::count(called_free, 1)}};
  for (std::int64_t pair = 0; pair < n * n; ++pair) {
    if (called_free[pair] != 0 && exact.collides(job.nodes[pair / n], job.nodes[pair % n])) {
      ++result.wrongly_free;
    }
  }
  return result;
}

}  // namespace prm::bench
