// Netpbm's grey and colour formats, as text (P2, P3) and binary (P5, P6). stb_image reads no text,
// and ignores the highest value that the header states.

#include <fmt/core.h>

#include <charconv>
#include <vector>

#include "io/maps/arrays/values.hpp"
#include "io/maps/images/image.hpp"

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

/// One space follows the header, for the first sample may look like one too.
void skip_to_samples(std::string_view& rest, std::uint64_t sample_bytes) {
  skip_comment(rest);
  skip_to(rest, rest.starts_with("\r\n") && rest.size() == sample_bytes + 2 ? 2 : 1);
  if (rest.size() < sample_bytes) {
    reject_damaged(fmt::format("it has {} of its {} bytes of pixels", rest.size(), sample_bytes));
  }
}

}  // namespace

bool is_pnm(std::string_view head) {
  return head.size() > 2 && head[0] == 'P' &&
         std::string_view("2356").find(head[1]) != std::string_view::npos &&
         (kSpace.find(head[2]) != std::string_view::npos || head[2] == '#');
}

void decode_pnm(const InputFile& file, ImageSink& sink) {
  const std::string bytes = file.bytes(0, file.size());
  const bool binary = bytes[1] >= '5';
  std::string_view rest = std::string_view(bytes).substr(2);
  ImageShape shape{take_number(rest), take_number(rest),
                   bytes[1] == '3' || bytes[1] == '6' ? 3 : 1};
  const std::uint64_t white = take_number(rest);
  if (white == 0 || white > 65535) reject_damaged(fmt::format("its highest value is {}", white));
  shape.white = static_cast<std::uint32_t>(white);
  sink.begin(shape);

  const std::size_t width = white > 255 ? 2 : 1;
  std::vector<std::uint16_t> samples(shape.width * shape.channels);
  if (binary) skip_to_samples(rest, samples.size() * shape.height * width);
  for (std::uint64_t y = 0; y < shape.height; ++y) {
    std::uint64_t highest = 0;
    for (std::size_t index = 0; index < samples.size(); ++index) {
      const std::uint64_t sample = !binary      ? take_number(rest)
                                   : width == 2 ? load<std::uint16_t>(&rest[2 * index], true)
                                                : static_cast<std::uint8_t>(rest[index]);
      highest = std::max(highest, sample);
      samples[index] = static_cast<std::uint16_t>(sample);
    }
    if (binary) rest.remove_prefix(samples.size() * width);
    if (highest > white)
      reject_damaged(fmt::format("a pixel is {}, above its highest value {}", highest, white));
    sink.row(samples);
  }
}

}  // namespace prm
