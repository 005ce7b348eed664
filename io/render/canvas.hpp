#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "kernels/base/monitor.hpp"

namespace prm {

struct Colour {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;
};

/// In pixels from the top left corner.
struct Spot {
  double x = 0;
  double y = 0;
};

/// A white image to draw antialiased shapes on. Text uses a built-in font of ASCII strokes.
class Canvas {
 public:
  Canvas(int width, int height);
  ~Canvas();

  int width() const { return width_; }
  int height() const { return static_cast<int>(pixels_.size()) / width_; }
  std::span<Colour> row(int y) { return std::span(pixels_).subspan(y * width_, width_); }

  /// With round ends and corners.
  void line(std::span<const Spot> spots, double width, Colour colour, double opacity = 1);
  void polygon(std::span<const Spot> corners, Colour colour);
  void rectangle(Spot low, Spot high, Colour colour);
  void disc(Spot centre, double radius, Colour colour);

  /// `height` is that of a digit. `at` lies at half that height and `anchor` of the way along.
  void text(const std::string& text, Spot at, double anchor, double height, Colour colour);
  static double text_width(const std::string& text, double height);

 private:
  struct Painter;

  int width_;
  std::vector<Colour> pixels_;
  std::unique_ptr<Painter> painter_;
};

void write_png(Canvas& canvas, const std::filesystem::path& output, const Monitor& monitor);

}  // namespace prm
