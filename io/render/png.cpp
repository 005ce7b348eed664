#include "io/render/png.hpp"

#include <png.h>

#include <new>

#include "io/files/output_file.hpp"

namespace prm {
namespace {

/// Encodes into memory, where nothing but memory can run out.
class Encoder {
 public:
  Encoder(int width, int height) {
    if (state_.info == nullptr) throw std::bad_alloc();
    png_set_write_fn(state_.png, &bytes_, collect, [](png_structp) {});
    png_set_IHDR(state_.png, state_.info, width, height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    // Flat colours compress better, and sooner, as they are.
    png_set_filter(state_.png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_NONE);
    png_write_info(state_.png, state_.info);
  }

  void add(std::span<const Colour> row) { png_write_row(state_.png, &row.front().red); }
  const std::string& finish() {
    png_write_end(state_.png, nullptr);
    return bytes_;
  }

 private:
  struct State {
    ~State() { png_destroy_write_struct(&png, &info); }

    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, nullptr);
    png_infop info = png_create_info_struct(png);
  };

  static void fail(png_structp /*png*/, png_const_charp /*message*/) { throw std::bad_alloc(); }
  static void collect(png_structp png, png_bytep bytes, std::size_t count) {
    static_cast<std::string*>(png_get_io_ptr(png))->append(bytes, bytes + count);
  }

  State state_;
  std::string bytes_;
};

}  // namespace

void write_png(Canvas& canvas, const std::filesystem::path& output, const Monitor& monitor) {
  OutputFile out(output);
  Encoder encoder(canvas.width(), canvas.height());
  for (int y = 0; y < canvas.height(); ++y) {
    monitor.check();
    encoder.add(canvas.row(y));
  }
  out.append(encoder.finish());
  out.commit(monitor);
}

}  // namespace prm
