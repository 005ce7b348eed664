#include "kernels/collision/free_space.hpp"

#include <algorithm>
#include <limits>

#include "kernels/base/bits.hpp"
#include "kernels/collision/fan.hpp"
#include "kernels/collision/plain_walk.hpp"
#include "kernels/collision/sides.hpp"

namespace prm {
namespace {

/// How far `interior()` lies inside the map's border, in cells.
constexpr double kInsideBorder = 1e-4;
/// Around a segment that climbs no more layers than this, a Strip is tight enough by itself.
constexpr double kFewLayers = 16;

/// A thread's tests come in series of like segments, so what stopped one mostly stops the next.
thread_local std::size_t last_obstacle = 0;

Bounds interior_of(const Map& map, Altitude altitude) {
  const auto [nx, ny, nz] = map.extent();
  const Vec cell_m = as_vec(map.geometry.resolution());
  const Vec low = kInsideBorder * cell_m;
  const Vec high = cell_m * Vec{1.0 * nx, 1.0 * ny, 1.0 * nz} - low;
  const auto height = [&](double z) {
    return std::clamp(z - map.geometry.origin().z, low.z, high.z);
  };
  return {{low.x, low.y, height(altitude.min_m)}, {high.x, high.y, height(altitude.max_m)}};
}

std::shared_ptr<const GroundBand> band_of(const Map& map, const RobotModel& robot) {
  if (!robot.above_ground.is_bounded()) return nullptr;
  return std::make_shared<GroundBand>(map, robot.above_ground);
}

/// The strip of cells around a segment, seen from above and within its layers. Its test is far
/// cheaper than a Capsule's, and is true for every box that the capsule meets.
class Strip {
 public:
  /// All three arguments are in cells.
  Strip(Vec a, Vec b, Vec reach) : normal_x_(a.y - b.y), normal_y_(b.x - a.x) {
    constexpr double kRounding = 1e-6;
    reach = reach + Vec{kRounding, kRounding, kRounding};
    for (int axis = 0; axis < 3; ++axis) {
      const auto cell = [](double at) {
        return static_cast<int>(std::min(1e6, std::max(0.0, at)));
      };
      first_[axis] = cell(std::min(a[axis], b[axis]) - reach[axis]);
      last_[axis] = cell(std::max(a[axis], b[axis]) + reach[axis]);
    }
    middle_ = 2 * (normal_x_ * a.x + normal_y_ * a.y);
    width_ = 2 * norm(Vec{normal_x_, normal_y_, 0} * reach);
  }

  bool meets(const CellRange& box) const {
    const int x = box.first[0];
    const int y = box.first[1];
    const int end_x = box.last[0] + 1;
    const int end_y = box.last[1] + 1;
    if (((last_[0] - x) | (last_[1] - y) | (box.last[0] - first_[0]) | (box.last[1] - first_[1])) <
        0)
      return false;
    // Every length is doubled, as in Capsule, which spares the halving.
    return !(fabs(normal_x_ * (x + end_x) + normal_y_ * (y + end_y) - middle_) >
             fabs(normal_x_) * (end_x - x) + fabs(normal_y_) * (end_y - y) + width_);
  }
  bool meets_layers_of(const CellRange& box) const {
    return box.first[2] <= last_[2] && box.last[2] >= first_[2];
  }

