#pragma once

#include <string>

#include "kernels/model/map.hpp"

struct prm_map {
  prm::Map map;
  std::string options;  ///< That it was read with, as flags.
};

namespace prm::api {

inline Point point_at(const double* xyz) {
  return {xyz[0], xyz[1], xyz[2]};
}

}  // namespace prm::api
