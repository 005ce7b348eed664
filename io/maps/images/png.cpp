#include <png.h>

#include <new>
#include <vector>

#include "io/maps/arrays/values.hpp"
#include "io/maps/images/image.hpp"

namespace prm {
namespace {

/// libpng's state. Its handlers throw, which unwinds through the library as its longjmp would.
struct PngReader {
  ~PngReader() { png_destroy_read_struct(&png, &info, nullptr); }

  static void fail(png_structp /*png*/, const char* why) { reject_damaged(why); }
  static void ignore(png_structp /*png*/, const char* /*warning*/) {}
  static void read(png_structp png, png_bytep bytes, std::size_t count) {
    auto& self = *static_cast<PngReader*>(png_get_io_ptr(png));
    self.file.read(self.offset, std::as_writable_bytes(std::span(bytes, count)));
    self.offset += count;
  }

  const InputFile& file;
  std::uint64_t offset = 0;
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, ignore);
  png_infop info = png_create_info_struct(png);
};

}  // namespace

bool is_png(std::string_view head) {
  return head.starts_with("\x89PNG");
}

void decode_png(const InputFile& file, ImageSink& sink) {
  PngReader reader{file};
  png_structp png = reader.png;
  png_infop info = reader.info;
  if (info == nullptr) throw std::bad_alloc();
  png_set_read_fn(png, &reader, PngReader::read);
  // The sink has our own limits. Of the optional chunks, only transparency matters.
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
  png_read_info(png, info);
  const int type = png_get_color_type(png, info);
  const bool wide = png_get_bit_depth(png, info) == 16;
  const bool alpha =
      (type & PNG_COLOR_MASK_ALPHA) != 0 || png_get_valid(png, info, PNG_INFO_tRNS) != 0;
  ImageShape shape{png_get_image_width(png, info), png_get_image_height(png, info),
                   ((type & PNG_COLOR_MASK_COLOR) != 0 ? 3 : 1) + alpha, wide ? 65535U : 255U};
  if (png_get_interlace_type(png, info) != PNG_INTERLACE_NONE) {
    shape.decoder_bytes = shape.width * shape.height * shape.channels * (wide ? 2 : 1);
  }
  sink.begin(shape);
  if (png_get_rowbytes(png, info) * shape.height > file.size() * kBestDeflateRatio) {
    reject_damaged("it is too short for its size in pixels");
  }

  // Palettes become RGB, transparency an alpha channel, and fewer than 8 bits 8.
  png_set_expand(png);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  std::vector<std::uint16_t> samples(shape.width * shape.channels);
  const std::size_t row_bytes = png_get_rowbytes(png, info);
  if (row_bytes != samples.size() * (wide ? 2 : 1)) reject_damaged("its channels are inconsistent");

  // The rows of an interlaced image are whole only in its last pass.
  std::vector<png_byte> rows(row_bytes * (passes > 1 ? shape.height : 1));
  for (int pass = 1; pass <= passes; ++pass) {
    for (std::uint64_t y = 0; y < shape.height; ++y) {
      png_bytep row = &rows[passes > 1 ? y * row_bytes : 0];
      png_read_row(png, row, nullptr);
      if (pass < passes) continue;
      for (std::size_t index = 0; index < samples.size(); ++index) {
        samples[index] = wide ? load<std::uint16_t>(row + 2 * index, true) : row[index];
      }
      sink.row(samples);
    }
  }
  png_read_end(png, nullptr);
}

}  // namespace prm
