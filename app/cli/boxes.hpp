#pragma once

#include "config/settings/values.hpp"
#include "kernels/update/map_change.hpp"

namespace prm {

inline constexpr std::string_view kBoxForm = "X0,Y0[,Z0],X1,Y1[,Z1]";

/// Without z, it has every height. Throws kUsage.
inline WorldBox parse_box(const OptionValue& value) {
  const std::vector<double> n = value.numbers({4, 6}, kBoxForm);
  if (n.size() == 4) return {{n[0], n[1], -HUGE_VAL}, {n[2], n[3], HUGE_VAL}};
  return {{n[0], n[1], n[2]}, {n[3], n[4], n[5]}};
}

}  // namespace prm
