#include "app/api/kept_roadmap.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "kernels/base/host_resources.hpp"
#include "kernels/base/sizes.hpp"
#include "kernels/model/metric.hpp"

namespace prm::api {
namespace {

constexpr std::int64_t kBlockEntries = 1 << 20;

// Eight entries at a time, as the bytes of a little-endian word.
constexpr std::uint64_t kOnes = 0x0101'0101'0101'0101;

void pack(const std::uint8_t* entries, std::int32_t count, std::uint8_t* bits) {
  const auto pack_some = [=](std::int32_t first, std::int32_t some) {
    std::uint64_t word = 0;
    std::memcpy(&word, entries + first, some);
    bits[first / 8] = word * 0x0102'0408'1020'4080 >> 56;
  };
  for (std::int32_t first = 0; first + 8 <= count; first += 8) pack_some(first, 8);
  if (count % 8 > 0) pack_some(count / 8 * 8, count % 8);
}

void unpack(const std::uint8_t* bits, std::int32_t count, std::uint8_t* entries) {
  const auto unpack_some = [=](std::int32_t first, std::int32_t some) {
    const std::uint64_t spread = bits[first / 8] * kOnes & 0x8040'2010'0804'0201;
    const std::uint64_t word = (spread + 0x7f * kOnes) >> 7 & kOnes;
    std::memcpy(entries + first, &word, some);
  };
  for (std::int32_t first = 0; first + 8 <= count; first += 8) unpack_some(first, 8);
  if (count % 8 > 0) unpack_some(count / 8 * 8, count % 8);
}

}  // namespace

void KeptRoadmap::begin(const RoadmapData& roadmap) {
  collisions_.clear();
  if (!roadmap.contents.matrices) return;
  const auto n = static_cast<std::int32_t>(roadmap.nodes.size());
  const std::uint64_t bytes = std::int64_t{n} * divide_up(n, 8);
  const std::uint64_t limit = context_->settings().memory_limit;
  if (const std::uint64_t room = limit > 0 ? limit : available_memory(); bytes > room) {
    throw Error(Failure::kLimit,
                fmt::format("keeping N of {} nodes takes {}, and there is room for {}; use fewer "
                            "nodes, or set connect to knn:16",
                            n, format_bytes(bytes), format_bytes(room)));
  }
  collisions_.resize(bytes);
}

void KeptRoadmap::rows(const RowBlock& block) {
  context_->threads().for_each(block.rows, [&](std::int64_t r, int) {
    pack(block.collisions + r * block.columns, block.columns,
         &collisions_[(block.first_row + r) * divide_up(block.columns, 8)]);
  });
}

void KeptRoadmap::fill(const RowBlock& block) const {
  const Metric metric = Metric::of(roadmap_.map.geometry.resolution());
  context_->threads().for_each(block.rows, [&](std::int64_t r, int) {
    const std::int64_t row = block.first_row + r;
    const std::int64_t offset = r * block.columns;
    const Cell from = roadmap_.nodes[row];
    if (block.collisions != nullptr) {
      unpack(&collisions_[row * divide_up(block.columns, 8)], block.columns,
             block.collisions + offset);
    }
    if (block.distances != nullptr) {
      std::ranges::transform(roadmap_.nodes, block.distances + offset,
                             [=](Cell to) { return metric(from, to); });
    }
    if (block.steps != nullptr) {
      std::ranges::transform(roadmap_.nodes, block.steps + offset,
                             [=](Cell to) { return steps_between(from, to); });
    }
  });
}

void KeptRoadmap::stream(Matrices matrices, const RowConsumer& consumer) const {
  const auto n = static_cast<std::int32_t>(roadmap_.nodes.size());
  const auto height = static_cast<std::int32_t>(kBlockEntries / std::max(n, 1) + 1);
  const std::int64_t entries = std::int64_t{std::min(height, n)} * n;
  std::vector<std::uint8_t> collisions(matrices.collisions ? entries : 0);
  std::vector<float> distances(matrices.distances ? entries : 0);
  std::vector<std::uint32_t> steps(matrices.steps ? entries : 0);
  const auto or_null = [](auto& values) { return values.empty() ? nullptr : values.data(); };
  for (std::int32_t row = 0; row < n; row += height) {
    const RowBlock block{
        row, std::min(height, n - row), n, or_null(collisions), or_null(distances), or_null(steps)};
    fill(block);
    consumer(block);
  }
}

void KeptRoadmap::replay(RoadmapSink& sink, const Monitor& monitor) const {
  sink.begin(roadmap_);
  if (roadmap_.contents.matrices) {
    stream({.collisions = true, .distances = true, .steps = roadmap_.contents.steps},
           [&](const RowBlock& block) {
             monitor.check();
             sink.rows(block);
           });
  }
  sink.finish(roadmap_);
}

const Planner& KeptRoadmap::planner() const {
  const std::scoped_lock lock(planner_mutex_);
  if (planner_) return *planner_;
  ThreadPool& threads = context_->threads();
  SearchGraphBuilder builder(roadmap_.nodes, roadmap_.map.geometry.resolution(), threads);
  if (roadmap_.contents.graph) {
    builder.add(roadmap_.graph);
  } else {
    stream({.collisions = true}, [&](const RowBlock& block) { builder.add(block); });
  }
  return planner_.emplace(roadmap_.map, roadmap_.robot, roadmap_.nodes, builder.finish(), threads);
}

}  // namespace prm::api
