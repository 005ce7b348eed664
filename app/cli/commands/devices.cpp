#include "kernels/backend/devices.hpp"

#include <fmt/core.h>

#include "app/cli/results.hpp"
#include "app/cli/table.hpp"
#include "kernels/base/host_resources.hpp"
#include "kernels/base/sizes.hpp"

namespace prm {
namespace {

Outcome run_devices(const Arguments& arguments, Console& console) {
  const DeviceList gpus = list_devices();
  const int threads = usable_cores();
  const std::uint64_t memory_bytes = available_memory();
  Table table("ll");
  table.add({"built with", describe_cuda_build()});
  table.add({"cpu", fmt::format("{}, {} of memory available", format_count(threads, "thread"),
                                format_bytes(memory_bytes))});
  Json json{{"cuda_build", describe_cuda_build()},
            {"cpu", {{"threads", threads}, {"memory_bytes", memory_bytes}}},
            {"gpus", Json::array()}};
  for (const Device& gpu : gpus.devices) {
    table.add({fmt::format("cuda {}", gpu.index),
               fmt::format("{}, sm_{}, {} multiprocessors, {}{}", gpu.name, gpu.architecture,
                           gpu.multiprocessors, format_bytes(gpu.memory_bytes),
                           gpu.integrated ? " shared with the CPU" : "")});
    if (!gpu.problem.empty()) table.add({"", "not usable: " + gpu.problem});
    json["gpus"].push_back({{"index", gpu.index},
                            {"name", gpu.name},
                            {"architecture", gpu.architecture},
                            {"multiprocessors", gpu.multiprocessors},
                            {"memory_bytes", gpu.memory_bytes},
                            {"integrated", gpu.integrated},
                            {"usable", gpu.problem.empty()},
                            {"problem", gpu.problem}});
  }
  if (gpus.devices.empty()) {
    table.add({"cuda", "no GPU: " + gpus.problem});
    json["problem"] = gpus.problem;
  }
  console.print(as_asked(Summary{table.text(), json}, arguments));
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
