#include "kernels/backend/devices.hpp"

#include "app/cli/results.hpp"
#include "kernels/base/host_resources.hpp"

namespace prm {
namespace {

Outcome run_devices(const Arguments& arguments, Console& console) {
  const MachineFacts facts{describe_cuda_build(), list_devices(), usable_cores(),
                           available_memory()};
  console.print(as_asked(facts, arguments));
  return Outcome::kDone;
}

}  // namespace

Command devices_command() {
  return {"devices", "List the GPUs and CPU threads that a build can use",
          {},        {},
          R"(
  prm devices
  CUDA_VISIBLE_DEVICES=1 prm devices --json)",       run_devices};
}

}  // namespace prm
