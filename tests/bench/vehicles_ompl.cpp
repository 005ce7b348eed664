#include <ompl/base/spaces/ReedsSheppStateSpace.h>
#include <ompl/geometric/SimpleSetup.h>
#include <ompl/geometric/planners/rrt/RRTConnect.h>
#include <ompl/geometric/planners/rrt/RRTstar.h>
#include <ompl/util/Console.h>

#include "tests/bench/vehicles.hpp"

namespace prm::bench {

double plan_with_ompl(bool is_optimising, const VehicleSpace& space, const Query& query,
                      double seconds) {
  namespace base = ompl::base;
  namespace geometric = ompl::geometric;
  using State = base::SE2StateSpace::StateType;
  ompl::msg::noOutputHandler();
  // OMPL has no turn on the spot, so a cart gets curves about its own side.
  const auto states = std::make_shared<base::ReedsSheppStateSpace>(
      std::max(space.turning_radius(), space.body().core_radius()));
  const DistanceView& map = space.field().view();
  base::RealVectorBounds bounds(2);
  bounds.setLow(0);
  bounds.high = {static_cast<double>(map.nx) * map.side_x,
                 static_cast<double>(map.ny) * map.side_y};
  states->setBounds(bounds);

  geometric::SimpleSetup setup(states);
  setup.setStateValidityChecker([&](const base::State* state) {
    return space.is_free(Pose::at(state->as<State>()->getX(), state->as<State>()->getY(),
                                  state->as<State>()->getYaw()));
  });
  const base::SpaceInformationPtr& information = setup.getSpaceInformation();
  information->setStateValidityCheckingResolution(1 / states->getMaximumExtent());
  const auto state_at = [&](Point place) {
    const Pose pose = space.pose_of(place);
    base::ScopedState<base::SE2StateSpace> state(states);
    state->setXY(pose.x, pose.y);
    state->setYaw(pose.yaw);
    state.enforceBounds();
    return state;
  };
  setup.setStartAndGoalStates(state_at(query.start), state_at(query.goal));
  setup.setPlanner(is_optimising
                       ? base::PlannerPtr(std::make_shared<geometric::RRTstar>(information))
                       : std::make_shared<geometric::RRTConnect>(information));
  if (setup.solve(seconds) != base::PlannerStatus::EXACT_SOLUTION) return HUGE_VAL;
  setup.simplifySolution(seconds / 4);
  return setup.getSolutionPath().length() * space.cell_m();
}

}  // namespace prm::bench
