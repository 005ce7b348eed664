#include "kernels/lanes/rulings.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

namespace prm::lanes {
namespace {

// These lengths are in spacings.
/// The distance between stations, the cross-sections at which the lines' positions are scored.
constexpr double kStation = 0.25;
/// A line needs this depth (Floor::depth_m), unless it is one of a one-way pair.
constexpr double kLeastDepth = 0.4;
constexpr double kLeastApart = 0.88;
/// A berth narrows its aisle for this distance to either side, so that lines pass it without a
/// bend.
constexpr double kBerthShadow = 2;
/// A line shorter than this is kept only if it crosses two others, of which one is at least this
/// long.
constexpr double kLoneLine = 2;
/// A line's end is cut off if it juts out less than this beyond the last crossing.
constexpr double kOverhang = 1.5;

/// The depth that a line of a one-way pair needs, in robot radii.
constexpr double kPairDepth = 0.25;
/// The room between a wall or a berth and the first line, as a share of that between two lines.
constexpr double kAtWall = 0.8;
constexpr double kAtBerth = 0.1;
/// A position scores 1 for a line if it is ideal, and this much less midway between two ideal ones.
/// In an aisle the loss is enough to end the line. In a hall it matters more to go straight on.
constexpr double kOffInAisle = 2.2;
constexpr double kOffInHall = 0.6;
constexpr float kUnwanted = -0.5;
/// Each round takes the lines that score at least this share of its best line.
constexpr double kRoundShare = 0.7;

/// A ruled line. It runs along its axis from cell `first` to `last`, at `across` on the other axis.
struct Line {
  std::int32_t across = 0;
  std::int32_t first = 0;
  std::int32_t last = 0;
};

/// Chooses the lines along one axis: the most valuable first, and then what fills the rest evenly.
class Ruler {
 public:
  Ruler(const Floor& floor, const SpotSet& inside, const Docks& docks,
        std::span<const Docks::Zone> zones, LaneStyle style, int axis)
      : floor_(floor),
        inside_(inside),
        zones_(zones),
        style_(style),
        axis_(axis),
        length_(axis == 0 ? floor.extent().nx : floor.extent().ny),
        breadth_(axis == 0 ? floor.extent().ny : floor.extent().nx),
        along_m_(axis == 0 ? floor.resolution().x : floor.resolution().y),
        across_m_(axis == 0 ? floor.resolution().y : floor.resolution().x),
        step_(std::max(cells_along(kStation), 2)),
        stations_(divide_up(length_, step_)),
        least_depth_m_(std::max(
            style.one_way ? std::min(kPairDepth * floor.robot_width_m() / 2 + floor.cell_m(),
                                     kLeastDepth * style.spacing_m)
                          : kLeastDepth * style.spacing_m,
            1.5 * floor.cell_m())),
        apart_(std::min(
            1.0 * breadth_,
            std::ceil(std::max({floor.robot_width_m() / across_m_ + 0.01, 3.0,
                                style.one_way ? 0 : kLeastApart * style.spacing_m / across_m_})))),
        marks_(std::int64_t{stations_} * breadth_),
        worth_(marks_.size()) {
    mark_floor();
    for (const Dock& dock : docks.all()) mark_dock(floor.cell(dock.spot));
  }

  Spot spot(std::int32_t along, std::int32_t across) const {
    return floor_.spot(axis_ == 0 ? Cell{along, across} : Cell{across, along});
  }
  std::int32_t cells_along(double spacings) const {
    return static_cast<std::int32_t>(
        std::min(spacings * style_.spacing_m / along_m_, length_ + 1.0));
  }
  /// Whether a line may be extended to the cell, which may lie in the floor's blocked ring.
  bool admits(std::int32_t along, std::int32_t across) const {
    const Spot at = spot(along, across);
    return inside_[at] != 0 && zones_[at] != Docks::kBerth && floor_.depth_m(at) >= least_depth_m_;
  }

