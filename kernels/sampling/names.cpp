#include "kernels/sampling/names.hpp"

#include "kernels/base/executor.hpp"
#include "kernels/sampling/samplers.hpp"

namespace prm {

std::vector<std::string> sampler_names() {
  std::vector<std::string> names;
  for (const auto& sampler : samplers<CpuExecutor>()) names.emplace_back(sampler.name);
  return names;
}

}  // namespace prm
