#pragma once

#include <fmt/core.h>

#include <span>

#include "app/api/boundary.hpp"
#include "app/api/context.hpp"
#include "app/pipeline/roadmap.hpp"
#include "config/settings/options.hpp"
#include "io/maps/provenance.hpp"

struct prm_options {
  std::vector<prm::OptionValue> values;
};

struct prm_map {
  prm::Map map;
  prm::Provenance provenance;
};

struct prm_roadmap {
  std::shared_ptr<prm::api::SharedContext> context;
  prm::Roadmap roadmap;
};

struct prm_route {
  prm::Route route;
};

/// From the handles and arrays that a caller passes to what the pipeline takes.
namespace prm::api {

/// The defaults, for null.
inline Settings settings_of(const prm_options* options) {
  return options != nullptr ? make_settings(options->values) : Settings{};
}

inline Point point_at(const double* xyz) {
  return {xyz[0], xyz[1], xyz[2]};
}

inline std::span<const Point> points_at(const double* positions, std::int64_t count,
                                        const char* name) {
  if (count < 0)
    throw Error(Failure::kUsage,
                fmt::format("the count of {} is {}; it must be 0 or more", name, count));
  if (count == 0) return {};
  return {reinterpret_cast<const Point*>(required(positions, name)),
          static_cast<std::size_t>(count)};
}

/// Returns `work(roadmap, monitor)` as a long call on the roadmap's context.
template <class Work>
auto long_call(const prm_roadmap* roadmap, const Work& work) {
  return required(roadmap, "roadmap")
      ->context->run_exclusive([&](Context& /*context*/, const Monitor& monitor) {
        return work(roadmap->roadmap, monitor);
      });
}

}  // namespace prm::api
