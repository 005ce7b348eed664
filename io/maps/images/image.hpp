#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "io/maps/input_file.hpp"

namespace prm {

struct ImageShape {
  std::uint64_t width = 0;
  std::uint64_t height = 0;
  int channels = 1;                 ///< Grey, grey and alpha, RGB, or RGB and alpha.
  std::uint32_t white = 255;        ///< The highest sample.
  std::uint64_t decoder_bytes = 0;  ///< What the decoder holds, if more than a few rows.
};

/// Where a decoder's pixels go.
class ImageSink {
 public:
  virtual ~ImageSink() = default;

  /// Throws for a size past the limits, so decoders call it before they allocate.
  virtual void begin(const ImageShape& shape) = 0;
  /// Each row once, from the top. No sample is above `white`.
  virtual void row(std::span<const std::uint16_t> samples) = 0;
};

// Decoders throw kInput for a file that is damaged or ends too soon.
bool is_png(std::string_view head);
void decode_png(const InputFile& file, ImageSink& sink);
bool is_pnm(std::string_view head);
void decode_pnm(const InputFile& file, ImageSink& sink);
bool is_jpeg(std::string_view head);
void decode_jpeg(const InputFile& file, ImageSink& sink);
bool is_bmp(std::string_view head);
void decode_bmp(const InputFile& file, ImageSink& sink);

}  // namespace prm
