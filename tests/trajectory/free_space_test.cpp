#include "kernels/collision/collision_checker.hpp"
#include "kernels/collision/lattice.hpp"
#include "tests/trajectory/site.hpp"

namespace prm {
namespace {

TEST(FreeSpace, SegmentsAreLegalExactlyWhereTheReferenceSaysSo) {
  int legal = 0;
  int tried = 0;
  for (Site& site : varied_sites()) {
    for (int i = 0; i < 200; ++i, ++tried) {
      const Vec a = site.any_place();
      const Polyline line{a, between(a, site.any_place(), i % 4 / 4.0)};
      ASSERT_EQ(site.space.is_legal(line), site.keeps_the_radius(line)) << tried;
      legal += int{site.space.is_legal(line)};
      if (!site.robot.vertical_radius_m) {
        ASSERT_NEAR(site.space.clearance_m(line), site.distance(line), 1e-9) << tried;
      }
    }
  }
  EXPECT_GT(legal, tried / 5);
  EXPECT_LT(legal, tried * 4 / 5);
}

TEST(FreeSpace, TouchingIsNotLegalAndExactlyTheRadiusIs) {
  const BitGrid blocked = scenes::with_blocked({9, 9, 1}, {{3, 3, 0}, {4, 4, 0}});
  const Site point(blocked, {0.1, 0.1, 0.1}, 0);
  EXPECT_FALSE(point.space.is_legal({0.35, 0.45, 0.05}, {0.45, 0.35, 0.05}));
  EXPECT_FALSE(point.space.is_legal({0.3, 0.35, 0.05}));
  EXPECT_TRUE(point.space.is_legal({0.29999, 0.35, 0.05}));
  const Site ball(blocked, {0.1, 0.1, 0.1}, 0.3);
  EXPECT_TRUE(ball.space.is_legal({0, 0.8, 0.05}, {0.89, 0.8, 0.05}));
  EXPECT_FALSE(ball.space.is_legal({0, 0.799999, 0.05}, {0.89, 0.8, 0.05}));
}

TEST(FreeSpace, JoinsManyCellsAtOnceAsItDoesEach) {
  std::vector<Site> sites = varied_sites();
  // Floats lose the most on a long map, and a radius of 2.5 cells makes many ties.
  for (const double radius_m : {0.25, 0.31})
    sites.emplace_back(scenes::noise({65'000, 40, 1}, 2e-6, 1), Point{0.1, 0.1, 0.1}, radius_m);
  for (const Site& site : sites) {
    std::vector<Cell> cells = scenes::random_cells(site.map.extent(), 150, 2);
    std::erase_if(cells, [&](Cell cell) { return !site.space.is_legal(site.space.centre(cell)); });
    std::array<int, 2> verdicts{};
    for (std::size_t first = 0; const Cell from : cells) {
      const auto others = std::span(cells).subspan(first, std::min(32UL, cells.size() - first));
      const std::uint64_t joined = site.space.joins(from, others);
      ASSERT_EQ(joined >> others.size(), 0U);
      for (std::size_t i = 0; i < others.size(); ++i) {
        ASSERT_EQ((joined >> i & 1) != 0, site.space.joins(from, others[i])) << from << others[i];
        ++verdicts[joined >> i & 1];
      }
      first = (first + 7) % cells.size();
    }
    EXPECT_GT(std::ranges::min(verdicts), 10);
  }
}

TEST(BoxTree, AfterChangesCanHaveTheBoxesOfANewTree) {
  const auto boxes_of = [](const BoxTree& tree) {
    std::vector<Vec> corners;
    tree.for_each([&](const Bounds& box) { corners.insert(corners.end(), {box.low, box.high}); });
    return corners;
  };
  for (const Extent extent : {Extent{150, 90, 1}, Extent{70, 30, 8}}) {
    BitGrid grid = scenes::boxes(extent, 40, 9, 1);
    BoxTree tree(grid);
    for (int step = 0; const Cell cell : scenes::random_cells(extent, 90, 2)) {
      const CellBox box = grown({cell, cell}, {step % 7, step % 5, step % 2}, extent);
      paste(scenes::noise(extent_of(box), step % 3 / 2.0, step), box.low, box, grid);
      const auto cuts = ++step % 20 == 0 ? BoxTree::Cuts::kKept : BoxTree::Cuts::kAsNew;
      tree = BoxTree(grid, tree, {&box, 1}, cuts, {});
      if (cuts == BoxTree::Cuts::kKept) continue;
      ASSERT_EQ(boxes_of(tree), boxes_of(BoxTree(grid))) << step;
    }
  }
}

TEST(FreeSpace, APathIsCheckedInTheWorldAndItsFirstFaultNamed) {
  const Geometry turned({0.1, 0.1, 0.1}, {500'000, 5'400'000, 0}, 0.7);
  const FreeSpace space(scenes::map_of(wall({40, 20, 1}, 20, {{7, 13}}), turned), {false, 0.3});
  const auto check = [&](std::vector<Point> in_cells) {
    for (Point& point : in_cells) point = turned.to_world({point.x, point.y, 0.5});
    return space.check(in_cells);
  };
  for (int x = 1; x < 20; ++x) {
    const PathCheck just_fits = check({{1.0 * x, 10}, {39, 10}});
    EXPECT_EQ(just_fits.fault, PathCheck::Fault::kNone);
    EXPECT_NEAR(just_fits.clearance_m, 0.3, 1e-8);
  }
  const PathCheck close = check({{1, 1}, {1, 11}, {39, 11}});
  EXPECT_EQ(close.fault, PathCheck::Fault::kTooClose);
  EXPECT_EQ(close.point, 1);
  EXPECT_NEAR(close.clearance_m, 0.2, 1e-8);
  const PathCheck outside = check({{1, 1}, {2, 2}, {2, 21}});
  EXPECT_EQ(outside.fault, PathCheck::Fault::kOutside);
  EXPECT_EQ(outside.point, 2);
  EXPECT_EQ(check({{20.5, 2}}).fault, PathCheck::Fault::kTooClose);
}

TEST(Lattice, BlocksExactlyThePlacesThatAreNotLegal) {
  ThreadPool threads(3);
  for (const Site& site : varied_sites()) {
    const Lattice lattice(
        site.space,
        site.space.is_flat() ? Lattice::Spacing::kHalfCells : Lattice::Spacing::kCentres, threads);
    for (const Cell entry : scenes::random_cells(lattice.blocked()->extent(), 600, 1)) {
      const Polyline place(2, lattice.place(entry));
      ASSERT_NE(lattice.blocked()->test(entry), site.keeps_the_radius(place)) << entry;
    }
  }
}

TEST(Lattice, CopesWithAnyRadiusAndAnyWidth) {
  ThreadPool threads(1);
  const BitGrid one = scenes::with_blocked({70, 5, 3}, {{3, 3, 1}});
  const auto blocked = [&](double radius) {
    return Lattice(Site(one, {1, 1, 1}, radius).space, Lattice::Spacing::kCentres, threads)
        .blocked()
        ->count();
  };
  EXPECT_EQ(blocked(1e-300), 1);
  EXPECT_EQ(blocked(1e300), one.extent().cells());
  const auto finest = [](int width) {
    return Lattice::finest_for(Site(BitGrid({width, 1, 1}), {1, 1, 1}, 1).space);
  };
  EXPECT_EQ(finest(32'767), Lattice::Spacing::kHalfCells);
  EXPECT_EQ(finest(32'768), Lattice::Spacing::kCentres);
}

TEST(Sides, AreAsARingOfBlockedCellsAroundAnOpenMap) {
  ThreadPool threads(2);
  for (Site& site : varied_sites()) {
    if (site.robot.robot_radius_m == 0) continue;
    const auto [nx, ny, nz] = site.map.extent();
    BitGrid ringed({nx + 2, ny + 2, nz});
    for (const Cell cell : scenes::all_cells(ringed.extent())) {
      const Cell inner = cell - Cell{1, 1, 0};
      if (!site.map.extent().contains(inner) || site.map.occupied.test(inner)) ringed.set(cell);
    }
    const Site open(ringed, site.map.geometry.resolution(), site.robot.robot_radius_m,
                    site.robot.vertical_radius_m);
    const Vec shift = site.space.cell_m() * Vec{1, 1, 0};
    RobotModel robot = site.robot;
    robot.open_border = false;
    const FreeSpace walled(site.map, robot);

    for (int i = 0; i < 100; ++i) {
      const Vec a = site.any_place();
      const Polyline line{a, between(a, site.any_place(), i % 4 / 8.0)};
      const Polyline shifted{line[0] + shift, line[1] + shift};
      ASSERT_EQ(walled.is_legal(line), open.keeps_the_radius(shifted));
      ASSERT_NEAR(walled.clearance_m(line), open.space.clearance_m(shifted), 1e-9);
    }
    const Lattice lattice(walled, Lattice::finest_for(walled), threads);
    for (const Cell entry : scenes::all_cells(lattice.blocked()->extent())) {
      ASSERT_NE(lattice.blocked()->test(entry), walled.is_legal(lattice.place(entry))) << entry;
    }
    EXPECT_TRUE(blocked_cells(site.map, robot, threads) ==
                crop(blocked_cells(open.map, open.robot, threads), {{1, 1, 0}, {nx, ny, nz - 1}}));
  }
}

}  // namespace
}  // namespace prm
