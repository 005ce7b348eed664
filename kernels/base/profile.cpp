#include "kernels/base/profile.hpp"

#ifdef PRM_HAS_NVTX
#include <nvtx3/nvToolsExt.h>
#endif

#include <algorithm>

namespace prm {

void Profile::add(const Stage& stage) {
  const auto known = std::ranges::find(stages_, stage.name, &Stage::name);
  if (known == stages_.end()) {
    stages_.push_back(stage);
    return;
  }
  known->seconds += stage.seconds;
  known->size += stage.size;
}

#ifdef PRM_HAS_NVTX
TraceRange::TraceRange(const char* name) {
  nvtxRangePushA(name);
}
TraceRange::~TraceRange() {
  nvtxRangePop();
}
#else
TraceRange::TraceRange(const char* /*name*/) {}
TraceRange::~TraceRange() = default;
#endif

}  // namespace prm
