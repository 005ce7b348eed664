#include "kernels/collision/true_margin.hpp"

#include <random>

#include "kernels/base/over_budget.hpp"
#include "kernels/collision/lattice.hpp"
#include "tests/kernels/backends.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/scenes.hpp"

namespace prm {
namespace {

constexpr double kAmpleBytes = 1e9;

class TrueBall : public OnBackend {
 protected:
  /// A scene for the robot at its true size, and legal cell centres in it.
  std::pair<std::unique_ptr<Scene>, std::vector<Cell>> prepare(const FreeSpace& space, int count) {
    const Lattice centres(space, Lattice::Spacing::kCentres, threads_);
    auto scene = load(*centres.blocked(), centres.spacing_m());
    scene->use_true_margin(TrueMargin(space, kAmpleBytes, threads_));
    std::vector<Cell> nodes = scene->sample({.nodes = count});
    return {std::move(scene), std::move(nodes)};
  }

  ThreadPool threads_{2};
};
PRM_TEST_ON(TrueBall, "cpu", "plain", "cuda", "mapped");

Point centre(Cell c) {
  return {c.x + 0.5, c.y + 0.5, c.z + 0.5};
}

TEST(RoughBall, SettlesMostEdgesAndNeverContradictsTheDoubles) {
  std::mt19937 random(1);
  const auto below = [&](int end) { return static_cast<std::uint16_t>(random() % end); };
  int unsure = 0;
  constexpr int kCases = 20'000;
  for (int i = 0; i < kCases; ++i) {
    const int side = i % 4 == 0 ? 60'000 : i % 4 == 1 ? 600 : 12;
    const Cell a{below(side), below(side), below(side)};
    const Cell b =
        i % 7 == 0 ? Cell{a.x, a.y, below(side)} : Cell{below(side), below(side), below(side)};
    const ConvexEdge edge{static_cast<std::uint16_t>((a.x + b.x) / 2 + below(4)),
                          static_cast<std::uint16_t>((a.y + b.y) / 2 + below(4)),
                          static_cast<std::uint16_t>((a.z + b.z) / 2 + below(4)),
                          static_cast<std::uint16_t>(1 + below(side / 12)), below(3)};
    Ball ball = Ball::of(0.05 + 0.01 * below(40), 0.05 + 0.01 * below(40), {0.1, 0.25, 0.07});
    const auto is_met = [&] {
      const Vec from{a.x + 0.5, a.y + 0.5, a.z + 0.5};
      return edge.is_met(ball, from, ball.cell * (Vec{b.x + 0.5, b.y + 0.5, b.z + 0.5} - from));
    };
    unsure += int{side <= 600 && RoughBall(ball).judge(edge, a, b) == RoughBall::Verdict::kUnsure};
    // The radius closes in on the edge's distance, where rounding matters.
    double step = ball.radius;
    for (int round = 0; round < 28; ++round) {
      step /= 2;
      ASSERT_NE(RoughBall(ball).judge(edge, a, b),
                is_met() ? RoughBall::Verdict::kMissed : RoughBall::Verdict::kMet)
          << i;
      ball.radius += is_met() ? -step : step;
    }
  }
  EXPECT_LT(unsure, kCases / 100);
}

TEST_P(TrueBall, NEqualsTheReference) {
  std::uint64_t seed = 0;
  int hits = 0;
  int pairs = 0;
  for (const Extent extent : {Extent{70, 30, 1}, Extent{19, 17, 9}}) {
    for (const Point cell : {Point{0.1, 0.1, 0.1}, Point{0.1, 0.25, 0.07}}) {
      for (const auto& [flat, tall] :
           {std::pair{0.02, 0.02}, {0.05, 0.05}, {0.15, 0.15}, {0.3, 0.1}, {0.12, 0.3}}) {
        BitGrid blocked = scenes::boxes(extent, 4, 4, ++seed);
        blocked |= scenes::noise(extent, 0.002, seed);
        const FreeSpace space(scenes::map_of(blocked, {cell, {}}), {false, flat, tall});
        const std::vector<Cell> boxes = reference::cells_of(blocked);
        const auto [scene, nodes] = prepare(space, 40);
        const std::vector<std::uint8_t> found = gather(*scene, nodes).collisions;
        for (std::size_t a = 0; a < nodes.size(); ++a) {
          for (std::size_t b = 0; b < a; ++b, ++pairs) {
            const bool hit =
                reference::distance(boxes, {cell.x, cell.y, cell.z * flat / tall}, centre(nodes[a]),
                                    centre(nodes[b]), flat) < flat * (1 - 1e-9);
            hits += int{hit};
            ASSERT_EQ(found[a * nodes.size() + b], hit) << seed << nodes[a] << nodes[b];
            ASSERT_EQ(found[b * nodes.size() + a], hit);
          }
        }
      }
    }
  }
  EXPECT_GT(hits, pairs / 10);
  EXPECT_LT(hits, pairs * 9 / 10);
}

TEST_P(TrueBall, MatricesListsAndGraphsAgreeWithTheTreeOfBoxesOnLargerMaps) {
  std::uint64_t seed = 0;
  for (const Extent extent : {Extent{500, 300, 1}, Extent{150, 130, 40}}) {
    for (const auto& [flat, tall] :
         {std::pair{0.3, 0.3}, {2.5, 2.5}, {9.0, 4.0}, {3.0, 0.0}, {0.0, 2.0}}) {
      BitGrid blocked = scenes::boxes(extent, 30, 25, ++seed);
      blocked |= scenes::noise(extent, 0.0001, seed);
      const FreeSpace space(scenes::map_of(blocked), {false, flat, tall});
      const auto [scene, nodes] = prepare(space, 200);
      std::vector<NodePair> pairs;
      std::vector<std::uint8_t> expected;
      for (int a = 0; a < std::ssize(nodes); ++a) {
        for (int b = 0; b < std::ssize(nodes); ++b) {
          pairs.push_back({a, b});
          expected.push_back(space.is_legal(space.centre(nodes[a]), space.centre(nodes[b])) ? 0
                                                                                            : 1);
        }
      }
      EXPECT_TRUE(gather(*scene, nodes).collisions == expected) << seed;
      EXPECT_TRUE(scene->listed_pairs(nodes, pairs) == expected) << seed;
      EXPECT_EQ(std::ssize(scene->near_pairs(nodes, {Connect::Kind::kRadius, 0, 1e4}, {}).indices),
                std::ranges::count(expected, 0) - std::ssize(nodes));
    }
  }
}

TEST_P(TrueBall, ExactlyTheRadiusIsFree) {
  const Map map =
      scenes::map_of(scenes::with_blocked({21, 9, 1}, {{10, 0, 0}}), {{0.1, 0.1, 0.1}, {}});
  const std::vector<Cell> ends{{0, 4, 0}, {20, 4, 0}};
  for (const auto& [radius, hit] : {std::pair{0.35, 0}, {0.3500001, 1}}) {
    EXPECT_EQ(gather(*prepare({map, {false, radius}}, 1).first, ends).collisions[1], hit);
  }
}

TEST(TrueMargin, KeepsToItsMemory) {
  ThreadPool threads(1);
  const FreeSpace space(scenes::map_of(scenes::noise({100, 100, 1}, 0.1, 1)), {false, 0.4});
  EXPECT_THROW(TrueMargin(space, 10'000, threads), OverBudget);
}

}  // namespace
}  // namespace prm
