#pragma once

#include "app/api/context.hpp"
#include "app/pipeline/roadmap.hpp"

struct prm_roadmap {
  std::shared_ptr<prm::api::SharedContext> context;
  prm::Roadmap roadmap;
};
