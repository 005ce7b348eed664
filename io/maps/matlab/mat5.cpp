// The level 5 format of MathWorks' "MAT-File Format". It is read here rather than by matio, which
// inflates a compressed variable from its start for every part that is asked of it: a large map
// would have to be held whole, as doubles.

#include <fmt/core.h>

#include "io/maps/arrays/streamed_array.hpp"
#include "io/maps/matlab/variables.hpp"
#include "kernels/model/limits.hpp"

namespace prm {
namespace {

constexpr std::uint64_t kFileHeaderBytes = 128;
constexpr std::uint64_t kTagBytes = 8;
constexpr std::uint32_t kMatrixType = 14;
constexpr std::uint32_t kCompressedType = 15;
constexpr std::uint32_t kComplexFlag = 0x800;
constexpr std::uint32_t kLogicalFlag = 0x200;
constexpr std::size_t kLongestName = 1024;
constexpr std::size_t kMostAxes = 64;

enum ArrayClass : std::uint8_t {
  kCell = 1,
  kStruct = 2,
  kObject = 3,
  kChar = 4,
  kSparse = 5,
  kDouble = 6,
  kSingle = 7,
  kUint64 = 15,
  kOpaque = 17,
};

/// A tagged piece of data. Positions are those of the stream.
struct Element {
  std::uint32_t type = 0;
  std::uint64_t start = 0;
  std::uint64_t size = 0;
  std::uint64_t end = 0;  ///< With its padding.
};

ElementType element_type(const Element& element) {
  using enum ElementType;
  // MATLAB stores an array in the smallest type that holds its values, whatever its class.
  constexpr std::pair<std::uint32_t, ElementType> kTypes[] = {
      {1, kInt8},   {2, kUint8},   {3, kInt16},   {4, kUint16}, {5, kInt32},
      {6, kUint32}, {7, kFloat32}, {9, kFloat64}, {12, kInt64}, {13, ElementType::kUint64}};
  for (const auto& [number, type] : kTypes) {
    if (number == element.type) return type;
  }
  reject_damaged(fmt::format("an array has the unknown type {}", element.type));
}

/// Lists the matrix that one top-level element holds.
class MatrixParser {
 public:
  MatrixParser(const MapRequest& request, const Region& region, bool big_endian,
               std::vector<Variable>& variables)
      : request_(request),
        region_(region),
        big_endian_(big_endian),
        stream_(request.file, region, request.monitor),
        variables_(variables) {}

  /// A top-level matrix carries its own name; a field is given one.
  void parse(const std::string& name, int depth) {
    check_nesting(depth);
    if (name.size() > kLongestName) reject_damaged("a field's name is too long");
    const Element matrix = next_element();
    if (matrix.type != kMatrixType) reject_damaged("a variable is not a matrix");
    // A field that was never set is an empty element.
    if (matrix.size > 0) parse_content(name, depth);
    next_ = matrix.end;
  }

 private:
  void parse_content(const std::string& name, int depth) {
    next_ = stream_.position();
    const std::vector<std::uint64_t> header = read_integers(2);
    if (header.empty()) reject_damaged("a matrix has no class");
    const auto flags = static_cast<std::uint32_t>(header.front());
    const std::uint8_t kind = flags & 0xFF;
    Variable variable{.column_major = true, .single_precision = kind == kSingle};
    if (kind != kOpaque) variable.shape = read_integers(kMostAxes);
    const std::string own_name = read_text(kLongestName);
    variable.name = depth == 0 ? own_name : name;
    // The contents of objects lie in a variable without a name.
    if (variable.name.empty()) return;

    if (kind == kStruct && variable.size() == 1) {
      parse_fields(variable.name, depth);
    } else if (kind == kOpaque || kind == kObject) {
      if (kind == kOpaque) read_text(kLongestName);  // The object system, "MCOS".
      variables_.push_back(object_variable(variable.name, read_text(kLongestName)));
    } else if (kind < kSparse || kind > kUint64 || (flags & kComplexFlag) != 0) {
      variables_.push_back(unreadable_variable(variable.name, describe(kind)));
    } else {
      variable.opener = kind == kSparse ? sparse_opener(variable, (flags & kLogicalFlag) != 0)
                                        : dense_opener(variable);
      variables_.push_back(std::move(variable));
    }
  }

  static std::string_view describe(std::uint8_t kind) {
    if (kind == kCell) return "a cell array";
    if (kind == kStruct) return "an array of structs";
    if (kind == kChar) return "text";
    return kind >= kSparse && kind <= kUint64 ? "complex" : "a function or the like";
  }

