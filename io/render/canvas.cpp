#include "io/render/canvas.hpp"

#include <agg2/agg_bounding_rect.h>
#include <agg2/agg_conv_stroke.h>
#include <agg2/agg_ellipse.h>
#include <agg2/agg_gsv_text.h>
#include <agg2/agg_path_storage.h>
#include <agg2/agg_pixfmt_rgb.h>
#include <agg2/agg_rasterizer_scanline_aa.h>
#include <agg2/agg_renderer_scanline.h>
#include <agg2/agg_scanline_u.h>

#include <array>

namespace prm {
namespace {

constexpr double kStrokePerTextHeight = 0.13;

void set_text(agg::gsv_text& strokes, const std::string& text, Spot start, double height) {
  strokes.size(height);
  strokes.space(0.08 * height);
  strokes.flip(true);
  strokes.text(text.c_str());
  strokes.start_point(start.x, start.y);
}

/// From the start of the text to its first and its last stroke.
agg::rect_d inked_part(const std::string& text, double height) {
  agg::gsv_text strokes;
  set_text(strokes, text, {}, height);
  agg::rect_d box(0, 0, 0, 0);
  agg::bounding_rect_single(strokes, 0, &box.x1, &box.y1, &box.x2, &box.y2);
  return box;
}

}  // namespace

struct Canvas::Painter {
  Painter(Colour* pixels, int width, int height)
      : buffer(&pixels->red, width, height, width * static_cast<int>(sizeof(Colour))) {
    rasterizer.clip_box(0, 0, width, height);
  }

  agg::path_storage& path_through(std::span<const Spot> spots) {
    path.remove_all();
    for (const Spot spot : spots) {
      path.total_vertices() == 0 ? path.move_to(spot.x, spot.y) : path.line_to(spot.x, spot.y);
    }
    return path;
  }

  template <class Shape>
  void fill(Shape& shape, Colour colour, double opacity = 1) {
    rasterizer.reset();
    rasterizer.add_path(shape);
    agg::render_scanlines_aa_solid(
        rasterizer, scanline, renderer,
        agg::rgba8(colour.red, colour.green, colour.blue, agg::uround(255 * opacity)));
  }

  template <class Shape>
  void stroke(Shape& shape, double width, Colour colour, double opacity = 1) {
    agg::conv_stroke<Shape> outline(shape);
    outline.width(width);
    outline.line_cap(agg::round_cap);
    outline.line_join(agg::round_join);
    outline.inner_join(agg::inner_round);
    fill(outline, colour, opacity);
  }

  agg::rendering_buffer buffer;
  agg::pixfmt_rgb24 format{buffer};
  agg::renderer_base<agg::pixfmt_rgb24> renderer{format};
  agg::rasterizer_scanline_aa<agg::rasterizer_sl_clip_dbl> rasterizer;
  agg::scanline_u8 scanline;
  agg::path_storage path;
};

Canvas::Canvas(int width, int height)
    : width_(width),
      pixels_(width * height, {255, 255, 255}),
      painter_(std::make_unique<Painter>(pixels_.data(), width, height)) {}

Canvas::~Canvas() = default;

void Canvas::line(std::span<const Spot> spots, double width, Colour colour, double opacity) {
  painter_->stroke(painter_->path_through(spots), width, colour, opacity);
}

void Canvas::polygon(std::span<const Spot> corners, Colour colour) {
  painter_->fill(painter_->path_through(corners), colour);
}

void Canvas::rectangle(Spot low, Spot high, Colour colour) {
  polygon(std::array{low, Spot{high.x, low.y}, high, Spot{low.x, high.y}}, colour);
}

void Canvas::disc(Spot centre, double radius, Colour colour) {
  agg::ellipse outline(centre.x, centre.y, radius, radius, 12 + agg::uround(2 * radius));
  painter_->fill(outline, colour);
}

void Canvas::text(const std::string& text, Spot at, double anchor, double height, Colour colour) {
  const agg::rect_d ink = inked_part(text, height);
  agg::gsv_text strokes;
  set_text(strokes, text, {at.x - ink.x1 - anchor * (ink.x2 - ink.x1), at.y + height / 2}, height);
  painter_->stroke(strokes, kStrokePerTextHeight * height, colour);
}

double Canvas::text_width(const std::string& text, double height) {
  const agg::rect_d ink = inked_part(text, height);
  return ink.x2 - ink.x1;
}

}  // namespace prm
