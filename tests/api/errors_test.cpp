#include <sys/time.h>

#include <atomic>
#include <cmath>
#include <csignal>
#include <thread>

#include "tests/api/handles.hpp"
#include "tests/support/scenes.hpp"
#include "tests/support/scratch.hpp"

namespace prm::handles {
namespace {

testing::AssertionResult fails(prm_status status, prm_status expected, std::string_view words) {
  const std::string_view message = prm_last_error();
  if (status == expected && message.find(words) != std::string_view::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "status " << status << ": " << message;
}

class ApiErrors : public testing::Test {
 protected:
  Handle<prm_context> workers = context();
  Handle<prm_map> grid = map(workers.get(), scenes::with_blocked({9, 9, 1}, {{2, 0, 0}}));
  Handle<prm_roadmap> roadmap = build(workers.get(), grid.get(), {{"nodes", "10"}});
  // A failure must overwrite these with null.
  prm_map* no_map = grid.get();
  prm_roadmap* no_roadmap = roadmap.get();
};

TEST_F(ApiErrors, AWrongOptionIsRefusedAtOnceAndChangesNothing) {
  const auto keys = options({{"nodes", "12"}});
  EXPECT_TRUE(fails(prm_options_set(keys.get(), "nodez", "5"), PRM_ERROR_USAGE, "nodes"));
  EXPECT_TRUE(fails(prm_options_set(keys.get(), "nodes", "many"), PRM_ERROR_USAGE, "many"));
  EXPECT_TRUE(fails(prm_options_set(keys.get(), "nodes", "1e12"), PRM_ERROR_LIMIT, "nodes"));
  EXPECT_TRUE(fails(prm_options_set(keys.get(), "preset", "none"), PRM_ERROR_USAGE, "none"));
  const auto built = make(prm_roadmap_destroy, prm_build, workers.get(), grid.get(), keys.get());
  EXPECT_EQ(prm_roadmap_node_count(built.get()), 12);
}

TEST_F(ApiErrors, NullIsRefusedByName) {
  EXPECT_TRUE(
      fails(prm_options_set(options({}).get(), "nodes", nullptr), PRM_ERROR_USAGE, "value"));
  EXPECT_TRUE(fails(prm_context_create(nullptr, nullptr), PRM_ERROR_USAGE, "result"));
  EXPECT_TRUE(
      fails(prm_map_load(workers.get(), nullptr, nullptr, &no_map), PRM_ERROR_USAGE, "path"));
  EXPECT_TRUE(
      fails(prm_build(nullptr, grid.get(), nullptr, &no_roadmap), PRM_ERROR_USAGE, "context"));
  EXPECT_TRUE(
      fails(prm_build(workers.get(), nullptr, nullptr, &no_roadmap), PRM_ERROR_USAGE, "map"));
  EXPECT_TRUE(fails(prm_roadmap_save(nullptr, "file"), PRM_ERROR_USAGE, "roadmap"));
  EXPECT_TRUE(fails(prm_roadmap_nodes(roadmap.get(), nullptr), PRM_ERROR_USAGE, "positions"));
  EXPECT_EQ(no_map, nullptr);
  EXPECT_EQ(no_roadmap, nullptr);
  EXPECT_EQ(prm_roadmap_node_count(nullptr), 0);
  EXPECT_EQ(prm_route_points(nullptr), nullptr);
  prm_context_cancel(nullptr);
  prm_context_destroy(nullptr);
}

TEST_F(ApiErrors, SizesAreCheckedBeforeAnyMemoryIsTouched) {
  const std::int8_t cell = 0;
  const auto create = [&](std::int64_t side, Position resolution) {
    return prm_map_create(workers.get(), &cell, side, side, side, resolution.data(), kOrigin.data(),
                          0, &no_map);
  };
  EXPECT_TRUE(fails(create(-1, kResolution), PRM_ERROR_USAGE, "at least 1"));
  EXPECT_TRUE(fails(create(100'000, kResolution), PRM_ERROR_LIMIT, "cells"));
  EXPECT_TRUE(fails(create(1, {1, NAN, 1}), PRM_ERROR_INPUT, "resolution"));

  float distance = 0;
  for (const auto& [first, count] : {std::pair<std::int64_t, std::int64_t>{-1, 1},
                                     {0, -1},
                                     {10, 1},
                                     {1, 10},
                                     {INT64_MAX, INT64_MAX}}) {
    EXPECT_TRUE(fails(prm_roadmap_matrices(roadmap.get(), first, count, &distance, nullptr),
                      PRM_ERROR_USAGE, "the 10 rows"));
  }
}

TEST_F(ApiErrors, ABadPositionIsNamed) {
  const double positions[] = {0, 0, 0, 1, 0, 0};
  const auto with_nodes = [&](std::int64_t count) {
    return prm_build_with_nodes(workers.get(), grid.get(), nullptr, positions, count, &no_roadmap);
  };
  EXPECT_TRUE(fails(with_nodes(2), PRM_ERROR_INPUT, "position 1"));
  EXPECT_TRUE(fails(with_nodes(0), PRM_ERROR_USAGE, "count"));
  EXPECT_TRUE(fails(with_nodes(INT64_MAX), PRM_ERROR_LIMIT, "count"));

  const double nowhere[] = {NAN, 0, 0};
  prm_route* route = nullptr;
  EXPECT_EQ(prm_plan(roadmap.get(), nowhere, positions, 0, &route), PRM_ERROR_USAGE);
}

TEST_F(ApiErrors, OnlyWhatIsStoredCanBeRead) {
  std::int64_t indptr[11];
  EXPECT_TRUE(fails(prm_roadmap_graph(roadmap.get(), indptr, nullptr, nullptr), PRM_ERROR_USAGE,
                    "no graph"));
  const auto sparse = build(workers.get(), grid.get(), {{"nodes", "10"}, {"connect", "knn:3"}});
  EXPECT_TRUE(fails(prm_roadmap_matrices(sparse.get(), 0, 0, nullptr, nullptr), PRM_ERROR_USAGE,
                    "no matrices"));
}

TEST_F(ApiErrors, ABadFileIsNamedAndNothingIsPrinted) {
  const Scratch scratch;
  expect_ok(prm_roadmap_save(roadmap.get(), (scratch / "whole.h5").c_str()));
  const auto cut = scratch.write("cut.h5", contents_of(scratch / "whole.h5").substr(0, 2000));
  testing::internal::CaptureStderr();
  EXPECT_TRUE(
      fails(prm_roadmap_load(workers.get(), cut.c_str(), &no_roadmap), PRM_ERROR_INPUT, "cut.h5"));
  EXPECT_TRUE(
      fails(prm_map_load(workers.get(), cut.c_str(), nullptr, &no_map), PRM_ERROR_INPUT, "cut.h5"));
  EXPECT_TRUE(fails(prm_roadmap_save(roadmap.get(), (cut / "below.h5").c_str()), PRM_ERROR_RUNTIME,
                    "below.h5"));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST_F(ApiErrors, EachThreadHasItsOwnMessage) {
  const prm_status status = prm_roadmap_save(nullptr, "file");
  std::jthread([] {
    EXPECT_STREQ(prm_last_error(), "");
    prm_context_create(nullptr, nullptr);
  }).join();
  EXPECT_TRUE(fails(status, PRM_ERROR_USAGE, "roadmap"));
}

TEST_F(ApiErrors, AHandlerGetsWarningsAndCanCancelThatBuildAlone) {
  const auto cancel_on_warning = [](void* context, int is_warning, const char* message) {
    if (is_warning == 0) return;
    EXPECT_NE(std::string_view(message).find("80"), std::string_view::npos) << message;
    prm_context_cancel(static_cast<prm_context*>(context));
  };
  expect_ok(prm_context_on_message(workers.get(), cancel_on_warning, workers.get()));
  EXPECT_EQ(prm_build(workers.get(), grid.get(), options({{"nodes", "100"}}).get(), &no_roadmap),
            PRM_ERROR_CANCELLED);
  EXPECT_EQ(prm_roadmap_node_count(build(workers.get(), grid.get(), {{"nodes", "80"}}).get()), 80);
}

/// A signal lands inside another cancel far more often than a second thread would.
TEST_F(ApiErrors, TwoCancelsAtOnceLeaveLaterCallsAlone) {
  static std::atomic<prm_context*> to_cancel;
  const auto earlier = std::signal(SIGALRM, [](int /*signal*/) {
    prm_context_cancel(to_cancel);
    to_cancel = nullptr;
  });
  const Position point{0, 0, 0};
  int cancelled = 0;
  for (int round = 0; round < 300; ++round) {
    to_cancel = workers.get();
    const itimerval soon{.it_value = {.tv_usec = 200}};
    ::setitimer(ITIMER_REAL, &soon, nullptr);
    while (to_cancel != nullptr) prm_context_cancel(workers.get());
    float length = 0;
    if (prm_matrix(roadmap.get(), point.data(), 1, nullptr, 0, nullptr, &length) != PRM_OK)
      ++cancelled;
  }
  std::signal(SIGALRM, earlier);
  EXPECT_EQ(cancelled, 0);
}

TEST_F(ApiErrors, NMustFitTheMemoryLimit) {
  const auto small = context({{"memory-limit", "64M"}, {"backend", "cpu"}});
  const auto wide = map(small.get(), BitGrid({200, 200, 1}));
  EXPECT_TRUE(
      fails(prm_build(small.get(), wide.get(),
                      options({{"nodes", "30000"}, {"sampler", "uniform"}}).get(), &no_roadmap),
            PRM_ERROR_LIMIT, "keeping N of 30000 nodes"));
}

}  // namespace
}  // namespace prm::handles
