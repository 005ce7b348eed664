#include "kernels/mission/patch_outlines.hpp"

#include <algorithm>
#include <utility>

namespace prm {
namespace {

using Corner = std::pair<std::int64_t, std::int64_t>;

BitGrid shadow_of(const BitGrid& cells) {
  BitGrid shadow({cells.extent().nx, cells.extent().ny, 1});
  const std::span<std::uint64_t> flat = shadow.words();
  for (std::size_t i = 0; i < cells.words().size(); ++i) flat[i % flat.size()] |= cells.words()[i];
  return shadow;
}

/// Clears the patch that holds the cell, and returns the corners of its runs.
std::vector<Corner> take_patch(BitGrid& cells, Cell seed) {
  const auto is_set = [&](Cell cell) { return cells.extent().contains(cell) && cells.test(cell); };
  std::vector<Corner> corners;
  for (std::vector<Cell> open{seed}; !open.empty();) {
    Cell at = open.back();
    open.pop_back();
    if (!is_set(at)) continue;
    while (is_set({at.x - 1, at.y})) --at.x;
    const std::int32_t first = at.x;
    for (; is_set(at); ++at.x) {
      cells.reset(at);
      for (const std::int32_t y : {at.y - 1, at.y + 1}) {
        if (is_set({at.x, y}) && (at.x == first || !is_set({at.x - 1, y})))
          open.push_back({at.x, y});
      }
    }
    corners.insert(corners.end(),
                   {{first, at.y}, {first, at.y + 1}, {at.x, at.y}, {at.x, at.y + 1}});
  }
  return corners;
}

/// Andrew's monotone chain.
std::vector<Corner> hull_of(std::vector<Corner> corners) {
  const auto turns_left = [](Corner a, Corner b, Corner c) {
    return (b.first - a.first) * (c.second - a.second) >
           (b.second - a.second) * (c.first - a.first);
  };
  std::ranges::sort(corners);
  std::vector<Corner> hull;
  for (int chain = 0; chain < 2; ++chain) {
    const std::size_t start = hull.size();
    for (const Corner& next : corners) {
      while (hull.size() >= start + 2 && !turns_left(hull.end()[-2], hull.back(), next))
        hull.pop_back();
      hull.push_back(next);
    }
    hull.pop_back();
    std::ranges::reverse(corners);
  }
  return hull;
}

}  // namespace

std::vector<Zone> patch_outlines(const Map& mask, const Monitor& monitor) {
  BitGrid rest = shadow_of(mask.occupied);
  std::vector<Zone> outlines;
  for (Cell at{}; at.y < rest.extent().ny; ++at.y) {
    monitor.check();
    for (at.x = 0; at.x < rest.extent().nx; ++at.x) {
      if (!rest.test(at)) continue;
      std::vector<Point>& ring = outlines.emplace_back().rings.emplace_back();
      for (const auto& [x, y] : hull_of(take_patch(rest, at))) {
        const Point corner = mask.geometry.to_world({1.0 * x, 1.0 * y, 0});
        ring.push_back({corner.x, corner.y});
      }
    }
  }
  return outlines;
}

}  // namespace prm