  std::vector<Line> choose() {
    std::vector<Line> lines;
    for (double least = INFINITY; least > 1;) {
      for (std::int32_t station = 0; station < stations_; ++station) judge_section(station);
      const std::vector<Offer> offers = best_runs();
      if (offers.empty()) break;
      least = kRoundShare * std::min(least, offers.front().worth);
      for (const auto& [worth, across, first, last] : offers) {
        if (worth >= least && take(across, first, last))
          lines.push_back({across, first * step_, last * step_});
      }
    }
    return lines;
  }

 private:
  /// Flags for a position across a station. kOpen admits a line from there to the next station.
  enum Mark : std::uint8_t { kOpen = 1, kShadow = 2, kLine = 4, kBesideLine = 8 };
  struct Offer {
    double worth = 0;
    std::int32_t across = 0;
    std::int32_t first = 0;  ///< `first` and `last` count stations.
    std::int32_t last = 0;
  };

  std::int64_t index(std::int32_t station, std::int32_t across) const {
    return std::int64_t{station} * breadth_ + across;
  }
  bool has(std::int32_t station, std::int32_t across, int marks) const {
    return across >= 0 && across < breadth_ && (marks_[index(station, across)] & marks) != 0;
  }
  void mark(std::int32_t first, std::int32_t last, std::int32_t across, std::int32_t reach,
            Mark mark) {
    for (std::int32_t at = std::max(first, 0); at <= std::min(last, stations_ - 1); ++at) {
      for (std::int32_t k = std::max(across - reach, 0); k <= across + reach && k < breadth_; ++k)
        marks_[index(at, k)] |= mark;
    }
  }

  void mark_floor() {
    for (std::int32_t station = 0; station < stations_; ++station) {
      floor_.monitor().check();
      for (std::int32_t across = 0; across < breadth_; ++across) {
        std::int32_t open = 0;
        while (open <= step_ && admits(station * step_ + open, across)) ++open;
        if (open > step_) marks_[index(station, across)] = kOpen;
      }
    }
  }

  void mark_dock(Cell dock) {
    const std::int32_t station = (axis_ == 0 ? dock.x : dock.y) / step_;
    const std::int32_t across = axis_ == 0 ? dock.y : dock.x;
    const std::int32_t shadow = cells_along(kBerthShadow) / step_;
    const double berth = floor_.berth_m() / across_m_;
    mark(station - shadow, station + shadow, across, std::min(berth, 1.0 * breadth_), kShadow);
  }

  /// Sets the worth of each place of a station, aisle by aisle.
  void judge_section(std::int32_t station) {
    floor_.monitor().check();
    const auto is_floor = [&](std::int32_t across) {
      return inside_[spot(station * step_, across)] != 0 &&
             (!has(station, across, kShadow) || has(station, across, kLine));
    };
    std::fill_n(worth_.begin() + index(station, 0), breadth_, 0);
    std::vector<std::int32_t> bounds{-1};
    for (std::int32_t across = 0; across <= breadth_; ++across) {
      if (is_floor(across) && !has(station, across, kLine)) continue;
      bounds.push_back(across);
      if (is_floor(across)) continue;
      const int missing = (style_.one_way ? 2 : 1) - static_cast<int>(bounds.size() - 2);
      for (std::size_t k = 1; k < bounds.size(); ++k)
        judge_span(station, bounds[k - 1], bounds[k], missing);
      bounds = {across};
    }
  }

