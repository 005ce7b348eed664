#pragma once

#include "app/api/boundary.hpp"
#include "app/api/context.hpp"
#include "app/pipeline/roadmap.hpp"

struct prm_roadmap {
  std::shared_ptr<prm::api::SharedContext> context;
  prm::Roadmap roadmap;
};

namespace prm::api {

/// Returns `work(roadmap, monitor)` as a long call on the roadmap's context.
template <class Work>
auto long_call(const prm_roadmap* roadmap, const Work& work) {
  return required(roadmap, "roadmap")
      ->context->run_exclusive([&](Context& /*context*/, const Monitor& monitor) {
        return work(roadmap->roadmap, monitor);
      });
}

}  // namespace prm::api
