#include "io/render/figure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "io/render/palette.hpp"

namespace prm {
namespace {

// In units, of which the map's longer side has a thousand.
constexpr double kUnitsPerSide = 1000;
constexpr double kBorder = 20;
constexpr double kTextHeight = 10;
constexpr double kTickLength = 5;
constexpr double kGap = 7;
constexpr double kLegendGap = 26;
constexpr double kLegendRow = 26;
constexpr double kNarrowestLegend = 420;

/// The largest of 1, 2 and 5 times a power of ten that is at most `limit`.
double round_length(double limit) {
  const double power = std::pow(10, std::floor(std::log10(limit)));
  return power * (limit >= 5 * power ? 5 : limit >= 2 * power ? 2 : 1);
}

}  // namespace

Figure::Figure(const Map& map, int size, std::vector<LegendEntry> legend)
    : map_(map), unit_(size / kUnitsPerSide), legend_(std::move(legend)), canvas_(lay_out(size)) {}

Canvas Figure::lay_out(int size) {
  const double nx = map_.extent().nx;
  const double ny = map_.extent().ny;
  low_ = high_ = map_.geometry.origin();
  for (const Point corner : {Point{}, Point{nx, 0}, Point{nx, ny}, Point{0, ny}, Point{}}) {
    const Point at = outline_.emplace_back(map_.geometry.to_world(corner));
    low_ = {std::min(low_.x, at.x), std::min(low_.y, at.y)};
    high_ = {std::max(high_.x, at.x), std::max(high_.y, at.y)};
  }
  const double longer_m = std::max(high_.x - low_.x, high_.y - low_.y);
  // Far enough from 0, doubles cannot tell one side of a map from the other.
  if (!(longer_m > 1e-12 * std::max(std::abs(low_.x), std::abs(low_.y)))) {
    throw Error(Failure::kInput,
                "the map is too small for its distance from 0 to be drawn; move "
                "it with --origin");
  }
  scale_ = size / longer_m;
  tick_m_ = round_length(longer_m / 4.5);

  const auto widest = [&](const std::vector<Tick>& all) {
    double width = 0;
    for (const Tick& tick : all) {
      width = std::max(width, Canvas::text_width(tick.label, kTextHeight * unit_));
    }
    return width;
  };
  plot_ = {std::ceil((kBorder + kGap + kTickLength) * unit_ + widest(ticks(low_.y, high_.y))),
           std::ceil(kBorder * unit_)};
  const double right = std::max(spot(high_).x, plot_.x + kNarrowestLegend * unit_);

  legend_.insert(legend_.begin(), scale_bar());
  Spot next{plot_.x, spot(low_).y + (kTickLength + kGap + kTextHeight + kLegendRow) * unit_};
  for (const LegendEntry& entry : legend_) {
    const double width =
        (entry.symbol_width + kGap + Canvas::text_width(entry.label, kTextHeight)) * unit_;
    if (next.x + width > right) next = {plot_.x, next.y + kLegendRow * unit_};
    legend_spots_.push_back(next);
    next.x += width + kLegendGap * unit_;
  }
  const double overhang = std::max(kBorder * unit_, widest(ticks(low_.x, high_.x)) / 2 + unit_);
  return {static_cast<int>(right + overhang), static_cast<int>(next.y + (kBorder + kGap) * unit_)};
}

std::vector<Figure::Tick> Figure::ticks(double low_m, double high_m) const {
  constexpr double kSlack = 1e-6;
  const int decimals = std::max(0, -static_cast<int>(std::floor(std::log10(tick_m_) + kSlack)));
  std::vector<Tick> result;
  for (auto k = std::llround(std::ceil(low_m / tick_m_ - kSlack)); k <= high_m / tick_m_ + kSlack;
       ++k) {
    result.push_back({k * tick_m_, fmt::format("{:.{}f}", k * tick_m_, decimals)});
  }
  return result;
}

LegendEntry Figure::scale_bar() const {
  const double length_m = round_length(130 * unit_ / scale_);
  const double length = length_m * scale_;
  return {fmt::format("{:g} m", length_m), length / unit_,
          [length](Canvas& canvas, Spot left, double unit) {
            canvas.rectangle({left.x, left.y - 2 * unit}, {left.x + length, left.y + 2 * unit},
                             palette::kInk);
          }};
}

void Figure::draw_map(const TopView& view, ThreadPool& threads, const Monitor& monitor) {
  const auto in_cells = [&](double x, double y) {
    return map_.geometry.to_cells(
        {low_.x + (x - plot_.x) / scale_, high_.y - (y - plot_.y) / scale_});
  };
  // Each pixel is the mean of so many samples that none of its cells is passed over.
  const Point side = map_.geometry.resolution();
  const int samples = std::clamp(std::ceil(1.5 / (scale_ * std::min(side.x, side.y))), 3.0, 32.0);
  const Point start = in_cells(plot_.x, plot_.y);
  const auto per_sample = [&](Point end) {
    const double steps = kUnitsPerSide * samples;
    return Spot{(end.x - start.x) / steps, (end.y - start.y) / steps};
  };
  const Spot right = per_sample(in_cells(plot_.x + kUnitsPerSide, plot_.y));
  const Spot down = per_sample(in_cells(plot_.x, plot_.y + kUnitsPerSide));

  const Extent extent = map_.extent();
  const int width = std::ceil(spot(high_).x - plot_.x);
  threads.for_each(std::ceil(spot(low_).y - plot_.y), [&](std::int64_t row, int /*worker*/) {
    monitor.check();
    const std::span<Colour> pixels = canvas_.row(plot_.y + row).subspan(plot_.x, width);
    for (int column = 0; column < width; ++column) {
      std::array<int, 3> sum{};
      for (int v = 0; v < samples; ++v) {
        for (int u = 0; u < samples; ++u) {
          const double across = column * samples + u + 0.5;
          const double below = row * samples + v + 0.5;
          const double x = start.x + across * right.x + below * down.x;
          const double y = start.y + across * right.y + below * down.y;
          const bool inside = x >= 0 && x < extent.nx && y >= 0 && y < extent.ny;
          const Colour colour = inside ? view.colour(x, y) : palette::kPaper;
          sum = {sum[0] + colour.red, sum[1] + colour.green, sum[2] + colour.blue};
        }
      }
      const auto mean = [&](int total) -> std::uint8_t { return total / (samples * samples); };
      pixels[column] = {mean(sum[0]), mean(sum[1]), mean(sum[2])};
    }
  });
}

void Figure::draw_surroundings() {
  const auto thin_line = [&](std::span<const Spot> spots) {
    canvas_.line(spots, 0.8 * unit_, palette::kFrame);
  };
  const Spot low = spot(low_);
  const Spot high = spot(high_);
  thin_line(std::array{low, Spot{high.x, low.y}, high, plot_, low});
  if (map_.geometry.yaw() != 0) {
    std::vector<Spot> corners(outline_.size());
    std::ranges::transform(outline_, corners.begin(), [&](Point at) { return spot(at); });
    thin_line(corners);
  }

  const double tick = kTickLength * unit_;
  const double gap = kGap * unit_;
  const double height = kTextHeight * unit_;
  for (const auto& [x_m, label] : ticks(low_.x, high_.x)) {
    const Spot at = spot({x_m, low_.y});
    thin_line(std::array{at, Spot{at.x, at.y + tick}});
    canvas_.text(label, {at.x, at.y + tick + gap + height / 2}, 0.5, height, palette::kInk);
  }
  for (const auto& [y_m, label] : ticks(low_.y, high_.y)) {
    const Spot at = spot({low_.x, y_m});
    thin_line(std::array{at, Spot{at.x - tick, at.y}});
    canvas_.text(label, {at.x - tick - gap, at.y}, 1, height, palette::kInk);
  }

  for (std::size_t k = 0; k < legend_.size(); ++k) {
    const Spot at = legend_spots_[k];
    legend_[k].draw(canvas_, at, unit_);
    canvas_.text(legend_[k].label, {at.x + legend_[k].symbol_width * unit_ + gap, at.y}, 0, height,
                 palette::kInk);
  }
}

}  // namespace prm
