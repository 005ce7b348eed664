#include "kernels/vehicle/local_paths.hpp"

#include <algorithm>

#include "kernels/base/wide.hpp"

namespace prm {

using steering::Tangent;
using steering::Word;

PRM_WIDE void LocalPaths::price(const Prices& prices) {
  // With copies, the compiler knows that the results do not overwrite what it reads.
  const Pose from = from_;
  const Pose to = to_;
  const double radius = radius_;
  const Prices own = prices;
  for (int k = 0; k < kWords; ++k) {
    const Word word = Word::number(k);
    const Tangent line = Tangent::of(from, to, word, radius);
    straights_[k] = line.length;
    yaws_[k] = line.yaw;
    costs_[k] = own.of(steering::shunting(from, to, word, line, radius));
    costs_[kWords + k] = own.of(steering::steady(from, to, word, line, radius));
  }
}

LocalPaths::LocalPaths(const Pose& from, const Pose& to, double radius, const Prices& prices)
    : from_(from), to_(to), radius_(radius) {
  price(prices);
  if (radius == 0) std::fill(costs_.begin() + kWords, costs_.end(), HUGE_VAL);
}

double LocalPaths::least_cost() const {
  return std::ranges::min(costs_);
}

PricedMotion LocalPaths::take_cheapest() {
  const double least = least_cost();
  const auto k = static_cast<int>(std::ranges::find(costs_, least) - costs_.begin());
  for (double& cost : costs_) cost = cost <= least + Bend::kNothing ? HUGE_VAL : cost;
  const auto path = k < kWords ? steering::shunting : steering::steady;
  return {path(from_, to_, Word::number(k % kWords), {straights_[k % kWords], yaws_[k % kWords]},
               radius_),
          least};
}

}  // namespace prm
