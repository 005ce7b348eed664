#pragma once

#include <fmt/core.h>

#include <span>
#include <string>

#include "app/api/boundary.hpp"
#include "kernels/base/error.hpp"
#include "kernels/model/map.hpp"

struct prm_map {
  prm::Map map;
  std::string options;  ///< That it was read with, as flags.
};

namespace prm::api {

inline Point point_at(const double* xyz) {
  return {xyz[0], xyz[1], xyz[2]};
}

inline std::span<const Point> points_at(const double* positions, std::int64_t count,
                                        const char* name) {
  if (count < 0)
    throw Error(Failure::kUsage,
                fmt::format("the count of {} is {}; it must be 0 or more", name, count));
  if (count == 0) return {};
  return {reinterpret_cast<const Point*>(required(positions, name)),
          static_cast<std::size_t>(count)};
}

}  // namespace prm::api
