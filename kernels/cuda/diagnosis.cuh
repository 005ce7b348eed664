#pragma once

#include <cuda_runtime.h>

#include <string>

#include "kernels/backend/devices.hpp"

namespace prm::cuda {

/// Why CUDA does not start, and the fix. Versions are CUDA's: 12060 for 12.6, 0 for no driver.
std::string explain_start(cudaError_t status, int driver_version);
/// Why this build's kernels do not load on the device, and the fix.
std::string explain_kernels(cudaError_t status, int driver_version, const Device& device);

/// Makes the device current. Returns why it cannot be used, or nothing.
std::string open_device(const Device& device);
/// Throws kUnavailable if CUDA does not start or finds no device.
int count_devices();
Device describe_device(int index);
/// Makes it current. Throws kUnavailable, with the cause and the fix, if it cannot be used.
Device open_first_device();

}  // namespace prm::cuda
