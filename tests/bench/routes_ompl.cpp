#include "tests/bench/routes_ompl.hpp"

#include <ompl/base/ScopedState.h>
#include <ompl/base/spaces/RealVectorStateSpace.h>
#include <ompl/geometric/PathSimplifier.h>
#include <ompl/geometric/planners/prm/PRMstar.h>
#include <ompl/util/Console.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>

namespace prm::bench {
namespace {

namespace base = ompl::base;
namespace geometric = ompl::geometric;

/// A query's ends stay in OMPL's roadmap, so it is grown afresh before they add up.
constexpr std::size_t kQueriesPerRoadmap = 100;

Point point_of(const base::State* state, Extent extent) {
  const double* values = state->as<base::RealVectorStateSpace::StateType>()->values;
  return {values[0], values[1], extent.nz > 1 ? values[2] : 0.5};
}

bool is_free(const BitGrid& blocked, Point p) {
  const Cell cell{static_cast<int>(p.x), static_cast<int>(p.y), static_cast<int>(p.z)};
  return blocked.extent().contains(cell) && !blocked.test(cell);
}

/// At a hundred points per cell, so it can only count too few.
bool collides(const BitGrid& blocked, geometric::PathGeometric& path) {
  for (std::size_t i = 1; i < path.getStateCount(); ++i) {
    const Point a = point_of(path.getState(i - 1), blocked.extent());
    const Point b = point_of(path.getState(i), blocked.extent());
    const int steps = 1 + static_cast<int>(100 * distance(a, b));
    for (int step = 0; step < steps; ++step) {
      const double t = static_cast<double>(step) / steps;
      if (!is_free(blocked,
                   {std::lerp(a.x, b.x, t), std::lerp(a.y, b.y, t), std::lerp(a.z, b.z, t)})) {
        return true;
      }
    }
  }
  return false;
}

base::SpaceInformationPtr space_of(const BitGrid& blocked) {
  const Extent extent = blocked.extent();
  const auto checker = std::make_shared<base::RealVectorStateSpace>();
  checker->addDimension(0, extent.nx);
  checker->addDimension(0, extent.ny);
  if (extent.nz > 1) checker->addDimension(0, extent.nz);
  auto information = std::make_shared<base::SpaceInformation>(checker);
  information->setStateValidityChecker([&blocked, extent](const base::State* state) {
    return is_free(blocked, point_of(state, extent));
  });
  information->setStateValidityCheckingResolution(1 / checker->getMaximumExtent());
  information->setup();
  return information;
}

/// `solve` would go on growing the roadmap while a second thread polls for a route. This does only
/// a query's own work: join the ends, search, simplify.
class FixedRoadmap : public geometric::PRMstar {
 public:
  FixedRoadmap(const base::SpaceInformationPtr& checker, std::size_t nodes)
      : PRMstar(checker), simplifier_(checker) {
    PRMstar::setProblemDefinition(std::make_shared<base::ProblemDefinition>(checker));
    PRMstar::setup();
    growRoadmap(base::PlannerTerminationCondition([&] { return milestoneCount() >= nodes; }));
  }

  std::optional<geometric::PathGeometric> plan(const Query& query) {
    const Vertex start = join(query.start);
    const Vertex goal = join(query.goal);
    if (!sameComponent(start, goal)) return std::nullopt;
    geometric::PathGeometric path = *constructSolution(start, goal)->as<geometric::PathGeometric>();
    simplifier_.simplifyMax(path);
    return path;
  }

 private:
  Vertex join(Point point) {
    base::ScopedState<> state(si_);
    state = std::vector{point.x, point.y, point.z};
    return addMilestone(si_->cloneState(state.get()));
  }

  geometric::PathSimplifier simplifier_;
};

}  // namespace

QueryTiming plan_with_ompl(const BitGrid& blocked, int nodes, std::span<const Query> queries) {
  ompl::msg::noOutputHandler();
  const base::SpaceInformationPtr checker = space_of(blocked);
  std::optional<FixedRoadmap> roadmap;
  QueryTiming result;
  for (std::size_t i = 0; i < queries.size(); ++i) {
    if (i % kQueriesPerRoadmap == 0) roadmap.emplace(checker, nodes);
    const double began = thread_seconds();
    auto path = roadmap->plan(queries[i]);
    result.seconds += thread_seconds() - began;
    if (!path) continue;
    ++result.solved;
    result.colliding += int{collides(blocked, *path)};
  }
  return result;
}

}  // namespace prm::bench
