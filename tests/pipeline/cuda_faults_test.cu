#include <cstring>

#include "kernels/cuda/check.cuh"
#include "kernels/cuda/diagnosis.cuh"
#include "tests/pipeline/jobs.hpp"
#include "tests/support/gpu.hpp"
#include "tests/support/scratch.hpp"

namespace prm::cuda {
namespace {

/// While it lives, fails one call among those whose text starts with `prefix`.
class Fault {
 public:
  Fault(const char* prefix, int calls_to_spare, cudaError_t error) {
    state = {prefix, calls_to_spare, error};
    fault_hook = [](const char* call) {
      const bool named = std::strncmp(call, state.prefix, std::strlen(state.prefix)) == 0;
      return named && state.calls_to_spare-- == 0 ? state.error : cudaSuccess;
    };
  }
  ~Fault() { fault_hook = nullptr; }

  static bool struck() { return state.calls_to_spare < 0; }

 private:
  static inline struct {
    const char* prefix;
    int calls_to_spare;
    cudaError_t error;
  } state;
};

/// `auto` must give the CPU's roadmap and `cuda` must fail; both must say `cause`.
void expect_survived(const char* call, int calls_to_spare, cudaError_t error, Failure failure,
                     const std::string& cause) {
  std::string log;
  {
    const Fault fault(call, calls_to_spare, error);
    EXPECT_TRUE(
        build_on({}, small_job(), logging_to(log)).same_datasets(build_on_cpu(small_job())));
  }
  EXPECT_TRUE(mentions(log, cause));
  const Fault fault(call, calls_to_spare, error);
  EXPECT_TRUE(
      mentions(message_of(failure, [] { build_on({BackendChoice::kCuda}, small_job()); }), cause));
}

TEST(CudaFaults, NoDriver) {
  expect_survived("cudaGetDeviceCount", 0, cudaErrorInsufficientDriver, Failure::kUnavailable,
                  "driver");
}

TEST(CudaFaults, NoKernelImage) {
  PRM_NEED_GPU()
  expect_survived("cudaFuncGetAttributes", 0, cudaErrorNoKernelImageForDevice,
                  Failure::kUnavailable, "has no code that");
}

TEST(CudaFaults, OutOfMemory) {
  PRM_NEED_GPU()
  expect_survived("cudaMalloc", 3, cudaErrorMemoryAllocation, Failure::kDevice, "asking for");
  expect_survived("cudaHostAlloc", 0, cudaErrorMemoryAllocation, Failure::kDevice,
                  "--memory-limit");
}

TEST(CudaFaults, AFailureBetweenRowBlocks) {
  PRM_NEED_GPU()
  expect_survived("cudaEventSynchronize", 1, cudaErrorLaunchFailure, Failure::kDevice,
                  "cudaEventSynchronize failed at rows.cu:");
}

TEST(CudaFaults, AutoSurvivesTheFailureOfAnyOneCall) {
  PRM_NEED_GPU()
  BuildJob job = small_job();
  job.settings.sampling.nodes = 100;
  job.settings.connect = {Connect::Kind::kNearest, 5};
  job.settings.store = Store::kBoth;
  const Kept expected = build_on_cpu(job);
  int call = 0;
  for (bool struck = true; struck; ++call) {
    const Fault fault("", call, cudaErrorUnknown);
    ASSERT_TRUE(build_on({BackendChoice::kAuto, 2}, job).same_datasets(expected)) << call;
    struck = Fault::struck();
  }
  EXPECT_GT(call, 100);
}

TEST(CudaFaults, AFailedReleaseIsReportedByTheNextCallButUnloadingIsNot) {
  PRM_CUDA_RELEASE(cudaErrorCudartUnloading);
  PRM_CUDA(cudaSuccess);
  PRM_CUDA_RELEASE(cudaErrorInvalidValue);
  EXPECT_TRUE(
      mentions(message_of(Failure::kDevice, [] { PRM_CUDA(cudaSuccess); }), "invalid argument"));
}

TEST(CudaFaults, MessagesNameTheChipTheVersionsAndTheFix) {
  EXPECT_TRUE(mentions(explain_start(cudaErrorInsufficientDriver, 0), "no NVIDIA driver"));
  const std::string old_driver = explain_start(cudaErrorInsufficientDriver, 11040);
  EXPECT_TRUE(mentions(old_driver, "supports CUDA 11.4, and this prm needs " +
                                       std::to_string(CUDART_VERSION / 1000)));
  EXPECT_TRUE(mentions(old_driver, "update the driver"));
  const std::string no_image =
      explain_kernels(cudaErrorNoKernelImageForDevice, 12060, {0, "Orin", 87});
  EXPECT_TRUE(mentions(no_image, "Orin (sm_87, driver for CUDA 12.6)"));
  EXPECT_TRUE(mentions(no_image, describe_cuda_build()));
  EXPECT_TRUE(mentions(no_image, "./run build"));
  EXPECT_FALSE(mentions(no_image, "needs CUDA 12"));
  EXPECT_FALSE(mentions(old_driver, "build prm again"));
  for (const int chip : {61, 70}) {
    const Device old_chip{0, "GPU", chip};
    EXPECT_TRUE(mentions(explain_kernels(cudaErrorNoKernelImageForDevice, 13000, old_chip),
                         "needs CUDA 12"));
  }
}

}  // namespace
}  // namespace prm::cuda
