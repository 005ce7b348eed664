#include "app/pipeline/node_checker.hpp"

#include <algorithm>
#include <array>

#include "kernels/backend/collision_world.hpp"
#include "kernels/base/executor.hpp"
#include "kernels/collision/collision_checker.hpp"
#include "kernels/collision/lattice.hpp"
#include "kernels/collision/tile_walk.hpp"
#include "kernels/planning/robot.hpp"

namespace prm {
namespace {

class RedoneRows : public RowSource {
 public:
  RedoneRows(NodeChecker test, std::unique_ptr<RowSource> of_centres, CpuExecutor executor)
      : test_(std::move(test)),
        of_centres_(std::move(of_centres)),
        executor_(std::move(executor)) {}

  std::optional<RowBlock> next() override {
    const std::optional<RowBlock> block = of_centres_->next();
    if (!block) return block;
    const auto redo_row = [&](std::int64_t row) {
      const auto a = static_cast<std::int32_t>(block->first_row + row);
      test_.places().for_each_off_centre_pair(a, [&](std::int32_t b) {
        const std::int64_t entry = row * block->columns + b;
        block->collisions[entry] = a == b || test_.joins(a, b) ? 0 : 1;
        if (block->distances != nullptr) block->distances[entry] = test_.places().length_m(a, b);
      });
    };
    executor_.for_each(block->rows, redo_row, block->columns);
    return block;
  }

 private:
  NodeChecker test_;
  std::unique_ptr<RowSource> of_centres_;
  CpuExecutor executor_;
};

}  // namespace

NodeChecker::NodeChecker(const RoadmapData& roadmap, CollisionWorld& world, ThreadPool& threads,
                         const Monitor& monitor)
    : roadmap_(roadmap),
      world_(world),
      threads_(threads),
      monitor_{monitor.cancel},
      places_(roadmap) {
  if (world.centres() == nullptr || !roadmap.robot.has_margin())
    cells_ = world.checker(threads, monitor);
  if (roadmap.positions.empty()) return;
  robot_ = make_robot(roadmap.map, roadmap.robot, world, threads, monitor);
  for (const Point place : roadmap.positions) {
    monitor.check();
    is_valid_.push_back(robot_->is_valid(place));
  }
}

bool NodeChecker::admits(std::int32_t node) const {
  return places_.is_centred(node) ? !world_.blocked().test(roadmap_.nodes[node]) : is_valid_[node];
}

bool NodeChecker::joins(std::int32_t a, std::int32_t b) const {
  if (places_.are_centred(a, b)) {
    return cells_ ? !cells_->collides(roadmap_.nodes[a], roadmap_.nodes[b])
                  : world_.centres()->space().joins(roadmap_.nodes[a], roadmap_.nodes[b]);
  }
  // The lower node goes first, so that no rounding can make the two directions differ.
  return admits(a) && admits(b) &&
         robot_->is_valid(roadmap_.positions[std::min(a, b)], roadmap_.positions[std::max(a, b)]);
}

std::vector<std::int32_t> NodeChecker::joined(std::int32_t a,
                                              std::span<const std::int32_t> others) const {
  std::vector<std::int32_t> found;
  if (!admits(a)) return found;
  found.reserve(others.size());
  const Cell from = roadmap_.nodes[a];
  const std::size_t at_once = cells_ ? kTile * kTile : kTile;
  thread_local std::array<Cell, kTile * kTile> cells;
  for (std::size_t first = 0; first < others.size(); first += at_once) {
    const auto some = others.subspan(first, std::min(at_once, others.size() - first));
    for (std::size_t i = 0; i < some.size(); ++i) cells[i] = roadmap_.nodes[some[i]];
    const std::span<const Cell> to(cells.data(), some.size());
    const Tile hits = cells_ ? test_tile(LeapingWalk{cells_->field()}, {{&from, 1}, to})
                             : Tile{~world_.centres()->space().joins(from, to)};
    for (std::size_t i = 0; i < some.size(); ++i) {
      if (places_.are_centred(a, some[i])
              ? (hits[i / kTile] >> i % kTile & 1) == 0 && admits(some[i])
              : joins(a, some[i]))
        found.push_back(some[i]);
    }
  }
  return found;
}

std::vector<std::uint8_t> NodeChecker::disabled() const {
  std::vector<std::uint8_t> flags(roadmap_.nodes.size());
  for (std::int32_t node = 0; node < std::ssize(flags); ++node) flags[node] = admits(node) ? 0 : 1;
  return flags;
}

std::vector<NodePair> NodeChecker::closed_among(std::span<const NodePair> pairs) const {
  std::vector<std::uint8_t> is_open(pairs.size());
  const auto test = [&](std::int64_t i) { is_open[i] = joins(pairs[i].a, pairs[i].b) ? 1 : 0; };
  CpuExecutor(threads_, monitor_).for_each(std::ssize(pairs), test, 16);
  std::vector<NodePair> closed;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (is_open[i] == 0) closed.push_back(pairs[i]);
  }
  return closed;
}

std::unique_ptr<RowSource> rows_of_nodes(const RoadmapData& roadmap, CollisionWorld& world,
                                         Scene& scene, const BlockLayout& layout,
                                         ThreadPool& threads, const Monitor& monitor) {
  if (roadmap.positions.empty()) return scene.all_pairs(roadmap.nodes, layout, monitor);
  NodeChecker test(roadmap, world, threads, monitor);
  return std::make_unique<RedoneRows>(std::move(test),
                                      scene.all_pairs(roadmap.nodes, layout, monitor),
                                      CpuExecutor(threads, monitor));
}

}  // namespace prm
