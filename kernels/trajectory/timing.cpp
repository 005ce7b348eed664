#include "kernels/trajectory/timing.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/base/angles.hpp"
#include "kernels/collision/vec.hpp"

namespace prm {
namespace {

/// A step is timed in several pieces, since the robot may both speed up and slow down along it.
constexpr double kFewestPieces = 2;
constexpr double kMostPieces = 32;

/// A stretch with a constant acceleration along it.
struct Piece {
  double length;
  double curvature;
  double top_speed;
  std::size_t step;
};

std::vector<Vec> steps_of(std::span<const Point> curve) {
  std::vector<Vec> steps;
  for (std::size_t i = 1; i < curve.size(); ++i) {
    const Point a = curve[i - 1];
    const Point b = curve[i];
    steps.push_back({b.x - a.x, b.y - a.y, b.z - a.z});
  }
  return steps;
}

/// A step has the higher curvature of its two ends.
std::vector<Piece> pieces_of(const std::vector<Vec>& steps, double speed, double acceleration,
                             std::span<const float> limits) {
  std::vector<Piece> pieces;
  double before = 0;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const double length = norm(steps[i]);
    const double both = i + 1 < steps.size() ? length + norm(steps[i + 1]) : 0;
    const double after = both > 0 ? 2 * norm(unit(steps[i + 1]) - unit(steps[i])) / both : 0;
    const bool is_limited = !limits.empty() && limits[i] > 0 && limits[i] < 100;
    const double top_speed = is_limited ? speed * limits[i] / 100 : speed;
    const double run_up_m = top_speed * top_speed / (2 * acceleration);
    const auto count =
        static_cast<int>(std::clamp(std::ceil(4 * length / run_up_m), kFewestPieces, kMostPieces));
    pieces.insert(pieces.end(), count, {length / count, std::max(before, after), top_speed, i});
    before = after;
  }
  return pieces;
}

/// The highest squared speed at one end of a piece, given that at the other: the root of
/// ((w - from) / 2 length)^2 + (curvature w)^2 = acceleration^2.
double squared_speed_after(const Piece& piece, double from, double acceleration) {
  const double bend = 2 * piece.length * piece.curvature;
  const double push = 2 * piece.length * acceleration;
  const double scale = 1 + bend * bend;
  return (from + std::sqrt(std::max(scale * push * push - bend * bend * from * from, 0.0))) / scale;
}

/// The highest acceleration that the points and the steps' durations show.
double peak_acceleration(const std::vector<Vec>& steps, const std::vector<double>& durations) {
  double peak = 0;
  Vec velocity;
  double before = 0;
  for (std::size_t i = 0; i <= steps.size(); ++i) {
    const double duration = i < steps.size() ? durations[i] : 0;
    if (i < steps.size() && duration == 0) continue;
    const Vec next = duration > 0 ? (1 / duration) * steps[i] : Vec{};
    if (before + duration > 0)
      peak = std::max(peak, 2 * norm(next - velocity) / (before + duration));
    velocity = next;
    before = duration;
  }
  return peak;
}

}  // namespace

std::vector<double> times_along(std::span<const Point> curve, double speed_m_s,
                                double acceleration_m_s2, std::span<const float> speed_limits) {
  // Rounding must not carry a difference of two times past a limit.
  const double speed = speed_m_s * (1 - 1e-7);
  const double acceleration = acceleration_m_s2 * (1 - 1e-5);
  const std::vector<Vec> steps = steps_of(curve);
  const std::vector<Piece> pieces = pieces_of(steps, speed, acceleration, speed_limits);

  // Squared speeds between the pieces: the most that each allows, then a pass in each direction.
  std::vector<double> squared(pieces.size() + 1);
  for (std::size_t i = 1; i < pieces.size(); ++i) {
    const double curvature = std::max(pieces[i - 1].curvature, pieces[i].curvature);
    const double top = std::min(pieces[i - 1].top_speed, pieces[i].top_speed);
    const double most = curvature * top * top > acceleration ? acceleration / curvature : top * top;
    squared[i] = std::min(most, squared_speed_after(pieces[i - 1], squared[i - 1], acceleration));
  }
  std::vector<double> durations(steps.size());
  for (std::size_t i = pieces.size(); i-- > 0;) {
    squared[i] = std::min(squared[i], squared_speed_after(pieces[i], squared[i + 1], acceleration));
    if (pieces[i].length == 0) continue;
    durations[pieces[i].step] +=
        2 * pieces[i].length / (std::sqrt(squared[i]) + std::sqrt(squared[i + 1]));
  }

  const double slower =
      std::sqrt(std::max(peak_acceleration(steps, durations) / acceleration, 1.0));
  std::vector<double> times(curve.size());
  for (std::size_t i = 0; i < steps.size(); ++i) times[i + 1] = times[i] + slower * durations[i];
  return times;
}

std::vector<double> headings_along(std::span<const Point> curve) {
  const std::vector<Vec> steps = steps_of(curve);
  std::vector<double> headings;
  for (std::size_t i = 0; i < curve.size(); ++i) {
    const Vec way =
        (i > 0 ? unit(steps[i - 1]) : Vec{}) + (i < steps.size() ? unit(steps[i]) : Vec{});
    if (std::abs(way.x) + std::abs(way.y) > 1e-6) {
      // The first heading also serves a climb before it.
      headings.resize(i, headings.empty() ? angle_of(way.x, way.y) : headings.back());
      headings.push_back(angle_of(way.x, way.y));
    }
  }
  headings.resize(curve.size(), headings.empty() ? 0 : headings.back());
  return headings;
}

}  // namespace prm
