#pragma once

#include <gtest/gtest.h>
#include <prm.h>

#include <array>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "kernels/model/bit_grid.hpp"

/// The C API's objects with owners, for tests.
namespace prm::handles {

template <class Object>
using Handle = std::unique_ptr<Object, void (*)(Object*)>;
using Keys = std::map<std::string, std::string>;
using Position = std::array<double, 3>;

/// Cell c is centred at c * kResolution.
inline constexpr Position kResolution{0.5, 0.25, 1};
inline constexpr Position kOrigin{-0.25, -0.125, -0.5};

inline void expect_ok(prm_status status) {
  EXPECT_EQ(status, PRM_OK) << prm_last_error();
}

template <class Object, class Create, class... Arguments>
Handle<Object> make(void (*destroy)(Object*), Create create, Arguments... arguments) {
  Object* object = nullptr;
  expect_ok(create(arguments..., &object));
  return {object, destroy};
}

inline Handle<prm_options> options(const Keys& keys) {
  auto made = make(prm_options_destroy, prm_options_create);
  for (const auto& [key, value] : keys) {
    expect_ok(prm_options_set(made.get(), key.c_str(), value.c_str()));
  }
  return made;
}

inline Handle<prm_context> context(const Keys& keys = {{"threads", "3"}}) {
  return make(prm_context_destroy, prm_context_create, options(keys).get());
}

inline Handle<prm_map> map(prm_context* context, const BitGrid& blocked) {
  const Extent extent = blocked.extent();
  std::vector<std::int8_t> cells(extent.cells());
  for (std::int64_t i = 0; i < extent.cells(); ++i) cells[i] = blocked.test(extent.cell(i)) ? 1 : 0;
  return make(prm_map_destroy, prm_map_create, context, cells.data(), extent.nx, extent.ny,
              extent.nz, kResolution.data(), kOrigin.data(), 0.0);
}

inline Handle<prm_roadmap> build(prm_context* context, const prm_map* map, const Keys& keys) {
  return make(prm_roadmap_destroy, prm_build, context, map, options(keys).get());
}

inline Handle<prm_route> plan(const prm_roadmap* roadmap, Position start, Position goal,
                              double snap = 0) {
  return make(prm_route_destroy, prm_plan, roadmap, start.data(), goal.data(), snap);
}

}  // namespace prm::handles
