#include <filesystem>
#include <fstream>

#include "kernels/base/error.hpp"
#include "kernels/cuda/check.cuh"
#include "kernels/cuda/diagnosis.cuh"
#include "kernels/cuda/matrices.cuh"

namespace prm {
namespace cuda {
namespace {

/// The first CUDA release that supports C++20.
constexpr int kOldestCuda = 12000;
/// The oldest chips that CUDA 12 and CUDA 13 compile for: Maxwell and Turing.
constexpr int kOldestChipOfCuda12 = 50;
constexpr int kOldestChipOfCuda13 = 75;

std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

int driver_version() {
  int version = 0;
  return PRM_CUDA_STATUS(cudaDriverGetVersion(&version)) == cudaSuccess ? version : 0;
}

/// Returns the GPU's name as Linux reports it, since CUDA names no device while the driver is too
/// old.
std::string chip_without_cuda() {
  std::string line;
  std::error_code absent;
  for (const auto& gpu : std::filesystem::directory_iterator("/proc/driver/nvidia/gpus", absent)) {
    std::ifstream information(gpu.path() / "information");
    if (information >> line >> std::ws && std::getline(information, line)) return line;
  }
  std::ifstream board("/proc/device-tree/model");
  return std::getline(board, line, '\0') ? line : "this GPU";
}

}  // namespace

std::string explain_start(cudaError_t status, int driver_version) {
  if (status == cudaErrorNoDevice) {
    return "CUDA sees no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES, and on a Jetson that you "
           "are in the video group";
  }
  if (driver_version == 0) return "there is no NVIDIA driver; install one to use a GPU";
  if (status == cudaErrorInsufficientDriver) {
    return "the driver of " + chip_without_cuda() + " supports CUDA " +
           version_text(driver_version) + ", and this prm needs " + version_text(CUDART_VERSION) +
           "; update the driver" +
           (driver_version < kOldestCuda
                ? ""
                : ", or build prm again with the CUDA Toolkit " + version_text(driver_version));
  }
  return std::string("CUDA does not start: ") + cudaGetErrorString(status) + " (" +
         cudaGetErrorName(status) +
         "); check nvidia-smi, and on a Jetson that you are in the video group";
}

std::string explain_kernels(cudaError_t status, int driver_version, const Device& device) {
  if (status != cudaErrorNoKernelImageForDevice && status != cudaErrorInvalidDeviceFunction &&
      status != cudaErrorUnsupportedPtxVersion) {
    return device.name + " cannot be used: " + cudaGetErrorString(status) + " (" +
           cudaGetErrorName(status) + "); check nvidia-smi";
  }
  const std::string architecture = std::to_string(device.architecture);
  std::string fix =
      "build it there with ./run build, or with -DCMAKE_CUDA_ARCHITECTURES=" + architecture;
  if (device.architecture < kOldestChipOfCuda12) {
    fix = "the chip is too old for CUDA 12, which prm needs, so use the CPU";
  } else if (device.architecture < kOldestChipOfCuda13) {
    fix =
        "this chip needs CUDA 12, as CUDA 13 dropped it: set CUDACXX to the nvcc of CUDA 12, "
        "remove build/, and " +
        fix;
  }
  return "this prm (" + describe_cuda_build() + ") has no code that " + device.name + " (sm_" +
         architecture + ", driver for CUDA " + version_text(driver_version) + ") can run; " + fix;
}

std::string open_device(const Device& device) {
  cudaError_t status = PRM_CUDA_STATUS(cudaSetDevice(device.index));
  if (status == cudaSuccess) status = probe_kernel_image();
  return status == cudaSuccess ? "" : explain_kernels(status, driver_version(), device);
}

int count_devices() {
  int count = 0;
  const cudaError_t status = PRM_CUDA_STATUS(cudaGetDeviceCount(&count));
  if (status != cudaSuccess)
    throw Error(Failure::kUnavailable, explain_start(status, driver_version()));
  return count;
}

Device describe_device(int index) {
  cudaDeviceProp properties{};
  PRM_CUDA(cudaGetDeviceProperties(&properties, index));
  return {index,
          properties.name,
          properties.major * 10 + properties.minor,
          properties.multiProcessorCount,
          properties.totalGlobalMem,
          properties.integrated != 0};
}

Device open_first_device() {
  count_devices();
  const Device device = describe_device(0);
  const std::string problem = open_device(device);
  if (!problem.empty()) throw Error(Failure::kUnavailable, problem);
  return device;
}

}  // namespace cuda

DeviceList list_devices() {
  DeviceList list;
  try {
    const int count = cuda::count_devices();
    for (int index = 0; index < count; ++index)
      list.devices.push_back(cuda::describe_device(index));
    // Backwards, to leave the first device current.
    for (int index = count - 1; index >= 0; --index) {
      list.devices[index].problem = cuda::open_device(list.devices[index]);
    }
  } catch (const Error& error) {
    list.problem = error.what();
  }
  return list;
}

std::string describe_cuda_build() {
  std::string text = "CUDA " + cuda::version_text(CUDART_VERSION);
#ifdef __CUDA_ARCH_LIST__
  const char* separator = " for sm_";
  for (const int architecture : {__CUDA_ARCH_LIST__}) {
    text += separator + std::to_string(architecture / 10);
    separator = ", sm_";
  }
#endif
  return text;
}

}  // namespace prm
