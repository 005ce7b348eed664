#include <stb/stb_image.h>

#include <climits>
#include <cstdlib>
#include <memory>
#include <utility>
#include <vector>

#include "io/maps/arrays/values.hpp"
#include "io/maps/images/image.hpp"
#include "kernels/base/error.hpp"

namespace prm {
namespace {

// Offsets in the file header and the BITMAPINFOHEADER that follows it.
constexpr std::size_t kPixelsAt = 10;
constexpr std::size_t kInfoSizeAt = 14;
constexpr std::size_t kWidthAt = 18;
constexpr std::size_t kHeightAt = 22;
constexpr std::size_t kBitsAt = 28;
constexpr std::size_t kCompressionAt = 30;
constexpr std::size_t kHeaderBytes = 34;
constexpr std::uint32_t kBitFields = 3;
constexpr int kChannels = 4;

}  // namespace

bool is_bmp(std::string_view head) {
  if (!head.starts_with("BM") || head.size() < kHeaderBytes) return false;
  const auto info_size = load<std::uint32_t>(&head[kInfoSizeAt]);
  return info_size >= 40 && info_size <= 124;
}

void decode_bmp(const InputFile& file, ImageSink& sink) {
  std::string bytes = file.bytes(0, kHeaderBytes);
  // A negative height means that the top row comes first.
  const auto length = [&](std::size_t at) -> std::uint64_t {
    return std::abs(std::int64_t{load<std::int32_t>(&bytes[at])});
  };
  ImageShape shape{length(kWidthAt), length(kHeightAt), kChannels};
  shape.decoder_bytes = file.size() + shape.width * shape.height * kChannels;
  sink.begin(shape);
  const auto compression = load<std::uint32_t>(&bytes[kCompressionAt]);
  if ((compression != 0 && compression != kBitFields) || file.size() > INT_MAX) {
    throw Error(Failure::kInput, "this BMP is compressed or too large; save it as PNG");
  }
  // stb_image would make up the pixels that a short file lacks.
  const std::uint64_t row_bytes =
      (shape.width * load<std::uint16_t>(&bytes[kBitsAt]) + 31) / 32 * 4;
  if (row_bytes == 0) reject_damaged("its pixels have no bits");
  file.require(load<std::uint32_t>(&bytes[kPixelsAt]), row_bytes * shape.height);

  bytes = file.bytes(0, file.size());
  int width = 0;
  int height = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()),
                            static_cast<int>(bytes.size()), &width, &height, nullptr, kChannels),
      stbi_image_free);
  if (!pixels || std::cmp_not_equal(width, shape.width) ||
      std::cmp_not_equal(height, shape.height)) {
    reject_damaged("it is no valid BMP");
  }
  std::vector<std::uint16_t> samples(shape.width * kChannels);
  for (std::uint64_t y = 0; y < shape.height; ++y) {
    std::copy_n(pixels.get() + y * samples.size(), samples.size(), samples.begin());
    sink.row(samples);
  }
}

}  // namespace prm
