#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <string>

#include "kernels/backend/devices.hpp"

namespace prm {

/// Why no GPU can be used; empty if one can.
inline std::string gpu_problem() {
  const DeviceList list = list_devices();
  return list.devices.empty() ? list.problem : list.devices.front().problem;
}

}  // namespace prm

/// Skips the test without a GPU, or fails it if PRM_REQUIRE_GPU is set.
#define PRM_NEED_GPU()                                                    \
  if (const std::string problem = prm::gpu_problem(); !problem.empty()) { \
    ASSERT_EQ(std::getenv("PRM_REQUIRE_GPU"), nullptr) << problem;        \
    GTEST_SKIP() << problem;                                              \
  }
