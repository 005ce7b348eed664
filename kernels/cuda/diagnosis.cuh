#pragma once

#include <cuda_runtime.h>

#include <string>

#include "kernels/backend/devices.hpp"

// Finds and opens CUDA devices, and explains to the user why one cannot be used.

namespace prm::cuda {

/// Returns a message on why CUDA does not start, and how to fix that. The version is in CUDA's
/// form: 12060 for 12.6, and 0 if there is no driver.
std::string explain_start(cudaError_t status, int driver_version);
/// Returns a message on why this build's kernels do not load on the device, and how to fix that.
std::string explain_kernels(cudaError_t status, int driver_version, const Device& device);

/// Makes the device current. Returns why it cannot be used, or an empty string if it can.
std::string open_device(const Device& device);
/// Throws kUnavailable if CUDA does not start or finds no device.
int count_devices();
Device describe_device(int index);
/// Makes device 0 current and returns it. Throws kUnavailable, with the cause and the fix, if it
/// cannot be used.
Device open_first_device();

}  // namespace prm::cuda
