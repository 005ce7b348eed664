#include "kernels/lanes/lanes.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "kernels/collision/plain_walk.hpp"
#include "kernels/roadmap/connectivity.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/scenes.hpp"

namespace prm {
namespace {

using Segment = std::pair<Cell, Cell>;

Lanes lanes_of(const BitGrid& blocked, double spacing_m, const std::vector<Cell>& stops = {},
               Point resolution = {1, 1, 1}, double radius_m = 0, bool one_way = false) {
  const auto is_free = [&](Cell a, Cell b) {
    return !plain_walk_collides(a, b, [&](Cell cell) { return blocked.test(cell); });
  };
  std::vector<LaneStop> all;
  for (const Cell cell : stops) {
    const int way = cell.x % 3;
    all.push_back({cell, way == 0 ? std::nullopt : std::optional(Vec{way - 1.0, 2.0 - way})});
  }
  return draw_lanes({blocked, is_free, resolution, radius_m}, all, {spacing_m, one_way});
}

std::vector<Segment> segments_of(const Lanes& lanes) {
  std::vector<Segment> segments;
  for (std::int32_t a = 0; a < lanes.graph.node_count(); ++a) {
    for (const std::int32_t b : lanes.graph.neighbours(a)) {
      if (a < b || lanes.graph.find(b, a) < 0)
        segments.emplace_back(lanes.nodes[a], lanes.nodes[b]);
    }
  }
  return segments;
}

/// Whether the other meets a point of `one` that is not its end: at the share t / d of its way.
bool cuts(Segment one, Segment other) {
  const auto cross = [](Cell u, Cell v) { return u.x * v.y - u.y * v.x; };
  const auto dot = [](Cell u, Cell v) { return u.x * v.x + u.y * v.y; };
  const Cell u = one.second - one.first;
  const Cell v = other.second - other.first;
  const Cell w = other.first - one.first;
  const int d = std::abs(cross(u, v));
  if (d == 0) {
    const int first = dot(w, u);
    const int last = dot(w + v, u);
    return cross(w, u) == 0 && std::max(first, last) > 0 && std::min(first, last) < dot(u, u);
  }
  const int sign = cross(u, v) / d;
  const int t = sign * cross(w, v);
  const int s = sign * cross(w, u);
  return t > 0 && t < d && s >= 0 && s <= d;
}

void expect_sound(const BitGrid& blocked, const Lanes& lanes, const std::vector<Cell>& stops) {
  const std::vector<Segment> segments = segments_of(lanes);
  for (const Segment& one : segments) {
    ASSERT_FALSE(reference::collides(blocked, one.first, one.second)) << one.first << one.second;
    for (const Segment& other : segments) {
      ASSERT_TRUE(&one == &other || !cuts(one, other)) << one.first << other.first;
    }
  }
  for (const Cell stop : stops) EXPECT_EQ(std::ranges::count(lanes.nodes, stop), 1) << stop;

  const std::vector<int> regions = reference::regions(blocked);
  std::map<int, int> sizes;
  for (const int region : regions) ++sizes[region];
  sizes.erase(-1);
  std::set<int> served;
  for (const Cell node : lanes.nodes) served.insert(regions[blocked.extent().index(node)]);
  EXPECT_FALSE(served.contains(-1));
  ThreadPool one(1);
  EXPECT_EQ(connectivity_of(lanes.graph, one).components, std::ssize(served));
  EXPECT_EQ(lanes.pockets, std::ssize(sizes) - std::ssize(served));
  for (const auto& [region, cells] : sizes) {
    EXPECT_TRUE(served.contains(region) || 20 * cells < blocked.extent().cells() - blocked.count());
  }
}

TEST(Lanes, AreFreeAndPlaneAndJoinEachRegionOnRandomMaps) {
  for (int seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    const Extent extent{20 + seed, 45 - seed / 2, 1};
    const BitGrid blocked = seed % 2 == 0 ? scenes::boxes(extent, seed / 2, 9, seed)
                                          : scenes::noise(extent, seed * 0.007, seed);
    std::vector<Cell> stops = scenes::random_cells(extent, seed % 7 * 3, seed);
    std::erase_if(stops, [&](Cell stop) { return blocked.test(stop); });
    const Point resolution{1, seed % 3 == 0 ? 0.4 : 1, 1};
    expect_sound(blocked, lanes_of(blocked, seed % 5 * 3, stops, resolution), stops);
  }
}

bool leads_to(const Graph& graph, std::int32_t from, std::int32_t to) {
  std::set seen{from};
  for (std::vector open{from}; !open.empty() && !seen.contains(to);) {
    const std::int32_t at = open.back();
    open.pop_back();
    for (const std::int32_t next : graph.neighbours(at)) {
      if (seen.insert(next).second) open.push_back(next);
    }
  }
  return seen.contains(to);
}

TEST(Lanes, StaySoundWithDocksAndLeadBackFromEveryOneWayLane) {
  int one_way_lanes = 0;
  std::size_t docks = 0;
  for (int seed = 0; seed < 28; ++seed) {
    SCOPED_TRACE(seed);
    const Extent extent{40 + seed, 70 - seed / 2, 1};
    const BitGrid blocked = seed % 4 == 0 ? scenes::noise(extent, seed * 0.003, seed)
                                          : scenes::boxes(extent, seed / 3, 14, seed);
    std::vector<Cell> stops = scenes::random_cells(extent, seed % 7 * 5, seed);
    std::erase_if(stops, [&](Cell stop) { return blocked.test(stop); });
    const Lanes lanes = lanes_of(blocked, seed % 5 * 3, stops, {1, seed % 3 == 0 ? 0.6 : 1, 1},
                                 0.7 + seed % 4, seed % 2 == 1);
    expect_sound(blocked, lanes, stops);
    docks += lanes.docks.size();
    for (std::int32_t a = 0; a < lanes.graph.node_count(); ++a) {
      for (const std::int32_t b : lanes.graph.neighbours(a)) {
        one_way_lanes += lanes.graph.find(b, a) < 0 ? 1 : 0;
        ASSERT_TRUE(leads_to(lanes.graph, b, a));
      }
    }
  }
  EXPECT_GT(docks, 40);
  EXPECT_GT(one_way_lanes, 400);
}

TEST(Lanes, TakeTheSmallestMapsAndAnySpacing) {
  for (const Extent extent : {Extent{1, 1, 1}, Extent{40, 1, 1}, Extent{2, 2, 1}}) {
    for (const double spacing_m : {0.0, 1e-9, 1e300}) {
      const BitGrid open(extent);
      expect_sound(open, lanes_of(open, spacing_m), {});
    }
  }
}

TEST(Lanes, RunDownTheMiddleOfAnAisleAndThroughTheMiddleOfADoor) {
  BitGrid blocked({200, 21, 1});
  for (int y = 0; y < 21; ++y) {
    if (y < 2 || y > 6) blocked.set({100, y});
  }
  const Lanes lanes = lanes_of(blocked, 15);
  int crossings = 0;
  for (const auto& [a, b] : segments_of(lanes)) {
    if ((a.x < 100) == (b.x < 100)) continue;
    ++crossings;
    EXPECT_NEAR(a.y + (b.y - a.y) * (100.0 - a.x) / (b.x - a.x), 4, 0.75);
  }
  EXPECT_EQ(crossings, 1);
  for (const Cell node : lanes.nodes) {
    if (std::abs(node.x - 100) < 30 || std::abs(node.x - 100) > 85) continue;
    EXPECT_NEAR(node.y, 10, 2) << node;
  }
  EXPECT_LT(std::ranges::min(lanes.nodes, {}, &Cell::x).x, 25);
  EXPECT_GT(std::ranges::max(lanes.nodes, {}, &Cell::x).x, 175);
}

}  // namespace
}  // namespace prm