  /// Scores the positions between `low` and `high`, each of which is a wall, a berth or a line. The
  /// aisle still lacks `missing` lines.
  void judge_span(std::int32_t station, std::int32_t low, std::int32_t high, int missing) {
    if (high - low < 2) return;
    const auto end_at = [&](std::int32_t across) {
      if (has(station, across, kLine)) return 1.0;
      return inside_[spot(station * step_, across)] != 0 ? kAtBerth : kAtWall;
    };
    const auto needs = [&](double end) -> double {
      return end == 1 ? apart_ : end == kAtWall ? least_depth_m_ / across_m_ : 1;
    };
    const double width = high - low;
    const double ends = end_at(low) + end_at(high);
    const double spare = width - needs(end_at(low)) - needs(end_at(high));
    const double usual = std::round(width * across_m_ / style_.spacing_m + 1 - ends);
    const double count = std::min(std::max(usual, 1.0 * missing), std::floor(spare / apart_) + 1);
    const double pitch = std::max(width / std::max(count - 1 + ends, 0.1), 1.0 * apart_);
    const double first = low + (width - (count - 1) * pitch) * end_at(low) / ends;
    const bool is_aisle = count <= missing;
    for (std::int32_t across = low + 1; across < high; ++across) {
      const double nearest =
          std::clamp(std::round((across - first) / pitch), 0.0, std::max(count - 1, 0.0));
      const double off = std::abs(across - first - nearest * pitch) / (pitch / 2);
      const bool is_shallow =
          floor_.depth_m(spot(station * step_, across)) < kLeastDepth * style_.spacing_m;
      const double worth = 1 - off * (is_aisle ? kOffInAisle : kOffInHall);
      worth_[index(station, across)] =
          count < 1 || (is_shallow && !is_aisle) ? kUnwanted : static_cast<float>(worth);
    }
  }

  /// The most valuable part of each run of free stations, the best first.
  std::vector<Offer> best_runs() const {
    std::vector<Offer> offers;
    std::vector<Offer> best(breadth_);
    std::vector<Offer> running(breadth_);
    for (std::int32_t station = 0; station < stations_; ++station) {
      floor_.monitor().check();
      for (std::int32_t across = 0; across < breadth_; ++across) {
        Offer& run = running[across];
        if (!has(station, across, kOpen) || has(station, across, kBesideLine)) {
          if (best[across].worth > 1) offers.push_back(best[across]);
          run = best[across] = {};
          continue;
        }
        if (run.worth <= 0) run = {0, across, station};
        run.worth += worth_[index(station, across)];
        run.last = station + 1;
        if (run.worth > best[across].worth) best[across] = run;
      }
    }
    std::ranges::sort(offers, {},
                      [](const Offer& o) { return std::tuple(-o.worth, o.across, o.first); });
    return offers;
  }

  bool take(std::int32_t across, std::int32_t first, std::int32_t last) {
    for (std::int32_t station = first; station < last; ++station) {
      if (has(station, across, kBesideLine)) return false;
    }
    mark(first, last, across, 0, kLine);
    const std::int32_t beyond = 1 + cells_along(0.5) / step_;
    mark(first - beyond, last + beyond - 1, across, apart_ - 1, kBesideLine);
    return true;
  }

  const Floor& floor_;
  const SpotSet& inside_;
  std::span<const Docks::Zone> zones_;
  LaneStyle style_;
  int axis_;
  std::int32_t length_;
  std::int32_t breadth_;
  double along_m_;
  double across_m_;
  std::int32_t step_;
  std::int32_t stations_;
  double least_depth_m_;
  std::int32_t apart_;  ///< The least distance between two lines, in cells.
  std::vector<std::uint8_t> marks_;
  std::vector<float> worth_;
};

/// The lines of both axes, which are fitted to one another.
class Sheet {
 public:
  Sheet(const Floor& floor, std::array<Ruler, 2> rulers)
      : floor_(floor),
        rulers_(std::move(rulers)),
        lines_{rulers_[0].choose(), rulers_[1].choose()} {}

  std::vector<Ruled> finish() {
    fit_each([&](int axis, Line& line) { return draw_out(axis, line); });
    while (fit_each([&](int axis, Line& line) { return trim(axis, line); })) {
    }
    std::vector ruled(floor_.size(), Ruled::kNo);
    for_each_spot([&](int /*axis*/, Spot at, bool is_end, bool /*is_long*/) {
      ruled[at] = ruled[at] != Ruled::kNo ? Ruled::kCrossing
                  : is_end                ? Ruled::kEnd
                                          : Ruled::kOnLine;
    });
    return ruled;
  }

