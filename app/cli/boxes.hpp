#pragma once

#include <cmath>
#include <optional>

#include "config/settings/values.hpp"
#include "io/text/fields.hpp"
#include "kernels/update/map_change.hpp"

namespace prm {

/// Without z, it has every height. Throws kUsage.
inline WorldBox parse_box(const OptionValue& value) {
  const std::vector<double> n = value.numbers({4, 6}, "X0,Y0[,Z0],X1,Y1[,Z1]");
  if (n.size() == 4) return {{n[0], n[1], -HUGE_VAL}, {n[2], n[3], HUGE_VAL}};
  return {{n[0], n[1], n[2]}, {n[3], n[4], n[5]}};
}

/// None for a line that is not `block BOX` or `free BOX`. Throws as `parse_box` does.
inline std::optional<MapChange> parse_change(std::string_view line) {
  const std::string word(line.substr(0, line.find_first_of(" \t,")));
  if (word != "block" && word != "free") return std::nullopt;
  MapChange change;
  (word == "block" ? change.block : change.free)
      .push_back(parse_box({word, std::string(trim(line.substr(word.size()))), word}));
  return change;
}

}  // namespace prm
