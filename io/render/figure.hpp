#pragma once

#include <functional>
#include <string>
#include <vector>

#include "io/render/canvas.hpp"
#include "io/render/top_view.hpp"
#include "kernels/base/thread_pool.hpp"

namespace prm {

/// One entry of the legend: a symbol and its label. Lengths are in Figure::unit().
struct LegendEntry {
  std::string label;
  double symbol_width = 0;
  /// Draws the symbol from its left end, at half its height.
  std::function<void(Canvas& canvas, Spot left, double unit)> draw;
};

/// A page with a map on it, in world coordinates with y up, and below it a scale bar and a legend.
class Figure {
 public:
  /// The map's longer side gets `size` pixels. The map must outlive the figure.
  Figure(const Map& map, int size, std::vector<LegendEntry> legend);

  Canvas& canvas() { return canvas_; }
  /// In pixels. Everything drawn is sized in these, so that the size changes only the sharpness.
  double unit() const { return unit_; }
  Spot spot(Point world) const {
    return {plot_.x + (world.x - low_.x) * scale_, plot_.y + (high_.y - world.y) * scale_};
  }

  void draw_map(const TopView& view, ThreadPool& threads, const Monitor& monitor);
  /// The frame with its coordinates, the scale bar and the legend.
  void draw_surroundings();

 private:
  struct Tick {
    double metres;
    std::string label;
  };

  /// Fills in the members before the canvas, and returns a canvas of the size that they need.
  Canvas lay_out(int size);
  std::vector<Tick> ticks(double low_m, double high_m) const;
  LegendEntry scale_bar() const;

  const Map& map_;
  double unit_;
  std::vector<LegendEntry> legend_;
  std::vector<Spot> legend_spots_;
  std::vector<Point> outline_;  ///< The map's corners, and the first again.
  Point low_;                   ///< These two bound the outline.
  Point high_;
  double scale_ = 0;  ///< Pixels per metre.
  double tick_m_ = 0;
  Spot plot_;  ///< The top left corner of those bounds.
  Canvas canvas_;
};

}  // namespace prm