 private:
  double normal_x_;
  double normal_y_;
  double middle_;
  double width_;
  int first_[3];
  int last_[3];
};

}  // namespace

FreeSpace::FreeSpace(const Map& map, const RobotModel& robot, const Monitor& monitor)
    : obstacles_(std::make_shared<BoxTree>(prm::obstacles(map, robot), monitor)),
      band_(band_of(map, robot)),
      sides_(side_walls(map.extent(), robot)),
      geometry_(map.geometry),
      altitude_(robot.altitude),
      cell_m_(as_vec(map.geometry.resolution())),
      interior_(interior_of(map, altitude_)),
      radius_m_(robot.robot_radius_m),
      vertical_radius_m_(is_flat() ? radius_m_ : robot.vertical_radius_m.value_or(radius_m_)),
      ball_(Ball::of(radius_m_, vertical_radius_m_, cell_m_)) {}

FreeSpace FreeSpace::changed_to(const Map& map, const RobotModel& robot,
                                std::span<const CellBox> changed, const Monitor& monitor,
                                BoxTree::Cuts cuts) const {
  FreeSpace space = *this;
  space.obstacles_ =
      std::make_shared<BoxTree>(prm::obstacles(map, robot), *obstacles_, changed, cuts, monitor);
  space.band_ = band_of(map, robot);
  return space;
}

FreeSpace FreeSpace::widened(double extra_m) const {
  FreeSpace wide = *this;
  wide.radius_m_ += extra_m;
  wide.vertical_radius_m_ += extra_m;
  wide.ball_ = Ball::of(wide.radius_m_, wide.vertical_radius_m_, cell_m_);
  return wide;
}

double FreeSpace::finest_m() const {
  return std::min({cell_m_.x, cell_m_.y, is_flat() ? cell_m_.x : cell_m_.z});
}

Bounds FreeSpace::interior_near(Vec place, double reach_m) const {
  Bounds near = interior_;
  if (!band_) return near;
  const auto [low, high] = band_->heights_near(place, reach_m);
  // Beside a cliff no height suits all columns.
  if (low > high) return near;
  near.low.z = std::clamp(low, interior_.low.z, interior_.high.z);
  near.high.z = std::clamp(high, interior_.low.z, interior_.high.z);
  return near;
}

void FreeSpace::block_other_altitudes(BitGrid& grid) const {
  altitude_.block_other_layers(grid, geometry_);
  if (band_) grid |= band_->other_cells();
}

Vec FreeSpace::from_world(Point point) const {
  return as_vec(geometry_.to_cells(point)) * cell_m_;
}

Point FreeSpace::to_world(Vec place) const {
  const Vec cells = place / cell_m_;
  return geometry_.to_world({cells.x, cells.y, cells.z});
}

Polyline FreeSpace::from_world(std::span<const Point> points) const {
  Polyline line;
  line.reserve(points.size());
  for (const Point point : points) line.push_back(from_world(point));
  return line;
}

std::vector<Point> FreeSpace::to_world(const Polyline& line, Point start, Point goal) const {
  std::vector<Point> points;
  points.reserve(line.size());
  for (const Vec place : line) points.push_back(to_world(place));
  points.front() = start;
  points.back() = goal;
  return points;
}

bool FreeSpace::is_legal(Vec a, Vec b, double spare_m) const {
  return (!band_ || band_->holds(a, b, spare_m)) && keeps_radius(a, b, spare_m);
}

bool FreeSpace::joins(Cell a, Cell b) const {
  const auto is_outside = [&](Cell cell) { return band_->other_cells().test(cell); };
  return !(band_ && plain_walk_collides(a, b, is_outside)) && keeps_radius(centre(a), centre(b), 0);
}

std::uint32_t FreeSpace::joins(Cell a, std::span<const Cell> others) const {
  std::uint32_t joined = 0;
  if (!is_flat() || band_) {
    for (std::size_t i = 0; i < others.size(); ++i)
      joined |= std::uint32_t{joins(a, others[i])} << i;
    return joined;
  }
  joined = (std::uint64_t{1} << others.size()) - 1;
  const Fan fan(a, others, ball_, extent());
  std::uint32_t near = 0;
  const auto is_near = [&](const CellRange& box) {
    return (near = joined & fan.may_meet(box)) != 0;
  };
  const auto stops_all = [&](const CellRange& box) {
    joined &= ~fan.surely_meet(box);
    for_each_bit(near & joined, [&](int i) {
      const Capsule swept(ball_.stretch * centre(a), ball_.stretch * centre(others[i]),
                          ball_.radius);
      if (swept.meets(box.bounds(ball_.cell))) joined ^= 1U << i;
    });
    return joined == 0;
  };
  obstacles_->any(is_near, stops_all, last_obstacle);
  return joined;
}

bool FreeSpace::keeps_radius(Vec a, Vec b, double spare_m) const {
  const double radius = ball_.radius + spare_m;
  // A point has no body to keep on the map, so it may lie on a side.
  if (radius_m_ > 0 && ball_.stretch.x * std::min(from_sides_m(a), from_sides_m(b)) < radius)
    return false;
  const Capsule swept(ball_.stretch * a, ball_.stretch * b, radius);
  const Vec cell = ball_.cell;
  const Strip strip(a / cell_m_, b / cell_m_, Vec{radius, radius, radius} / cell);
  const bool climbs = fabs(b.z - a.z) > kFewLayers * cell_m_.z;
  const auto is_near = [&, flat = is_flat()](const CellRange& box) {
    if (flat) return strip.meets(box);
    return strip.meets_layers_of(box) && strip.meets(box) &&
           (!climbs || swept.may_meet(box.bounds(cell)));
  };
  const auto is_met = [&](const CellRange& box) { return swept.meets(box.bounds(cell)); };
  return !obstacles_->any(is_near, is_met, last_obstacle);
}

bool FreeSpace::is_legal(std::span<const Vec> line) const {
  if (line.size() == 1) return is_legal(line[0]);
  return std::ranges::adjacent_find(line, [&](Vec a, Vec b) { return !is_legal(a, b); }) ==
         line.end();
}

double FreeSpace::clearance_m(std::span<const Vec> line) const {
  return least_distance(line, {1, 1, 1}, std::numeric_limits<double>::infinity());
}

double FreeSpace::share_of_radius(std::span<const Vec> line) const {
  return least_distance(line, ball_.stretch, ball_.radius) / ball_.radius;
}

PathCheck FreeSpace::check(std::span<const Point> path, const Monitor& monitor) const {
  const Polyline line = from_world(path);
  PathCheck result{.clearance_m = clearance_m(line)};
  for (; result.point < path.size(); ++result.point) {
    monitor.check();
    const std::size_t next = std::min(result.point + 1, path.size() - 1);
    for (const std::size_t end : {result.point, next}) {
      if (!geometry_.locate(path[end], extent()))
        return {PathCheck::Fault::kOutside, end, result.clearance_m};
      if (!altitude_.allows(path[end].z))
        return {PathCheck::Fault::kAltitude, end, result.clearance_m};
    }
    const double rounding_m = 4 * std::numeric_limits<double>::epsilon() * norm(as_vec(path[next]));
    if (!keeps_radius(line[result.point], line[next], -std::min(rounding_m, ball_.radius / 2)))
      return {PathCheck::Fault::kTooClose, result.point, result.clearance_m};
    if (band_ && !band_->holds(line[result.point], line[next], -rounding_m))
      return {PathCheck::Fault::kAboveGround, result.point, result.clearance_m};
  }
  return result;
}

double FreeSpace::from_sides_m(Vec place) const {
  if (sides_.empty()) return std::numeric_limits<double>::infinity();
  return std::min(
      {place.x, place.y, extent().nx * cell_m_.x - place.x, extent().ny * cell_m_.y - place.y});
}

double FreeSpace::least_distance(std::span<const Vec> line, Vec stretch, double limit) const {
  const Vec cell = stretch * cell_m_;
  for (const Vec place : line) limit = std::clamp(stretch.x * from_sides_m(place), 0.0, limit);
  double least = limit * limit;
  // Measuring a few points first lowers the limit, so that the segments need to look at few boxes.
  for (std::size_t i = 0; i < line.size(); i += 16) {
    const auto squared = [&, at = stretch * line[i]](const CellRange& box) {
      return box.bounds(cell).distance_squared(at);
    };
    obstacles_->search(least, squared, [&](const CellRange& box) { least = squared(box); });
  }
  for (std::size_t i = 1; i < line.size(); ++i) {
    const auto capsule = [&] {
      return Capsule(stretch * line[i - 1], stretch * line[i], sqrt(least));
    };
    Capsule swept = capsule();
    obstacles_->any([&](const CellRange& box) { return swept.may_meet(box.bounds(cell)); },
                    [&](const CellRange& box) {
                      least = std::min(least, swept.distance_squared(box.bounds(cell)));
                      swept = capsule();
                      return false;
                    });
  }
  return sqrt(least);
}

}  // namespace prm
