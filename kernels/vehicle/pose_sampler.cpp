#include "kernels/vehicle/pose_sampler.hpp"

#include <algorithm>

#include "kernels/model/morton.hpp"
#include "kernels/sampling/random.hpp"
#include "kernels/vehicle/pose_index.hpp"

namespace prm {
namespace {

/// The sampler gives up after kDrawsPerPose draws for each pose asked for, plus kSpareDraws.
constexpr std::int64_t kDrawsPerPose = 64;
constexpr std::int64_t kSpareDraws = 1 << 18;
/// The spacing of poses along a passage, as a share of the body's reach or of the distance to the
/// nearest obstacle, whichever is larger.
constexpr double kPassageSpacing = 0.8;
/// The least spacing, in cells. Even a small body gains nothing from closer poses.
constexpr double kLeastSpacing = 3;
constexpr int kPassageYaws = 12;

float room_at(const VehicleSpace& space, const Pose& pose) {
  return space.field().view().at(static_cast<float>(pose.x), static_cast<float>(pose.y));
}

/// The yaw along which the distance from the obstacles stays the same.
double along_obstacle(const VehicleSpace& space, const Pose& pose) {
  const Pose level{pose.x, pose.y};
  const auto rise = [&](double x, double y) {
    return room_at(space, level.moved(x, y)) - room_at(space, level.moved(-x, -y));
  };
  return angle_of(-rise(0, 3), rise(3, 0));
}

/// The cells that lie midway between two obstacles and have room for the core, the tightest first.
std::vector<Pose> ridge_cells(const VehicleSpace& space, const CpuExecutor& executor) {
  const DistanceView& map = space.field().view();
  std::vector<std::vector<std::pair<float, Pose>>> rows(map.ny);
  const auto scan = [&](std::int64_t y) {
    for (int x = 0; x < map.nx; ++x) {
      const Pose centre{(x + 0.5) * map.side_x, (static_cast<double>(y) + 0.5) * map.side_y};
      const float room = room_at(space, centre);
      if (room == 0 || room + map.slack < space.body().core_radius()) continue;
      const auto is_crest = [&](Cell step) {
        const auto beside = [&](int steps) {
          return room_at(space, centre.moved(steps * step.x, steps * step.y));
        };
        return room >= beside(1) && room >= beside(-1) &&
               2 * room - beside(2) - beside(-2) >= std::min(1.5F, room);
      };
      if (is_crest({1, 0}) || is_crest({0, 1}) || is_crest({1, 1}) || is_crest({1, -1}))
        rows[y].emplace_back(room, centre);
    }
  };
  executor.for_each(map.ny, scan, map.nx);
  std::vector<std::pair<float, Pose>> all;
  for (const auto& row : rows) all.insert(all.end(), row.begin(), row.end());
  std::ranges::stable_sort(all, {}, &std::pair<float, Pose>::first);
  std::vector<Pose> cells(all.size());
  std::ranges::transform(all, cells.begin(), &std::pair<float, Pose>::second);
  return cells;
}

/// Fits the body into passages. Its poses here are those of the core, not of the pivot.
class PassageFitter {
 public:
  explicit PassageFitter(const VehicleSpace& space) : space_(space), reach_(space.body().reach()) {
    for (const BodyLine& line : space.body().outline()) {
      const auto parts = static_cast<int>(std::ceil(4 * line.length / reach_));
      for (int k = 0; k < parts; ++k) {
        const double share = static_cast<double>(k) / parts;
        rim_.push_back({line.x + share * line.dx, line.y + share * line.dy});
      }
    }
  }

  Pose pivot_of(const Pose& core) const {
    return core.moved(-space_.body().core().x, -space_.body().core().y);
  }

  /// The free poses at that cell that lie along the passage, one for each way through it.
  std::vector<Pose> fit(const Pose& cell) const {
    std::vector<Pose> turned(kPassageYaws);
    for (int k = 0; k < kPassageYaws; ++k)
      turned[k] = Pose::at(cell.x, cell.y, k * kPi / kPassageYaws);
    const Pose best =
        settled(std::ranges::min(turned, {}, [&](const Pose& core) { return squeeze(core); }));
    std::vector<Pose> poses;
    for (const Pose& core : {best, settled(Pose::at(best.x, best.y, best.yaw + kPi))}) {
      if (space_.is_free(pivot_of(core))) poses.push_back(pivot_of(core));
    }
    return poses;
  }

