#pragma once

#include <cstdint>
#include <string>
#include <vector>

// Reports the machine's GPUs, and whether this build can use them.

namespace prm {

struct Device {
  int index = 0;
  std::string name;
  int architecture = 0;  ///< The compute capability, such as 87 for sm_87.
  int multiprocessors = 0;
  std::uint64_t memory_bytes = 0;
  bool integrated = false;
  std::string problem;  ///< Why it cannot be used, with the fix; empty if it can.
};

struct DeviceList {
  std::vector<Device> devices;
  std::string problem;  ///< Why there are none, with the fix.
};

/// Asks CUDA which GPUs there are. Builds use the first device; CUDA_VISIBLE_DEVICES chooses
/// another.
DeviceList list_devices();

/// "CUDA 13.0 for sm_90", or "no CUDA". Does not start CUDA.
std::string describe_cuda_build();

}  // namespace prm
