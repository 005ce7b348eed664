#include <optional>

#include "io/maps/arrays/streamed_array.hpp"
#include "io/maps/matlab/variables.hpp"
#include "kernels/base/sizes.hpp"

namespace prm {
namespace {

constexpr std::size_t kMat4HeaderBytes = 20;
constexpr std::uint32_t kLongestMat4Name = 256;

/// Five 32-bit numbers before each matrix; the format has no signature besides.
struct Header {
  Encoding encoding;
  bool dense = false;
  std::uint64_t rows = 0;
  std::uint64_t columns = 0;
  std::uint64_t parts = 1;  ///< 2 if it is complex.
  std::string name;
};

std::optional<Header> parse_header(std::string_view bytes) {
  constexpr ElementType kTypes[] = {ElementType::kFloat64, ElementType::kFloat32,
                                    ElementType::kInt32,   ElementType::kInt16,
                                    ElementType::kUint16,  ElementType::kUint8};
  if (bytes.size() < kMat4HeaderBytes) return std::nullopt;
  const bool big_endian = load<std::uint32_t>(bytes.data()) >= 1000;
  const auto number = [&](int index) { return load<std::uint32_t>(&bytes[4 * index], big_endian); };
  // The first number's decimal digits are byte order, 0, type and kind (dense, text, sparse).
  const std::uint32_t type = (number(0) - (big_endian ? 1000 : 0)) / 10;
  const std::uint32_t kind = number(0) % 10;
  const std::string_view name =
      bytes.substr(kMat4HeaderBytes, std::min(number(4), kLongestMat4Name));
  if (type >= std::size(kTypes) || kind > 2 || number(3) > 1 || name.size() != number(4) ||
      name.size() < 2 || name.find('\0') != name.size() - 1) {
    return std::nullopt;
  }
  return Header{{kTypes[type], big_endian},
                kind == 0,
                number(1),
                number(2),
                1 + number(3),
                std::string(name.substr(0, name.size() - 1))};
}

}  // namespace

bool is_mat4(std::string_view head) {
  return parse_header(head).has_value();
}

std::vector<Variable> mat4_variables(const MapRequest& request) {
  std::vector<Variable> variables;
  for (std::uint64_t offset = 0; offset < request.file.size();) {
    request.monitor.check();
    const auto header =
        parse_header(request.file.bytes(offset, kMat4HeaderBytes + kLongestMat4Name));
    if (!header) reject_damaged("a variable's header is wrong");
    const std::uint64_t count = header->rows * header->columns;
    const Region region{
        offset + kMat4HeaderBytes + header->name.size() + 1,
        saturated_product(std::array{count, header->parts, size_of(header->encoding.type)})};
    request.file.require(region.offset, region.size);
    offset = region.offset + region.size;

    if (!header->dense || header->parts != 1) {
      variables.push_back(
          unreadable_variable(header->name, "text, complex, or sparse in version 4"));
      continue;
    }
    const StreamedArray::Source source{region, 0, count, header->encoding};
    variables.push_back({.name = header->name,
                         .shape = {header->rows, header->columns},
                         .column_major = true,
                         .single_precision = header->encoding.type == ElementType::kFloat32,
                         .opener = [source, &request] {
                           return std::make_unique<StreamedArray>(source, request);
                         }});
  }
  return variables;
}

}  // namespace prm