  void parse_fields(const std::string& name, int depth) {
    const std::vector<std::uint64_t> width = read_integers(1);
    const std::string names = read_text(limits::kLineBytes);
    if (names.empty()) return;
    if (width.empty() || width[0] == 0 || width[0] > kLongestName) {
      reject_damaged("a struct's field names are wrong");
    }
    for (std::size_t first = 0; first < names.size(); first += width[0]) {
      const std::string padded = names.substr(first, width[0]);
      parse(name + '.' + padded.substr(0, padded.find('\0')), depth + 1);
    }
  }

  StreamedArray::Source source_of(const Element& element, ElementType type) const {
    return {region_, element.start, element.size / size_of(type), {type, big_endian_}};
  }
  StreamedArray::Source next_source() {
    const Element element = next_element();
    return source_of(element, element_type(element));
  }

  Variable::Opener dense_opener(const Variable& variable) {
    return [source = next_source(), size = variable.size(), &request = request_] {
      if (source.count != size) reject_damaged("an array's values do not match its size");
      return std::make_unique<StreamedArray>(source, request);
    };
  }

  Variable::Opener sparse_opener(const Variable& variable, bool logical) {
    if (variable.shape.size() != 2) reject_damaged("a sparse matrix is not 2D");
    const StreamedArray::Source rows = next_source();
    const StreamedArray::Source starts = next_source();
    const Element data = next_element();
    // MATLAB tags a logical matrix's values as doubles, but writes them as bytes.
    const bool bytes = logical && data.size <= rows.count;
    const auto values = source_of(data, bytes ? ElementType::kUint8 : element_type(data));
    return [=, shape = variable.shape, &request = request_] {
      const auto read = [&](const StreamedArray::Source& source) {
        const Run all{0, static_cast<std::int64_t>(source.count)};
        return StreamedArray(source, request).read_runs({&all, 1});
      };
      request.reserve(kBytesPerSparseValue * values.count);
      return make_sparse_array(shape[0], shape[1], read(rows), read(starts), read(values),
                               request.monitor);
    };
  }

  std::uint32_t read_word() { return load<std::uint32_t>(stream_.read(4).data(), big_endian_); }

  /// Leaves the stream at the element's data.
  Element next_element() {
    stream_.skip_to(next_);
    const std::uint32_t first = read_word();
    // Up to four bytes of data share the tag, with their count in the first word's upper half.
    const bool small = first >> 16 != 0;
    Element element{.type = first & 0xFFFF, .size = small ? first >> 16 : read_word()};
    if (small && element.size > 4) reject_damaged("an element's tag is wrong");
    element.start = stream_.position();
    element.end = element.start + (small ? 4 : divide_up(element.size, kTagBytes) * kTagBytes);
    next_ = element.end;
    return element;
  }

  std::string read_text(std::size_t most) {
    const Element element = next_element();
    if (element.size > most) reject_damaged("a name or a list of sizes is too long");
    return stream_.read(element.size);
  }

  std::vector<std::uint64_t> read_integers(std::size_t most) {
    const std::string bytes = read_text(4 * most);
    std::vector<std::uint64_t> integers;
    for (std::size_t first = 0; first + 4 <= bytes.size(); first += 4) {
      integers.push_back(load<std::uint32_t>(&bytes[first], big_endian_));
    }
    return integers;
  }

  const MapRequest& request_;
  Region region_;
  bool big_endian_;
  ByteStream stream_;
  std::vector<Variable>& variables_;
  /// Where the next element starts. Skipping waits until then, as it may mean inflating a lot.
  std::uint64_t next_ = 0;
};

}  // namespace

std::vector<Variable> mat5_variables(const MapRequest& request, bool big_endian) {
  std::vector<Variable> variables;
  for (std::uint64_t offset = kFileHeaderBytes; offset < request.file.size();) {
    std::array<std::byte, kTagBytes> tag{};
    request.file.read(offset, tag);
    const bool compressed = load<std::uint32_t>(tag.data(), big_endian) == kCompressedType;
    const std::uint64_t size = load<std::uint32_t>(&tag[4], big_endian);
    const Region region =
        compressed ? Region{offset + kTagBytes, size, true} : Region{offset, kTagBytes + size};
    MatrixParser(request, region, big_endian, variables).parse("", 0);
    offset += kTagBytes + size;
  }
  return variables;
}

}  // namespace prm
