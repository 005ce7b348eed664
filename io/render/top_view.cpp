#include "io/render/top_view.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/base/bits.hpp"

namespace prm {
namespace {

/// The share of the columns with free space that must be covered for a map to count as indoors.
constexpr double kRoofedShare = 1.0 / 3;
/// With no more than this covered, the roof is off.
constexpr double kOpenShare = 0.1;

/// 64 columns side by side, from the layer `low` up to, but without, `high`.
struct Columns {
  const Map& map;
  Cell first;
  std::int32_t low;
  std::int32_t high;

  std::uint64_t word(const BitGrid& grid, std::int32_t z) const {
    return grid.words()[grid.view().word_index({first.x, first.y, z})];
  }
  std::uint64_t all() const { return map.occupied.view().cells_in_word(first.x / 64); }
  std::uint64_t free(std::int32_t z) const {
    return all() & ~(word(map.occupied, z) | word(map.unknown, z));
  }
  /// The columns in which `cells(z)` is set in any layer.
  template <class Cells>
  std::uint64_t any(Cells cells) const {
    std::uint64_t found = 0;
    for (std::int32_t z = low; z < high; ++z) found |= cells(z);
    return found;
  }
  std::uint64_t with_free() const {
    return any([&](std::int32_t z) { return free(z); });
  }
  /// Those with an obstacle above all their free cells.
  std::uint64_t covered() const {
    std::uint64_t result = 0;
    for (std::int32_t z = low; z < high; ++z) result = (result | word(map.occupied, z)) & ~free(z);
    return result;
  }
};

template <class Visit>
void for_all_columns(const Map& map, std::int32_t low, std::int32_t high, const Monitor& monitor,
                     Visit visit) {
  for (std::int32_t y = 0; y < map.extent().ny; ++y) {
    monitor.check();
    for (std::int32_t x = 0; x < map.extent().nx; x += 64) visit(Columns{map, {x, y}, low, high});
  }
}

double roofed_share(const Map& map, std::int32_t low, std::int32_t high, const Monitor& monitor) {
  std::int64_t open = 0;
  std::int64_t roofed = 0;
  for_all_columns(map, low, high, monitor, [&](const Columns& columns) {
    const std::uint64_t with_free = columns.with_free();
    open += count_bits(with_free);
    roofed += count_bits(with_free & columns.covered());
  });
  return open > 0 ? static_cast<double>(roofed) / open : 0;
}

}  // namespace

std::int32_t layers_below_roof(const Map& map, const Monitor& monitor) {
  std::int32_t roofed = map.extent().nz;
  if (roofed_share(map, 0, roofed, monitor) <= kRoofedShare) return roofed;
  std::int32_t open = 1;
  while (roofed - open > 1) {
    const std::int32_t middle = (open + roofed) / 2;
    (roofed_share(map, 0, middle, monitor) > kOpenShare ? roofed : open) = middle;
  }
  return open;
}

TopView::TopView(const Map& map, const RobotModel& robot, const BitGrid& blocked,
                 std::optional<std::int32_t> layer, const Monitor& monitor)
    : width_(map.extent().nx),
      shades_(std::int64_t{width_} * map.extent().ny, kFree),
      zones_({width_, map.extent().ny, 1}) {
  const std::int32_t low = layer.value_or(0);
  const std::int32_t high = layer ? low + 1 : map.extent().nz;
  const std::int32_t layers = high - low;
  const bool indoors = roofed_share(map, low, high, monitor) > kRoofedShare;

  for_all_columns(map, low, high, monitor, [&](const Columns& columns) {
    std::uint8_t* shades = &shades_[map.extent().index(columns.first)];
    std::uint64_t undecided = columns.all();
    const auto decide = [&](std::uint64_t which, int shade) {
      which &= undecided;
      undecided &= ~which;
      for_each_bit(which, [&](int column) { shades[column] = shade; });
      return which != 0;
    };

    const std::uint64_t with_free = columns.with_free();
    const std::uint64_t open =
        robot.unknown_is_free ? columns.any([&](int z) { return ~columns.word(map.occupied, z); })
                              : with_free;
    const std::uint64_t passable = columns.any([&](int z) { return ~columns.word(blocked, z); });
    const std::uint64_t zoned =
        map.keep_out ? columns.any([&](int z) { return columns.word(*map.keep_out, z); }) : 0;
    zones_.words()[zones_.view().word_index(columns.first)] = zoned;
    shows_zones_ |= zoned != 0;

    std::uint64_t in_sight = indoors ? ~with_free : undecided;
    for (std::int32_t z = high - 1; z >= low; --z) {
      const std::int32_t height = z - low + 1;
      const int shade = kFirstHeight + (height * kHeights - 1) / layers;
      if (decide(in_sight & columns.word(map.occupied, z), shade)) top_ = std::max(top_, height);
      in_sight |= columns.free(z);
      // Halfway down, so that the margin hides a floor but not a tall building.
      if (z == low + layers / 2) shows_margin_ |= decide(open & ~passable & ~zoned, kMargin);
    }
    shows_unknown_ |= decide(~with_free, kUnknown);
  });

  choose_colours(layers);
  if (!map.speed_zones.empty()) add_speed_zones(map);
  if (layers > 1 && top_ > 1) {
    heights_m_ = {map.geometry.to_world({0, 0, 1}).z, map.geometry.to_world({0, 0, 1.0 * top_}).z};
  }
}

void TopView::add_speed_zones(const Map& map) {
  percents_.resize(shades_.size());
  for (const auto [y, first_x, end_x, limit] : map.speed_zones) {
    std::fill_n(&percents_[map.extent().index({first_x, y})], end_x - first_x,
                static_cast<std::uint8_t>(std::ceil(limit)));
  }
  const auto [lowest, highest] = std::ranges::minmax(map.speed_zones, {}, &SpeedRun::limit);
  speed_limits_ = {lowest.limit, highest.limit};
}

void TopView::choose_colours(std::int32_t layers) {
  colours_[kFree] = palette::kPaper;
  colours_[kUnknown] = palette::kUnknown;
  colours_[kMargin] = palette::kMargin;
  for (int step = 0; step < kHeights; ++step) {
    const int height = (step + 1) * layers / kHeights;
    const double share = top_ > 1 ? (height - 1.0) / (top_ - 1) : 1;
    colours_[kFirstHeight + step] = palette::obstacle_at(std::clamp(share, 0.0, 1.0));
  }
}

}  // namespace prm
