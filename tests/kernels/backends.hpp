#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

#include "kernels/backend/backend.hpp"
#include "kernels/base/thread_pool.hpp"

namespace prm {

/// All rows of a RowSource, gathered.
struct Matrices {
  std::vector<std::uint8_t> collisions;
  std::vector<float> distances;
  std::vector<std::uint32_t> steps;

  friend bool operator==(const Matrices&, const Matrices&) = default;
};

Matrices gather(RowSource& rows);
Matrices gather(Scene& scene, std::span<const Cell> nodes, const BlockLayout& plan);
Matrices gather(Scene& scene, std::span<const Cell> nodes);

/// Runs a test once per back end: "cpu", "plain", "cuda" or "mapped".
class OnBackend : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;

  Backend& backend() { return *backend_; }
  std::unique_ptr<Scene> load(const BitGrid& blocked, Point resolution = {1, 1, 1});
  /// On one CPU thread, to compare with.
  std::unique_ptr<Scene> load_on_cpu(const BitGrid& blocked, Point resolution = {1, 1, 1});

 private:
  ThreadPool threads_{3};
  ThreadPool one_thread_{1};
  std::unique_ptr<Backend> backend_;
  std::unique_ptr<Backend> cpu_ = make_cpu_backend(one_thread_);
};

}  // namespace prm

#define PRM_TEST_ON(suite, ...)                                     \
  INSTANTIATE_TEST_SUITE_P(On, suite, testing::Values(__VA_ARGS__), \
                           [](const auto& test) { return test.param; })
