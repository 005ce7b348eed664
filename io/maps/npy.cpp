// The format of numpy.lib.format: a signature, a version, and a Python dictionary as text.

#include <fmt/core.h>

#include "io/maps/arrays/array_map.hpp"
#include "io/maps/arrays/streamed_array.hpp"
#include "io/text/fields.hpp"
#include "kernels/base/limits.hpp"

namespace prm {
namespace {

constexpr std::string_view kSignature = "\x93NUMPY";
constexpr std::string_view kBadHeader = "its header is wrong";

/// The dictionary from where the key's value starts.
std::string_view after_key(std::string_view dictionary, std::string_view key) {
  const std::size_t colon = dictionary.find(':', dictionary.find(key));
  if (colon == std::string_view::npos) reject_damaged(kBadHeader);
  return trim(dictionary.substr(colon + 1));
}

std::vector<std::uint64_t> parse_shape(std::string_view text) {
  const std::size_t close = text.find(')');
  if (!text.starts_with('(') || close == std::string_view::npos) reject_damaged(kBadHeader);
  std::string numbers(text.substr(1, close - 1));
  // Python 2 put an L after long integers.
  std::ranges::replace_if(numbers, [](char c) { return c == ',' || c == 'L'; }, ' ');
  std::vector<std::uint64_t> shape;
  for (const std::string_view word : split_words(numbers)) {
    const std::int64_t length = parse_integer(word).value_or(-1);
    if (length < 0) reject_damaged(kBadHeader);
    shape.push_back(length);
  }
  return shape;
}

/// From a quoted byte order, kind and width, such as '<f8'.
Encoding parse_encoding(std::string_view text) {
  using enum ElementType;
  constexpr std::pair<std::string_view, ElementType> kTypes[] = {
      {"b1", kUint8},  {"i1", kInt8},    {"u1", kUint8},   {"i2", kInt16},
      {"u2", kUint16}, {"i4", kInt32},   {"u4", kUint32},  {"i8", kInt64},
      {"u8", kUint64}, {"f2", kFloat16}, {"f4", kFloat32}, {"f8", kFloat64}};
  for (const auto& [code, type] : kTypes) {
    if (text.size() >= 5 && text.substr(2, 2) == code && text[4] == text[0]) {
      return {type, text[1] == '>'};
    }
  }
  throw Error(
      Failure::kInput,
      fmt::format("its type is {}; save it as booleans, integers, float32 or float64, as in "
                  "numpy.save(file, array.astype('float32'))",
                  excerpt(text.substr(0, text.find(',')))));
}

}  // namespace

bool is_npy(std::string_view head) {
  return head.starts_with(kSignature);
}

LoadedMap read_npy(const MapRequest& request) {
  const InputFile& file = request.file;
  std::array<std::byte, 6> preamble{};
  file.read(kSignature.size(), preamble);
  // Version 1 has a 16-bit header length, and later ones a 32-bit one.
  const bool first_version = preamble[0] == std::byte{1};
  const std::uint64_t header_start = kSignature.size() + (first_version ? 4 : 6);
  const std::uint64_t header_size =
      first_version ? load<std::uint16_t>(&preamble[2]) : load<std::uint32_t>(&preamble[2]);
  file.require(header_start, header_size);
  if (header_size > limits::kLineBytes) reject_damaged(kBadHeader);
  const std::string header = file.bytes(header_start, header_size);

  Variable variable{.name = "array",
                    .shape = parse_shape(after_key(header, "shape")),
                    .column_major = after_key(header, "fortran_order").starts_with("True")};
  const std::uint64_t start = header_start + header_size;
  const StreamedArray::Source source{
      {start, file.size() - start}, 0, variable.size(), parse_encoding(after_key(header, "descr"))};
  variable.opener = [&] { return std::make_unique<StreamedArray>(source, request); };

  LoadedMap loaded =
      read_array_map(variable, arrangement_of(variable, "zyx", request.overrides), {}, {}, request);
  loaded.format = "NumPy";
  loaded.dataset.clear();
  return loaded;
}

}  // namespace prm
