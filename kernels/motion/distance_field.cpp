#include "kernels/motion/distance_field.hpp"

#include <algorithm>

#include "kernels/base/distance_transform.hpp"

namespace prm {

// The gap from a cell to the nearest blocked one is the distance between its centre and that of the
// nearest cell that touches a blocked one. So this is a distance transform of those cells.
DistanceField::DistanceField(BitGrid blocked, double side_x, double side_y,
                             const CpuExecutor& executor)
    : blocked_(std::move(blocked)), cells_(blocked_.extent().cells() + 1) {
  const int nx = blocked_.extent().nx;
  const int ny = blocked_.extent().ny;
  const std::int64_t count = blocked_.extent().cells();
  cells_.data()[count] = 0;
  const auto single = [](double value) { return static_cast<float>(value); };
  view_ = {cells_.data(),
           nx,
           ny,
           single(side_x),
           single(side_y),
           single(1 / side_x),
           single(1 / side_y),
           single(std::sqrt(side_x * side_x + side_y * side_y) + 0.1)};
  executor.for_each(ny, [this](std::int64_t y) { mark_near_cells(static_cast<int>(y)); }, nx);

  // The first and the last row touch the map's sides, so every column has such cells.
  std::vector<std::uint16_t> rows_away(count);
  for (std::int64_t i = nx; i < count; ++i)
    rows_away[i] = cells_.data()[i] != 0 ? 0 : rows_away[i - nx] + 1;
  for (std::int64_t i = count - nx; i-- > 0;)
    rows_away[i] = std::min<std::uint16_t>(rows_away[i], rows_away[i + nx] + 1);
  executor.for_each(
      ny, [&](std::int64_t y) { measure_row(static_cast<int>(y), &rows_away[y * nx]); }, nx);
}

void DistanceField::mark_near_cells(int y) {
  const auto column = [&](int x) {
    return int{is_solid(x, y - 1)} | int{is_solid(x, y)} << 3 | int{is_solid(x, y + 1)} << 6;
  };
  int around = column(-1) << 1 | column(0) << 2;
  for (int x = 0; x < view_.nx; ++x) {
    around = (around >> 1 & 0b011'011'011) | column(x + 1) << 2;
    cells_.data()[y * view_.nx + x] = around != 0 ? DistanceView::kNear | around : 0;
  }
}

void DistanceField::measure_row(int y, const std::uint16_t* rows_away) {
  const double aspect = static_cast<double>(view_.side_y) / view_.side_x;
  const auto put = [&](int x, double cells) {
    if (std::uint16_t& cell = cells_.data()[y * view_.nx + x]; cell == 0) {
      cell = static_cast<std::uint16_t>(
          std::clamp<double>(view_.side_x * cells * DistanceView::kSteps, DistanceView::kSteps,
                             DistanceView::kNear - 1));
    }
  };
  transform_row(view_.nx, [&](int x) { return rows_away[x] * aspect; }, put);
}

double DistanceField::exactly_at(double x, double y) const {
  const double least = view_.at(static_cast<float>(x), static_cast<float>(y));
  if (least < 1) return least;
  const double most = least + view_.slack;
  const auto gap = [](double at, int cell, double side) {
    return std::max({cell * side - at, at - (cell + 1) * side, 0.0});
  };
  const auto cell_at = [](double at, double side) {
    return static_cast<int>(std::floor(at / side));
  };
  double squared = most * most;
  for (int j = cell_at(y - most, view_.side_y); j <= cell_at(y + most, view_.side_y); ++j) {
    const double dy = gap(y, j, view_.side_y);
    for (int i = cell_at(x - most, view_.side_x); i <= cell_at(x + most, view_.side_x); ++i) {
      const double dx = gap(x, i, view_.side_x);
      if (dx * dx + dy * dy < squared && is_solid(i, j)) squared = dx * dx + dy * dy;
    }
  }
  return std::sqrt(squared);
}

}  // namespace prm
