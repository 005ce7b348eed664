#pragma once

#include <cstdint>
#include <string>

namespace prm {

/// How nodes are chosen.
struct Sampling {
  std::string sampler = "mix";
  std::int64_t nodes = 1900;
  std::uint64_t seed = 0;
  double min_spacing_m = 0;
};

/// Which pairs of nodes a graph tries.
struct Connect {
  enum class Kind { kAll, kNearest, kRadius };

  Kind kind = Kind::kAll;
  std::int32_t neighbours = 0;
  double radius_m = 0;
};

}  // namespace prm
