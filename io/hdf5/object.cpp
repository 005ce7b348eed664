#include "io/hdf5/object.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "kernels/model/limits.hpp"

namespace prm::hdf5 {
namespace {

std::string reading(const std::string& attribute) {
  return fmt::format("read the attribute '{}' of", attribute);
}

}  // namespace

bool Object::has_attribute(const std::string& name) const {
  return check(H5Aexists(id(), name.c_str()), reading(name)) > 0;
}

std::vector<std::string> Object::attribute_names() const {
  std::vector<std::string> names;
  const auto append = [](hid_t, const char* name, const H5A_info_t*, void* out) -> herr_t {
    static_cast<std::vector<std::string>*>(out)->emplace_back(name);
    return 0;
  };
  check(H5Aiterate2(id(), H5_INDEX_NAME, H5_ITER_INC, nullptr, append, &names),
        "list the attributes of");
  return names;
}

ValueKind Object::attribute_kind(const std::string& name) const {
  return kind_of(own(H5Aget_type(open_attribute(name).id()), H5Tclose, reading(name)).id());
}

std::string Object::text(const std::string& name) const {
  require_single(name);
  const Handle attribute = open_attribute(name);
  const Handle type = own(H5Aget_type(attribute.id()), H5Tclose, reading(name));
  if (kind_of(type.id()) != ValueKind::kText) {
    throw Error(failure_, fmt::format("the attribute '{}' of {} must be text", name, path_));
  }
  return read_texts(type.id(), 1, H5Aread, attribute.id()).front();
}

void Object::set_attribute(const std::string& name, std::string_view text) const {
  // MATLAB accepts its own attributes only as ASCII.
  const bool ascii = std::ranges::all_of(text, [](unsigned char c) { return c < 128; });
  const Handle type = text_type(text.size(), ascii ? H5T_CSET_ASCII : H5T_CSET_UTF8);
  write_attribute(name, type.id(), {}, std::string(text).c_str());
}

ValueKind Object::kind_of(hid_t type) {
  switch (H5Tget_class(type)) {
    case H5T_INTEGER:
    case H5T_ENUM:
    case H5T_BITFIELD:
      return ValueKind::kInteger;
    case H5T_FLOAT:
      return ValueKind::kFloat;
    case H5T_STRING:
      return ValueKind::kText;
    default:
      return ValueKind::kOther;
  }
}

Handle Object::make_space(const Shape& shape) const {
  return own(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr), H5Sclose,
             "describe an array for");
}

Handle Object::text_type(std::size_t bytes, H5T_cset_t characters) const {
  constexpr std::string_view kVerb = "describe text for";
  Handle type = own(H5Tcopy(H5T_C_S1), H5Tclose, kVerb);
  check(H5Tset_size(type.id(), std::max<std::size_t>(bytes, 1)), kVerb);
  check(H5Tset_strpad(type.id(), H5T_STR_NULLPAD), kVerb);
  check(H5Tset_cset(type.id(), characters), kVerb);
  return type;
}

std::vector<std::string> Object::read_texts(hid_t stored_type, std::size_t count,
                                            herr_t (*read)(hid_t, hid_t, void*),
                                            hid_t source) const {
  constexpr std::string_view kVerb = "read text from";
  const std::size_t width = H5Tget_size(stored_type);
  if (count > limits::kHdf5TextBytes / (width + sizeof(std::string))) {
    throw Error(Failure::kLimit, fmt::format("{} declares too much text to be read", path_));
  }
  std::vector<std::string> texts;
  if (count == 0) return texts;
  if (check(H5Tis_variable_str(stored_type), kVerb) > 0) {
    std::vector<char*> pointers(count);
    check(read(source, stored_type, static_cast<void*>(pointers.data())), kVerb);
    for (char* pointer : pointers) {
      texts.emplace_back(pointer == nullptr ? "" : pointer);
      H5free_memory(pointer);
    }
  } else {
    std::vector<char> padded(count * width);
    check(read(source, stored_type, padded.data()), kVerb);
    for (std::size_t index = 0; index < count; ++index) {
      const char* start = &padded[index * width];
      texts.emplace_back(start, strnlen(start, width));
    }
  }
  return texts;
}

Handle Object::open_attribute(const std::string& name) const {
  if (!has_attribute(name)) {
    throw Error(failure_, fmt::format("{} lacks the attribute '{}'", path_, name));
  }
  return own(H5Aopen(id(), name.c_str(), H5P_DEFAULT), H5Aclose, reading(name));
}

std::size_t Object::attribute_size(const std::string& name) const {
  const Handle space = own(H5Aget_space(open_attribute(name).id()), H5Sclose, reading(name));
  const std::size_t size = check(H5Sget_simple_extent_npoints(space.id()), reading(name));
  if (size > limits::kAttributeValues) {
    throw Error(failure_,
                fmt::format("the attribute '{}' of {} declares {} values", name, path_, size));
  }
  return size;
}

void Object::require_single(const std::string& name) const {
  if (const std::size_t size = attribute_size(name); size != 1) {
    throw Error(failure_, fmt::format("the attribute '{}' of {} holds {} values; it must hold one",
                                      name, path_, size));
  }
}

void Object::read_attribute(const std::string& name, hid_t type, void* values) const {
  if (const ValueKind kind = attribute_kind(name);
      kind != ValueKind::kInteger && kind != ValueKind::kFloat) {
    throw Error(failure_, fmt::format("the attribute '{}' of {} must be numeric", name, path_));
  }
  if (values != nullptr) check(H5Aread(open_attribute(name).id(), type, values), reading(name));
}

void Object::write_attribute(const std::string& name, hid_t type, const Shape& shape,
                             const void* values) const {
  const std::string verb = fmt::format("write the attribute '{}' of", name);
  const Handle attribute =
      own(H5Acreate2(id(), name.c_str(), type, make_space(shape).id(), H5P_DEFAULT, H5P_DEFAULT),
          H5Aclose, verb);
  if (values != nullptr) check(H5Awrite(attribute.id(), type, values), verb);
}

}  // namespace prm::hdf5