 private:
  /// The flags in `axes_`: a line, or a long line, passes the spot. Each is shifted left by the
  /// line's axis.
  static constexpr int kLine = 1;
  static constexpr int kLong = 4;

  template <class Visit>
  void for_each_spot(Visit visit) const {
    for (const int axis : {0, 1}) {
      for (const auto& [across, first, last] : lines_[axis]) {
        for (std::int32_t along = first; along <= last; ++along)
          visit(axis, rulers_[axis].spot(along, across), along == first || along == last,
                last - first >= rulers_[axis].cells_along(kLoneLine));
      }
    }
  }

  /// Drops the lines for which `fit` returns false, and says whether there were any.
  template <class Fit>
  bool fit_each(Fit fit) {
    floor_.monitor().check();
    axes_.assign(floor_.size(), 0);
    for_each_spot([&](int axis, Spot at, bool /*is_end*/, bool is_long) {
      axes_[at] |= (is_long ? kLine | kLong : kLine) << axis;
    });
    bool has_dropped = false;
    for (const int axis : {0, 1}) {
      std::vector<Line> kept;
      for (Line line : lines_[axis]) {
        if (fit(axis, line)) kept.push_back(line);
      }
      has_dropped |= kept.size() < lines_[axis].size();
      lines_[axis] = std::move(kept);
    }
    return has_dropped;
  }

  bool is_crossed(int axis, std::int32_t along, std::int32_t across, int by = kLine) const {
    return (axes_[rulers_[axis].spot(along, across)] & (by << (1 - axis))) != 0;
  }

  /// Extends the line to the crossing lines that it nearly reaches.
  bool draw_out(int axis, Line& line) const {
    const Ruler& ruler = rulers_[axis];
    for (const auto& [end, way] : {std::pair(&line.first, -1), std::pair(&line.last, 1)}) {
      for (std::int32_t k = 0; k <= ruler.cells_along(0.5); ++k) {
        const std::int32_t along = *end + way * k;
        if (!ruler.admits(along, line.across)) break;
        if (!is_crossed(axis, along, line.across)) continue;
        *end = along;
        break;
      }
    }
    return true;
  }

  bool trim(int axis, Line& line) const {
    const Ruler& ruler = rulers_[axis];
    std::vector<std::int32_t> crossings;
    for (std::int32_t along = line.first; along <= line.last; ++along) {
      if (is_crossed(axis, along, line.across)) crossings.push_back(along);
    }
    const auto meets_a_long_one = [&](std::int32_t at) {
      return is_crossed(axis, at, line.across, kLong);
    };
    if (line.last - line.first < ruler.cells_along(kLoneLine) &&
        (crossings.size() < 2 || std::ranges::none_of(crossings, meets_a_long_one)))
      return false;
    if (crossings.empty()) return true;
    const std::int32_t overhang = ruler.cells_along(kOverhang);
    if (crossings.front() - line.first < overhang) line.first = crossings.front();
    if (line.last - crossings.back() < overhang) line.last = crossings.back();
    return line.first < line.last;
  }

  const Floor& floor_;
  std::array<Ruler, 2> rulers_;
  std::array<std::vector<Line>, 2> lines_;
  std::vector<std::uint8_t> axes_;
};

}  // namespace

std::vector<Ruled> rule_lines(const Floor& floor, const SpotSet& inside, const Docks& docks,
                              LaneStyle style) {
  const std::vector<Docks::Zone> zones = docks.zones();
  return Sheet(floor, {Ruler(floor, inside, docks, zones, style, 0),
                       Ruler(floor, inside, docks, zones, style, 1)})
      .finish();
}

}  // namespace prm::lanes
