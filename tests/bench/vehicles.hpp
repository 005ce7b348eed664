#pragma once

#include <span>
#include <vector>

#include "kernels/backend/backend.hpp"
#include "kernels/vehicle/vehicle_space.hpp"

namespace prm::bench {

/// The textbook's entry of N: it tests the outline's cells at poses a cell apart along the path,
/// and so may miss what lies between those.
struct TextbookPair {
  BitGridView blocked;
  BodyView body;
  double turning_radius;
  const Pose* poses;
  std::int64_t count;
  float* distances;
  std::uint8_t* collisions;

  PRM_HD bool hits(const Pose& pose) const {
    for (int k = 0; k < body.line_count; ++k) {
      const BodyLine line = body.outline[k];
      const Pose from = pose.moved(line.x, line.y);
      const Pose to = pose.moved(line.x + line.dx, line.y + line.dy);
      const int steps = static_cast<int>(from.distance_to(to)) + 1;
      const auto dx = static_cast<float>((to.x - from.x) / steps);
      const auto dy = static_cast<float>((to.y - from.y) / steps);
      auto x = static_cast<float>(from.x);
      auto y = static_cast<float>(from.y);
      for (int step = 0; step < steps; ++step, x += dx, y += dy) {
        const Cell cell{static_cast<int>(floorf(x)), static_cast<int>(floorf(y))};
        if (!blocked.extent.contains(cell) || blocked.test(cell)) return true;
      }
    }
    return false;
  }

  PRM_HD void operator()(std::int64_t entry) const {
    Pose from = poses[entry / count];
    const Motion motion = steering::forwards(from, poses[entry % count], turning_radius);
    bool is_hit = false;
    for (const Bend bend : motion.bends) {
      const int steps = static_cast<int>(fabs(bend.length) + body.reach * fabs(bend.turn)) + 1;
      for (int step = 1; step <= steps && !is_hit; ++step)
        is_hit = hits(from.after(bend.share(1.0 * step / steps)));
      from = from.after(bend);
    }
    distances[entry] = static_cast<float>(motion.length());
    collisions[entry] = is_hit ? 1 : 0;
  }
};

struct EdgeTiming {
  double seconds = 0;
  std::int64_t free_entries = 0;
};

template <class Executor>
EdgeTiming time_textbook(const Executor& executor, const VehicleSpace& space,
                         std::span<const Pose> poses) {
  const std::int64_t count = std::ssize(poses);
  const auto words = executor.upload(space.field().blocked().words());
  const auto outline = executor.upload(space.body().outline());
  const auto nodes = executor.upload(poses);
  const auto distances = executor.template allocate<float>(count * count);
  const auto collisions = executor.template allocate<std::uint8_t>(count * count);
  BodyView body = space.body().view();
  body.outline = outline.data();
  executor.wait();
  const Stopwatch watch;
  executor.for_each(count * count, TextbookPair{{words.data(), space.field().blocked().extent()},
                                                body,
                                                space.turning_radius(),
                                                nodes.data(),
                                                count,
                                                distances.data(),
                                                collisions.data()});
  executor.wait();
  const double seconds = watch.seconds();
  std::vector<std::uint8_t> entries(count * count);
  executor.download(collisions.data(), std::span(entries));
  return {seconds, std::ranges::count(entries, 0) - count};
}

EdgeTiming time_textbook_on_gpu(const VehicleSpace& space, std::span<const Pose> poses);

/// In metres, or infinite if OMPL finds no route in that time. It drives Reeds and Shepp's paths,
/// tests poses a cell apart with prm's own test, and shortens what it finds.
double plan_with_ompl(bool is_optimising, const VehicleSpace& space, const Query& query,
                      double seconds);

}  // namespace prm::bench
