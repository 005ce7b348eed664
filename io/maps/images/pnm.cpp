// Netpbm's grey and colour formats, as text (P2, P3) and binary (P5, P6). stb_image reads no text,
// and ignores the highest value that the header states.

#include <fmt/core.h>

#include <charconv>
#include <vector>

#include "io/maps/arrays/values.hpp"
#include "io/maps/images/image.hpp"
#include "kernels/model/limits.hpp"

namespace prm {
namespace {

constexpr std::string_view kSpace = " \t\r\n\v\f";

void skip_to(std::string_view& rest, std::size_t position) {
  rest.remove_prefix(std::min(rest.size(), position));
}

void skip_comment(std::string_view& rest) {
  if (rest.starts_with('#')) skip_to(rest, rest.find_first_of("\r\n"));
}

std::uint64_t take_number(std::string_view& rest) {
  do {
    skip_comment(rest);
    skip_to(rest, rest.find_first_not_of(kSpace));
  } while (rest.starts_with('#'));
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
  if (error != std::errc()) {
    reject_damaged(rest.empty() ? "it ends too soon"
                                : "it has something else where a number belongs");
  }
  rest.remove_prefix(end - rest.data());
  return number;
}

}  // namespace

bool is_pnm(std::string_view head) {
  return head.size() > 2 && head[0] == 'P' &&
         std::string_view("2356").find(head[1]) != std::string_view::npos &&
         (kSpace.find(head[2]) != std::string_view::npos || head[2] == '#');
}

void decode_pnm(const InputFile& file, ImageSink& sink) {
  std::string bytes = file.bytes(0, limits::kLineBytes);
  const bool binary = bytes[1] >= '5';
  std::string_view rest = std::string_view(bytes).substr(2);
  ImageShape shape{take_number(rest), take_number(rest),
                   bytes[1] == '3' || bytes[1] == '6' ? 3 : 1};
  const std::uint64_t white = take_number(rest);
  if (white == 0 || white > 65535) reject_damaged(fmt::format("its highest value is {}", white));
  shape.white = static_cast<std::uint32_t>(white);
  shape.decoder_bytes = binary ? 0 : file.size();
  sink.begin(shape);

  const std::size_t width = white > 255 ? 2 : 1;
  std::vector<std::uint16_t> samples(shape.width * shape.channels);
  const std::uint64_t row_bytes = samples.size() * width;
  skip_comment(rest);
  // One space follows the header, for the first sample may look like one too.
  std::uint64_t start = bytes.size() - rest.size() + 1;
  if (rest.starts_with("\r\n") && file.size() == start + 1 + row_bytes * shape.height) ++start;
  if (binary) {
    file.require(start, row_bytes * shape.height);
  } else {
    rest = bytes = file.bytes(start - 1, file.size());
  }
  for (std::uint64_t y = 0; y < shape.height; ++y) {
    if (binary) rest = bytes = file.bytes(start + y * row_bytes, row_bytes);
    std::uint64_t highest = 0;
    for (std::size_t index = 0; index < samples.size(); ++index) {
      const std::uint64_t sample = !binary      ? take_number(rest)
                                   : width == 2 ? load<std::uint16_t>(&rest[2 * index], true)
                                                : static_cast<std::uint8_t>(rest[index]);
      highest = std::max(highest, sample);
      samples[index] = static_cast<std::uint16_t>(sample);
    }
    if (highest > white)
      reject_damaged(fmt::format("a pixel is {}, above its highest value {}", highest, white));
    sink.row(samples);
  }
}

}  // namespace prm
