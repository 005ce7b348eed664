#include "kernels/trajectory/clearance.hpp"

#include <algorithm>
#include <optional>

#include "kernels/trajectory/elastic_band.hpp"
#include "kernels/trajectory/polyline.hpp"

namespace prm {
namespace {

/// The extra length allowed for avoiding a passage that the robot just fits: kPriceInRadii times
/// the radius with its clearance, plus kPriceInLength times the route's length. A wider passage is
/// worth less.
constexpr double kPriceInRadii = 10;
constexpr double kPriceInLength = 0.25;
/// A passage that lacks a smaller share of the clearance is not worth a search.
constexpr double kLeastLack = 0.1;
/// One detour avoids all the passages that are left, or else at most this many.
constexpr std::size_t kMostPassages = 4;

/// A stretch of a line with too little room, between two points that have enough.
struct Narrows {
  std::size_t before;
  std::size_t after;
  double price_m;
};

class Detours {
 public:
  /// Looks for ways that keep `extra_m`, of the `clearance_m` that is asked for.
  Detours(const Polyline& line, const FreeSpace& space, double clearance_m, double extra_m,
          const WideRouter& wide_route)
      : line_(line),
        space_(space),
        wide_(space.widened(extra_m)),
        extra_m_(extra_m),
        wide_route_(wide_route) {
    const double full_price_m =
        kPriceInRadii * (space.radius_m() + clearance_m) + kPriceInLength * length_of(line);
    std::optional<std::size_t> roomy;
    for (std::size_t i = 0; i < line.size(); ++i) {
      if (!wide_.is_legal(line[i])) continue;
      if (!roomy) first_roomy_ = i;
      if (roomy && *roomy + 1 < i) {
        const double lack =
            (1 - wide_.share_of_radius(part(*roomy, i))) * wide_.ball().radius / clearance_m;
        if (lack > kLeastLack) passages_.push_back({*roomy, i, std::min(lack, 1.0) * full_price_m});
      }
      roomy = last_roomy_ = i;
    }
  }

  /// The line with every detour that is worth its price; none if there is no such detour.
  std::optional<Polyline> taken() const {
    Polyline result;
    std::size_t done = 0;
    for (std::size_t first = 0; first < passages_.size(); ++first) {
      for (std::size_t end = passages_.size(); end > first;
           end = std::min(end - 1, first + kMostPassages)) {
        // A detour may begin and end as far from its passages as there is room.
        const std::size_t from =
            std::max(done, first == 0 ? first_roomy_ : passages_[first - 1].after);
        const std::size_t to = end == passages_.size() ? last_roomy_ : passages_[end].before;
        const Polyline way = detour(from, to, std::span(passages_).subspan(first, end - first));
        if (way.empty()) continue;
        result.insert(result.end(), line_.begin() + done, line_.begin() + from);
        result.insert(result.end(), way.begin(), way.end() - 1);
        done = to;
        first = end - 1;
        break;
      }
    }
    if (result.empty()) return std::nullopt;
    result.insert(result.end(), line_.begin() + done, line_.end());
    return without_needless_turns(result, wide_);
  }

 private:
  std::span<const Vec> part(std::size_t from, std::size_t to) const {
    return std::span(line_).subspan(from, to - from + 1);
  }

  Polyline detour(std::size_t from, std::size_t to, std::span<const Narrows> avoided) const {
    Polyline way = wide_route_(line_[from], line_[to], extra_m_);
    if (way.empty()) return way;
    way.insert(way.begin(), line_[from]);
    way.push_back(line_[to]);
    double allowed_m = length_of(part(from, to));
    for (const Narrows& passage : avoided) allowed_m += passage.price_m;
    return length_of(way) <= allowed_m && space_.is_legal(way) ? way : Polyline{};
  }

  const Polyline& line_;
  const FreeSpace& space_;
  FreeSpace wide_;
  double extra_m_;
  const WideRouter& wide_route_;
  std::vector<Narrows> passages_;
  std::size_t first_roomy_ = 0;
  std::size_t last_roomy_ = 0;
};

}  // namespace

Polyline with_clearance(const Polyline& line, const FreeSpace& space, double clearance_m,
                        const WideRouter& wide_route) {
  Polyline band = relaxed(line, space, clearance_m);
  // Where no way has all the room, one with half of it still beats a squeeze.
  for (const double extra_m : {clearance_m, clearance_m / 2}) {
    if (const auto other = Detours(band, space, clearance_m, extra_m, wide_route).taken()) {
      band = relaxed(*other, space, clearance_m);
    }
  }
  return band;
}

}  // namespace prm
