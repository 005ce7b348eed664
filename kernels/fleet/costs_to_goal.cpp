#include "kernels/fleet/costs_to_goal.hpp"

#include <algorithm>
#include <functional>

#include "kernels/fleet/moves.hpp"

namespace prm::fleet {

void CostsToGoal::begin(const Trip& trip) {
  trip_ = &trip;
  ++trips_;
  start_ = trip.place(trip.start());
  goal_ = trip.place(trip.goal());
  known_.resize(std::max<std::size_t>(known_.size(), trip.size()));
  open_.clear();
  reach(trip.goal(), 0);
}

void CostsToGoal::reach(std::int32_t vertex, double cost) {
  Known& known = known_[vertex];
  if (known.trip == trips_ && (known.is_final || known.cost <= cost)) return;
  known = {cost, trips_};
  open_.emplace_back(cost + pace_ * norm(trip_->place(vertex) - start_), vertex);
  std::ranges::push_heap(open_, std::greater{});
}

double CostsToGoal::exact(std::int32_t vertex) {
  while (!is_final(vertex)) {
    if (open_.empty()) return kForever;
    std::ranges::pop_heap(open_, std::greater{});
    const std::int32_t at = open_.back().second;
    open_.pop_back();
    if (std::exchange(known_[at].is_final, true)) continue;
    trip_->for_each_entering(at, [&, cost = known_[at].cost](const Arc& arc) {
      ++steps_;
      reach(arc.other, cost + arc.cost());
    });
  }
  return known_[vertex].cost;
}

double CostsToGoal::at_least(std::int32_t vertex) const {
  if (is_final(vertex)) return known_[vertex].cost;
  if (open_.empty()) return kForever;
  const Vec place = trip_->place(vertex);
  return std::max(pace_ * norm(place - goal_), open_.front().first - pace_ * norm(place - start_));
}

}  // namespace prm::fleet
