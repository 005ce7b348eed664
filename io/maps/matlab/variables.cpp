#include "io/maps/matlab/variables.hpp"

#include <fmt/core.h>

#include "io/text/fields.hpp"

namespace prm {
namespace {

/// From version 5 on, the header is 124 bytes of text and offsets, the version, and "MI", both as
/// 16-bit numbers in the file's byte order.
constexpr std::size_t kVersionAt = 124;
constexpr std::size_t kHeaderBytes = 128;
constexpr std::uint16_t kLevel5 = 0x100;
constexpr std::uint16_t kHdf5 = 0x200;

bool is_big_endian(std::string_view head) {
  return head[kVersionAt + 2] == 'M';
}

std::uint16_t version_of(std::string_view head) {
  if (head.size() < kHeaderBytes) return 0;
  const std::string_view mark = head.substr(kVersionAt + 2, 2);
  return mark == "IM" || mark == "MI" ? load<std::uint16_t>(&head[kVersionAt], is_big_endian(head))
                                      : 0;
}

}  // namespace

bool is_matlab(std::string_view head) {
  return version_of(head) == kLevel5 || version_of(head) == kHdf5 || is_mat4(head);
}

Workspace open_workspace(const MapRequest& request) {
  const std::string head = request.file.bytes(0, kHeaderBytes);
  if (version_of(head) == kLevel5) {
    return {"MATLAB v6 or v7", mat5_variables(request, is_big_endian(head))};
  }
  if (version_of(head) != kHdf5) return {"MATLAB v4", mat4_variables(request)};
  auto file = std::make_unique<hdf5::File>(hdf5::File::open(request.file.path()));
  std::vector<Variable> variables = mat73_variables(*file, request);
  return {"MATLAB v7.3", std::move(variables), std::move(file)};
}

Variable unreadable_variable(const std::string& name, std::string_view what) {
  return {.name = name,
          .problem = fmt::format("{} is {}, not a real numeric or logical array; save the array as "
                                 "a variable of its own",
                                 excerpt(name), what)};
}

Variable object_variable(const std::string& name, std::string_view class_name) {
  const std::string lower = lower_case(class_name);
  Variable variable = unreadable_variable(name, "an object of class " + excerpt(class_name));
  if (lower.find("occupancy") == std::string::npos) return variable;

  variable.meant_as_map = true;
  variable.problem = fmt::format(
      "{} is a toolbox object of class {}, not an array; in MATLAB, {}", excerpt(name),
      excerpt(class_name),
      lower.ends_with("3d")
          ? "save it as an OctoMap with exportOccupancyMap3D(map, 'map.ot'), or fill an array "
            "A(y, x, z) with checkOccupancy and save('map.mat', 'A')"
          : fmt::format("save it with A = flipud(occupancyMatrix(map{})); Resolution = "
                        "map.Resolution; GridLocationInWorld = map.GridLocationInWorld; "
                        "save('map.mat', 'A', 'Resolution', 'GridLocationInWorld')",
                        lower.find("binary") == std::string::npos ? ", 'ternary'" : ""));
  return variable;
}

}  // namespace prm
