#pragma once

#include <optional>
#include <utility>

#include "kernels/backend/backend.hpp"
#include "kernels/collision/build_leap_field.hpp"
#include "kernels/collision/inflate.hpp"
#include "kernels/collision/leaping_walk.hpp"
#include "kernels/model/metric.hpp"
#include "kernels/roadmap/edges.hpp"
#include "kernels/sampling/samplers.hpp"

namespace prm {

/// The segment test of both back ends. It builds its field when it is first needed.
template <class Executor>
class Leaping {
 public:
  LeapingWalk prepare(Executor& executor, BitGridView grid, Profile& profile) {
    if (!field_) {
      const StageTimer timer(profile, "structure", grid.extent.cells(), "cells");
      field_ = build_leap_field(executor, grid);
      executor.wait();
    }
    return {field_->view()};
  }
  std::optional<LeapField<Executor>> take_field() { return std::exchange(field_, std::nullopt); }

 private:
  std::optional<LeapField<Executor>> field_;
};

/// All of a Scene that the back ends have in common: everything but how rows are scheduled.
template <class Executor, class Walk = Leaping<Executor>>
class SceneOn : public Scene {
 public:
  SceneOn(Executor executor, const BitGrid& blocked, Point resolution, Profile& profile)
      : executor_(std::move(executor)),
        extent_(blocked.extent()),
        resolution_(resolution),
        profile_(profile) {
    const StageTimer timer(profile_, "upload", blocked.words().size_bytes(), "bytes");
    words_ = executor_.upload(blocked.words());
    executor_.wait();
  }

  BitGrid inflate(const RobotModel& robot) override {
    const StageTimer timer(profile_, "inflate", extent_.cells(), "cells");
    prm::inflate(executor_, words_.data(), extent_, Margin::of(robot, resolution_));
    BitGrid result(extent_);
    executor_.download(words_.data(), result.words());
    return result;
  }

  std::vector<Cell> sample(const Sampling& sampling) override {
    StageTimer timer(profile_, "sample", 0, "nodes");
    std::vector<Cell> nodes = sample_nodes(executor_, grid(), resolution_, sampling);
    timer.set_size(nodes.size());
    return nodes;
  }

  Graph near_pairs(std::span<const Cell> nodes, Connect connect,
                   const GraphBudget& budget) override {
    const auto collides = walk();
    std::optional<StageTimer> timer(std::in_place, profile_, "neighbours", nodes.size(), "nodes");
    const auto cells = executor_.upload(nodes);
    const Neighbours<Executor> tried =
        find_neighbours(executor_, cells.data(), static_cast<std::int32_t>(nodes.size()), extent_,
                        resolution_, connect, budget);
    executor_.wait();
    timer.emplace(profile_, "edges", static_cast<double>(tried.indices.size()) / 2, "pairs");
    return keep_free_edges(executor_, collides, cells.data(), tried);
  }

  std::vector<std::uint8_t> listed_pairs(std::span<const Cell> nodes,
                                         std::span<const NodePair> pairs) override {
    const auto collides = walk();
    const StageTimer timer(profile_, "edges", pairs.size(), "pairs");
    return test_pair_list(executor_, collides, executor_.upload(nodes).data(), pairs);
  }

 protected:
  Executor& executor() { return executor_; }
  Profile& profile() { return profile_; }
  Metric metric() const { return Metric::of(resolution_); }
  auto walk() { return walk_.prepare(executor_, grid(), profile_); }
  auto take_field() { return walk_.take_field(); }

 private:
  BitGridView grid() const { return {words_.data(), extent_}; }

  Executor executor_;
  Extent extent_;
  Point resolution_;
  Profile& profile_;
  typename Executor::template Buffer<std::uint64_t> words_;
  Walk walk_;
};

}  // namespace prm
