#include "io/maps/npy.hpp"

// The format of numpy.lib.format: a signature, a version, and a Python dictionary as text.
// A .npz is a ZIP archive of such files.

#include <fmt/core.h>
#include <zip.h>

#include "io/earth/georeference.hpp"
#include "io/maps/arrays/array_map.hpp"
#include "io/maps/arrays/streamed_array.hpp"
#include "io/maps/flatten.hpp"
#include "io/text/fields.hpp"
#include "kernels/model/limits.hpp"

namespace prm {
namespace {

constexpr std::string_view kNpySignature = "\x93NUMPY";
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

Variable npy_variable(const std::string& name, const Region& region, const MapRequest& request) {
  ByteStream stream(request.file, region, request.monitor);
  // Version 1 has a 16-bit header length, and later ones a 32-bit one.
  const bool first_version = stream.read(kNpySignature.size() + 2)[kNpySignature.size()] == 1;
  const std::uint32_t length = first_version ? load<std::uint16_t>(stream.read(2).data())
                                             : load<std::uint32_t>(stream.read(4).data());
  if (length > limits::kLineBytes) reject_damaged(kBadHeader);
  const std::string header = stream.read(length);

  Variable variable{.name = name,
                    .shape = parse_shape(after_key(header, "shape")),
                    .column_major = after_key(header, "fortran_order").starts_with("True")};
  try {
    const StreamedArray::Source source{region, stream.position(), variable.size(),
                                       parse_encoding(after_key(header, "descr"))};
    variable.opener = [source, &request] {
      return std::make_unique<StreamedArray>(source, request);
    };
  } catch (const Error& error) {
    variable.problem = error.what();
  }
  return variable;
}

class ArrayInMemory : public Array {
 public:
  ArrayInMemory(Values values, std::int64_t count, const MapReading& reading)
      : values_(values), count_(count), reading_(reading) {}

  void read_cells(ArrayCells& cells) const override {
    cells.add_all(values_, count_, reading_.pool, reading_.monitor);
  }
  std::vector<double> read_runs(std::span<const Run> runs) const override {
    std::vector<double> result;
    for (const auto [first, count] : runs) {
      for (std::int64_t i = 0; i < count; ++i) result.push_back(values_[first + i]);
    }
    return result;
  }

 private:
  Values values_;
  std::int64_t count_;
  const MapReading& reading_;
};

LoadedMap read_numpy_map(const Variable& variable, const MapReading& reading) {
  const ArrayGrid grid = grid_of(variable, "zyx", reading.overrides);
  LoadedMap loaded = read_array_map(variable, grid, {}, reading);
  loaded.format = "NumPy";
  return loaded;
}

StridedCells strided_cells(const NumpyArray& array, const Variable& variable,
                           const ArrayGrid& grid) {
  StridedCells cells{array.values, parse_encoding(array.descr).type, grid.extent};
  std::vector<std::size_t> fastest_first = map_axes(variable);
  if (!array.fortran_order) std::ranges::reverse(fastest_first);
  for (std::size_t i = 0; i < fastest_first.size(); ++i)
    cells.strides[grid.layout.axes[i]] = array.strides[fastest_first[i]];
  return cells;
}

Unpacker open_member(zip_t* archive, std::uint64_t index) {
  zip_file_t* opened = zip_fopen_index(archive, index, 0);
  if (opened == nullptr) reject_damaged(zip_strerror(archive));
  return [member = std::shared_ptr<zip_file_t>(opened, zip_fclose)](std::span<std::byte> bytes) {
    // After a short read, libzip reports a wrong checksum only to the next.
    std::size_t done = 0;
    for (zip_int64_t count = 1; count > 0 && done < bytes.size(); done += count) {
      count = zip_fread(member.get(), &bytes[done], bytes.size() - done);
      if (count < 0) reject_damaged(zip_file_strerror(member.get()));
    }
    return done;
  };
}

}  // namespace

bool is_npy(std::string_view head) {
  return head.starts_with(kNpySignature);
}

LoadedMap read_npy(const MapRequest& request) {
  LoadedMap loaded =
      read_numpy_map(npy_variable("array", {0, request.file.size()}, request), request);
  loaded.dataset.clear();
  return loaded;
}

Map map_from_numpy(const NumpyArray& array, double yaw, const MapReading& reading) {
  reading.overrides.validate();
  Variable variable{.name = "cells",
                    .shape = array.shape,
                    .column_major = array.fortran_order,
                    .is_tensor = array.is_tensor};
  variable.opener = [&] {
    return std::make_unique<ArrayInMemory>(Values{array.values, parse_encoding(array.descr)},
                                           variable.size(), reading);
  };
  ArrayGrid grid = grid_of(variable, "zyx", reading.overrides);
  grid.placement.yaw = yaw;
  const CellReader elsewhere = [&](const ValueRule& rule) {
    const StridedCells cells = strided_cells(array, variable, grid);
    return array.classify(cells, rule.free_range(cells.type));
  };
  Map map =
      read_array_map(variable, grid, {}, reading, array.classify != nullptr ? elsewhere : nullptr)
          .map;
  place_on_earth(map, reading.overrides.georeference);
  if (reading.overrides.flatten) flatten(map, *reading.overrides.flatten, reading.monitor);
  map.freeze();
  return map;
}

bool is_npz(std::string_view head) {
  return head.starts_with("PK\3\4") && head.find(".npy") != std::string_view::npos;
}

LoadedMap read_npz(const MapRequest& request) {
  const std::unique_ptr<zip_t, void (*)(zip_t*)> archive(
      zip_open(request.file.path().c_str(), ZIP_RDONLY, nullptr), zip_discard);
  if (!archive) reject_damaged("it is no whole ZIP archive");
  if (const zip_int64_t members = zip_get_num_entries(archive.get(), 0);
      members > limits::kNpzMembers) {
    throw Error(Failure::kLimit,
                fmt::format("it has {} members, past the limit of {}; save the map "
                            "alone, with numpy.save",
                            members, limits::kNpzMembers));
  }
  std::vector<Variable> variables;
  for (std::uint64_t index = 0; const char* file = zip_get_name(archive.get(), index, 0); ++index) {
    std::filesystem::path name = file;
    if (name.extension() != ".npy") continue;
    const Region region{.size = request.file.size(),
                        .open = [&archive, index] { return open_member(archive.get(), index); }};
    variables.push_back(npy_variable(name.replace_extension(), region, request));
  }
  return read_numpy_map(choose_variable(variables, request.overrides.dataset, request.monitor),
                        request);
}

}  // namespace prm
