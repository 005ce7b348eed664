#include <png.h>

#include <new>

#include "io/files/output_file.hpp"
#include "io/render/canvas.hpp"

namespace prm {
namespace {

struct PngWriter {
  ~PngWriter() { png_destroy_write_struct(&png, &info); }

  /// It encodes into memory, where nothing but memory can run out.
  static void fail(png_structp /*png*/, png_const_charp /*message*/) { throw std::bad_alloc(); }

  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, nullptr);
  png_infop info = png_create_info_struct(png);
};

void collect(png_structp png, png_bytep bytes, std::size_t count) {
  static_cast<std::string*>(png_get_io_ptr(png))->append(bytes, bytes + count);
}

}  // namespace

void write_png(Canvas& canvas, const std::filesystem::path& output, const Monitor& monitor) {
  OutputFile out(output);
  std::string bytes;
  const auto [png, info] = PngWriter();
  if (info == nullptr) throw std::bad_alloc();
  png_set_write_fn(png, &bytes, collect, [](png_structp) {});
  png_set_IHDR(png, info, canvas.width(), canvas.height(), 8, PNG_COLOR_TYPE_RGB,
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  // Flat colours compress better, and sooner, as they are.
  png_set_filter(png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_NONE);
  png_write_info(png, info);
  for (int y = 0; y < canvas.height(); ++y) {
    monitor.check();
    png_write_row(png, &canvas.row(y).front().red);
  }
  png_write_end(png, nullptr);
  out.append(bytes);
  out.commit(monitor);
}

}  // namespace prm
