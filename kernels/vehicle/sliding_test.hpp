#pragma once

#include <memory>
#include <memory_resource>

#include "kernels/vehicle/vehicle_space.hpp"

namespace prm {

/// The thorough proof that a vehicle has no route: can the footprint, grown by `spare` cells, get
/// from the start to the goal if it may slide sideways? It flood-fills a lattice of x, y and yaw
/// from both ends, through all states that are not certain to collide, until the fills meet or one
/// of them can grow no further.
class SlidingTest {
 public:
  /// The space and the memory must outlive this object.
  SlidingTest(const Pose& start, const Pose& goal, bool goal_takes_any_yaw, double spare,
              const VehicleSpace& space, std::pmr::memory_resource& memory);
  ~SlidingTest();

  /// Floods at most this many more rows of the lattice, and returns true if it is now proved that
  /// the footprint cannot get there. Throws OverBudget.
  bool is_shut_off(std::int64_t rows, const Monitor& monitor);

 private:
  struct Floods;

  /// Null once the test has failed to prove anything.
  std::unique_ptr<Floods> floods_;
};

}  // namespace prm
