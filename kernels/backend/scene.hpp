#pragma once

#include <optional>
#include <utility>

#include "kernels/backend/backend.hpp"
#include "kernels/collision/build_leap_field.hpp"
#include "kernels/collision/inflate.hpp"
#include "kernels/collision/leaping_walk.hpp"
#include "kernels/collision/true_margin.hpp"
#include "kernels/model/metric.hpp"
#include "kernels/roadmap/edges.hpp"
#include "kernels/sampling/samplers.hpp"

// The implementation of Scene, a back end's copy of a map, as a template over the executor.

namespace prm {

/// The segment test of both back ends. It builds the leap field when that is first needed.
template <class Executor>
struct Leaping {
  void use_true_margin(Executor& executor, const TrueMargin& margin) {
    ball.emplace(executor, margin);
  }

  /// Returns `use(collides)`, for a test that is called as `collides(a, b)`.
  template <class Use>
  auto with_walk(Executor& executor, BitGridView grid, Profile* profile, Use use) {
    if (ball) return use(ball->walk());
    if (!field) {
      const StageTimer timer(profile, "structure", grid.extent.cells(), "cells");
      field = std::make_shared<LeapField<Executor>>(build_leap_field(executor, grid));
      executor.wait();
    }
    return use(LeapingWalk{field->view()});
  }

  std::shared_ptr<const LeapField<Executor>> field;
  std::optional<BallField<Executor>> ball;
};

/// All of a Scene that the back ends have in common: everything but how rows are scheduled.
template <class Executor, class Walk = Leaping<Executor>>
class SceneOn : public Scene {
 public:
  /// `words` are those of the blocked cells, wherever the executor can upload them from.
  SceneOn(Executor executor, std::span<const std::uint64_t> words, Extent extent, Point resolution,
          const Monitor& monitor)
      : executor_(std::move(executor)), extent_(extent), resolution_(resolution) {
    const StageTimer timer(monitor.profile, "upload", words.size_bytes(), "bytes");
    words_ = executor_.upload(words);
    executor_.wait();
  }

  BitGrid inflate(const RobotModel& robot, const Monitor& monitor) override {
    const StageTimer timer(monitor.profile, "inflate", extent_.cells(), "cells");
    Executor executor = executor_for(monitor);
    prm::inflate(executor, words_.data(), extent_, Margin::of(robot, resolution_));
    BitGrid result(extent_);
    executor.download(words_.data(), result.words());
    return result;
  }

  void use_true_margin(const TrueMargin& margin, const Monitor& monitor) override {
    const StageTimer timer(monitor.profile, "structure", extent_.cells(), "cells");
    Executor executor = executor_for(monitor);
    walk_.use_true_margin(executor, margin);
    executor.wait();
  }

  std::vector<Cell> sample(const Sampling& sampling, const Monitor& monitor) override {
    StageTimer timer(monitor.profile, "sample", 0, "nodes");
    Executor executor = executor_for(monitor);
    std::vector<Cell> nodes = sample_nodes(executor, grid(), resolution_, sampling);
    timer.set_size(nodes.size());
    return nodes;
  }

  Graph near_pairs(std::span<const Cell> nodes, Connect connect, const GraphBudget& budget,
                   const Monitor& monitor) override {
    std::optional<StageTimer> timer(std::in_place, monitor.profile, "neighbours", nodes.size(),
                                    "nodes");
    Executor executor = executor_for(monitor);
    const auto cells = executor.upload(nodes);
    const Neighbours<Executor> tried =
        find_neighbours(executor, cells.data(), static_cast<std::int32_t>(nodes.size()), extent_,
                        resolution_, connect, budget);
    executor.wait();
    timer.reset();
    return with_walk(monitor, [&](const auto& collides) {
      timer.emplace(monitor.profile, "edges", static_cast<double>(tried.indices.size()) / 2,
                    "pairs");
      return keep_free_edges(executor, collides, cells.data(), tried);
    });
  }

  std::vector<std::uint8_t> listed_pairs(std::span<const Cell> nodes,
                                         std::span<const NodePair> pairs,
                                         const Monitor& monitor) override {
    return with_walk(monitor, [&](const auto& collides) {
      const StageTimer timer(monitor.profile, "edges", pairs.size(), "pairs");
      Executor executor = executor_for(monitor);
      return test_pair_list(executor, collides, executor.upload(nodes).data(), pairs);
    });
  }

 protected:
  Executor executor_for(const Monitor& monitor) const { return executor_.watching(monitor); }
  Extent extent() const { return extent_; }
  Metric metric() const { return Metric::of(resolution_); }
  template <class Use>
  auto with_walk(const Monitor& monitor, Use use) {
    Executor executor = executor_for(monitor);
    return walk_.with_walk(executor, grid(), monitor.profile, use);
  }
  /// The leap field, which is null until a walk has needed it.
  const auto& field() const { return walk_.field; }

 private:
  BitGridView grid() const { return {words_.data(), extent_}; }

  Executor executor_;
  Extent extent_;
  Point resolution_;
  typename Executor::template Buffer<std::uint64_t> words_;
  Walk walk_;
};

}  // namespace prm
