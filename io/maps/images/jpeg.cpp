// libjpeg, which Nav2 uses too: other decoders differ by a grey or two, enough to cross a
// threshold.

#include <array>
#include <cstdio>
#include <memory>
#include <vector>

// This needs <cstdio> before it.
#include <jpeglib.h>
// And this the above.
#include <jerror.h>

#include "io/maps/images/image.hpp"
#include "kernels/base/error.hpp"

namespace prm {
namespace {

/// The exception unwinds through the library, as its longjmp would.
[[noreturn]] void reject(j_common_ptr jpeg) {
  std::array<char, JMSG_LENGTH_MAX> why{};
  jpeg->err->format_message(jpeg, why.data());
  reject_damaged(why.data());
}

/// After these warnings the library makes pixels up.
void reject_gaps(j_common_ptr jpeg, int /*level*/) {
  for (const int gap : {JWRN_JPEG_EOF, JWRN_HIT_MARKER, JWRN_HUFF_BAD_CODE, JWRN_MUST_RESYNC}) {
    if (jpeg->err->msg_code == gap) reject(jpeg);
  }
}

}  // namespace

bool is_jpeg(std::string_view head) {
  return head.starts_with("\xFF\xD8\xFF");
}

void decode_jpeg(const InputFile& file, ImageSink& sink) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(
      std::fopen(file.path().c_str(), "rbe"), std::fclose);
  if (!stream) reject_damaged("it vanished while being read");
  jpeg_error_mgr errors{};
  jpeg_decompress_struct jpeg{.err = jpeg_std_error(&errors)};
  errors.error_exit = reject;
  errors.emit_message = reject_gaps;
  jpeg_create_decompress(&jpeg);
  const std::unique_ptr<jpeg_decompress_struct, void (*)(j_decompress_ptr)> owner(
      &jpeg, jpeg_destroy_decompress);
  jpeg_stdio_src(&jpeg, stream.get());
  jpeg_read_header(&jpeg, TRUE);
  if (jpeg.num_components != 1 && jpeg.num_components != 3) {
    throw Error(Failure::kInput, "this JPEG is neither grey nor RGB; save it as PNG");
  }

  ImageShape shape{jpeg.image_width, jpeg.image_height, jpeg.num_components};
  if (jpeg_has_multiple_scans(&jpeg) != 0)
    shape.decoder_bytes = sizeof(JCOEF) * shape.width * shape.height * shape.channels;
  sink.begin(shape);
  jpeg_start_decompress(&jpeg);
  std::vector<JSAMPLE> row(shape.width * shape.channels);
  for (JSAMPROW first = row.data(); jpeg.output_scanline < shape.height;) {
    jpeg_read_scanlines(&jpeg, &first, 1);
    sink.row(std::vector<std::uint16_t>(row.begin(), row.end()));
  }
  jpeg_finish_decompress(&jpeg);
}

}  // namespace prm