 private:
  /// A measure of how tightly the body fits, which grows as any part of its rim nears an obstacle.
  double squeeze(const Pose& core) const {
    const Pose pivot = pivot_of(core);
    double sum = 0;
    for (const Point point : rim_)
      sum += 1 / (0.5 + room_at(space_, pivot.moved(point.x, point.y)));
    return sum;
  }

  /// Moves a pose to a local minimum of squeeze(). The pose only turns and moves sideways, as it
  /// would otherwise slide out of the passage.
  Pose settled(Pose core) const {
    double least = squeeze(core);
    double step = reach_ * kPi / (2 * kPassageYaws);
    for (int tries = 0; tries < 16 && step > 0.2; ++tries) {
      const Pose before = core;
      const double was = least;
      for (const Pose& other :
           {before.moved(0, step), before.moved(0, -step), before.after({0, step / reach_}),
            before.after({0, -step / reach_})}) {
        if (const double its = squeeze(other); its < least) least = its, core = other;
      }
      if (least == was) step /= 2;
    }
    return core;
  }

  const VehicleSpace& space_;
  double reach_;
  std::vector<Point> rim_;
};

}  // namespace

std::vector<Point> sample_poses(const VehicleSpace& space, const Sampling& sampling,
                                const CpuExecutor& executor) {
  const Extent extent = space.field().blocked().extent();
  const Geometry& geometry = space.geometry();
  const Random random(sampling.seed);
  const auto draw = [&](std::int64_t number) -> std::optional<Point> {
    const Random own = random.stream(number);
    Point place = geometry.centre(extent.cell(static_cast<std::int64_t>(own(0) % extent.cells())));
    place.z = static_cast<double>(own(1) >> 11) * 0x1p-53 * kFullTurn - kPi;
    if (sampling.sampler == "mix" && number % 2 == 1)
      place.z = wrapped(geometry.yaw() + along_obstacle(space, space.pose_of(place)) +
                        (place.z < 0 ? kPi : 0));
    return space.is_free(space.pose_of(place)) ? std::optional(place) : std::nullopt;
  };
  std::vector<Point> places;
  std::vector<std::optional<Point>> drawn(std::max<std::int64_t>(sampling.nodes, 1024));
  for (std::int64_t first = 0;
       std::ssize(places) < sampling.nodes && first < kDrawsPerPose * sampling.nodes + kSpareDraws;
       first += std::ssize(drawn)) {
    executor.for_each(std::ssize(drawn), [&](std::int64_t i) { drawn[i] = draw(first + i); }, 64);
    for (const std::optional<Point>& place : drawn) {
      if (place && std::ssize(places) < sampling.nodes) places.push_back(*place);
    }
  }
  std::ranges::stable_sort(
      places, {}, [&](Point place) { return morton_key(space.cell_of(space.pose_of(place))); });
  return places;
}

std::vector<Pose> passage_poses(const VehicleSpace& space, const CpuExecutor& executor) {
  const double reach = space.body().reach();
  const PassageFitter fitter(space);
  const auto any = [](std::int32_t /*number*/) { return true; };
  PoseIndex fitted(space.field().view(), reach);
  PoseIndex failed(space.field().view(), reach);
  std::vector<Pose> poses;
  for (const Pose& cell : ridge_cells(space, executor)) {
    executor.check();
    const double spacing =
        std::max(kPassageSpacing * std::max<double>(reach, room_at(space, cell)), kLeastSpacing);
    if (!fitted.nearest(cell, 1, spacing, any).empty() ||
        !failed.nearest(cell, 1, spacing / 4, any).empty())
      continue;
    const std::vector<Pose> found = fitter.fit(cell);
    (found.empty() ? failed : fitted).add(cell);
    poses.insert(poses.end(), found.begin(), found.end());
  }

  PoseIndex all(space.field().view(), reach);
  for (const Pose& pose : poses) all.add(pose);
  for (const Pose& pose : poses) {
    if (room_at(space, pose) > reach) continue;
    for (const double ahead : {1.3 * reach, -1.3 * reach}) {
      const Pose run_up = pose.moved(ahead, 0);
      const auto is_alike = [&](std::int32_t other) {
        return std::abs(wrapped(all[other].yaw - pose.yaw)) < 0.1;
      };
      if (all.nearest(run_up, 1, reach / 2, is_alike).empty() &&
          space.is_free(pose, {{Bend{ahead, 0}}}))
        all.add(run_up);
    }
  }
  for (auto number = static_cast<std::int32_t>(poses.size()); number < all.size(); ++number)
    poses.push_back(all[number]);
  return poses;
}

}  // namespace prm
