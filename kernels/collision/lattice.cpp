#include "kernels/collision/lattice.hpp"

#include <algorithm>
#include <vector>

#include "kernels/collision/repair.hpp"
#include "kernels/model/limits.hpp"

namespace prm {
namespace {

constexpr EntrySpan kHalfCell{0.5, 0, 0};
/// How many entries away anchor() looks. A place in the tip of a wedge has no legal entry next to
/// it.
constexpr int kSightIn2d = 6;
constexpr int kSightIn3d = 2;

Extent half_cells(Extent cells) {
  return {2 * cells.nx + 1, 2 * cells.ny + 1, 1};
}

}  // namespace

Lattice::Spacing Lattice::finest_for(const FreeSpace& space) {
  const Extent halves = half_cells(space.extent());
  const bool fits = std::max(halves.nx, halves.ny) <= limits::kCellsPerAxis;
  return fits && space.is_flat() && space.radius_m() > 0 ? Spacing::kHalfCells : Spacing::kCentres;
}

Lattice::Lattice(const FreeSpace& space, Spacing spacing, ThreadPool& threads,
                 const Monitor& monitor)
    : space_(space), span_(spacing == Spacing::kCentres ? kCellCentre : kHalfCell) {
  const CellBox all = all_of(space.extent());
  fill(BitGrid(has_half_cells() ? half_cells(space.extent()) : space.extent()), {&all, 1}, threads,
       monitor);
}

Lattice::Lattice(const FreeSpace& space, const Lattice& earlier, std::span<const CellBox> changed,
                 ThreadPool& threads, const Monitor& monitor)
    : space_(space), span_(earlier.span_) {
  BitGrid grid = copy_of(*earlier.blocked_, CpuExecutor(threads, monitor));
  for (const CellBox& cells : changed) {
    const CellBox box = entries_of(cells);
    paste(BitGrid(extent_of(box)), box.low, box, grid);
  }
  fill(std::move(grid), changed, threads, monitor);
}

void Lattice::fill(BitGrid grid, std::span<const CellBox> cells, ThreadPool& threads,
                   const Monitor& monitor) {
  const Ball& ball = space_.ball();
  const auto reach = [&](int axis) {
    return static_cast<int>(
               std::min<double>(ball.radius / ball.cell[axis], limits::kCellsPerAxis)) +
           2;
  };
  Stamp(ball, span_)
      .set_near([&](auto visit) { std::ranges::for_each(space_.sides(), visit); }, grid, threads,
                monitor);
  for (const CellBox& box : cells) {
    const CellBox around = grown(box, {reach(0), reach(1), reach(2)}, space_.extent());
    const auto for_each_obstacle = [&](auto visit) {
      space_.obstacles().any(
          [&](const CellRange& range) { return overlap(around, range.cells()); },
          [&](const CellRange& range) { return visit(range.bounds({1, 1, 1})), false; });
    };
    Stamp(ball, span_).set_near(for_each_obstacle, grid, threads, monitor);
    if (!has_half_cells()) continue;
    // The outermost places lie a little inside the map's border.
    const auto [nx, ny, nz] = grid.extent();
    const auto [low, high] = entries_of(box);
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = 0; x <= high.x; x += y == 0 || y == ny - 1 ? 1 : nx - 1) {
        if (x >= low.x && !grid.test({x, y}) && !space_.is_legal(place({x, y}))) grid.set({x, y});
      }
    }
  }
  space_.block_other_altitudes(grid);
  blocked_ = std::make_shared<BitGrid>(std::move(grid));
}

CellBox Lattice::entries_of(const CellBox& cells) const {
  if (!has_half_cells()) return cells;
  return {cells.low + cells.low, cells.high + cells.high + Cell{2, 2, 0}};
}

Point Lattice::spacing_m() const {
  const Vec spacing = span_.pitch * space_.cell_m();
  return {spacing.x, spacing.y, spacing.z};
}

Vec Lattice::place(Cell entry) const {
  const auto in_cells = [&](int index) { return index * span_.pitch + span_.low; };
  return space_.interior().nearest_to(space_.cell_m() *
                                      Vec{in_cells(entry.x), in_cells(entry.y), entry.z + 0.5});
}

Cell Lattice::nearest(Vec place) const {
  const Vec cells = place / space_.cell_m();
  const auto index = [&](double at, int count) {
    const double from_first = at - span_.low + span_.pitch / 2;
    return std::clamp(static_cast<int>(from_first / span_.pitch), 0, count - 1);
  };
  const Extent extent = blocked_->extent();
  return {index(cells.x, extent.nx), index(cells.y, extent.ny), index(cells.z, extent.nz)};
}

std::optional<Cell> Lattice::anchor(Vec from) const {
  const Extent extent = blocked_->extent();
  const Cell home = nearest(from);
  const Vec spacing = span_.pitch * space_.ball().cell;
  const double room = norm(Vec{spacing.x, spacing.y, space_.is_flat() ? 0 : spacing.z}) / 2;
  const auto has_room = [&](Vec at) { return space_.is_legal(at, at, room); };
  // A point can always go straight to the centre of its cell.
  if (!blocked_->test(home) && (space_.is_point() || has_room(from))) return home;

  const int reach = space_.is_flat() ? kSightIn2d : kSightIn3d;
  const Extent around{2 * reach + 1, 2 * reach + 1, space_.is_flat() ? 1 : 2 * reach + 1};
  std::vector<std::pair<double, std::int64_t>> near;
  for (std::int64_t i = 0; i < around.cells(); ++i) {
    const Cell entry = home + around.cell(i) - Cell{reach, reach, around.nz / 2};
    if (!extent.contains(entry) || blocked_->test(entry)) continue;
    near.emplace_back(norm(place(entry) - from), extent.index(entry));
  }
  std::ranges::sort(near);
  std::optional<Cell> nearest_seen;
  for (const auto& [away_m, index] : near) {
    const Cell entry = extent.cell(index);
    const bool roomy = has_room(place(entry));
    if ((nearest_seen && !roomy) || !space_.is_legal(from, place(entry))) continue;
    if (roomy) return entry;
    nearest_seen = entry;
  }
  return nearest_seen;
}

}  // namespace prm
