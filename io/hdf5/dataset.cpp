#include "io/hdf5/dataset.hpp"

#include <fmt/core.h>

#include <array>

#include "kernels/base/sizes.hpp"

namespace prm::hdf5 {
namespace {

constexpr std::string_view kInspect = "inspect";

}  // namespace

Dataset::Dataset(Handle handle, std::string path, Failure failure)
    : Object(std::move(handle), std::move(path), failure) {
  // This comes first, since even asking for a virtual dataset's shape may open other files.
  const Handle properties = creation_properties();
  if (check(H5Pget_layout(properties.id()), kInspect) == H5D_VIRTUAL ||
      check(H5Pget_external_count(properties.id()), kInspect) > 0) {
    throw Error(failure, fmt::format("{} keeps its values in other files (external storage or a "
                                     "virtual dataset), which are not followed; copy them in with "
                                     "`h5repack -l CONTI IN OUT`",
                                     this->path()));
  }
  const Handle space = own(H5Dget_space(id()), H5Sclose, kInspect);
  shape_.resize(check(H5Sget_simple_extent_ndims(space.id()), kInspect));
  check(H5Sget_simple_extent_dims(space.id(), shape_.data(), nullptr), kInspect);
  if (H5Sget_simple_extent_type(space.id()) == H5S_NULL) shape_ = {0};
  size_ = saturated_product(shape_);
}

Handle Dataset::type() const {
  return own(H5Dget_type(id()), H5Tclose, kInspect);
}

Handle Dataset::creation_properties() const {
  return own(H5Dget_create_plist(id()), H5Pclose, kInspect);
}

std::vector<std::string> Dataset::scale_paths() const {
  std::vector<std::string> paths(shape_.size());
  constexpr const char* kScales = "DIMENSION_LIST";
  if (!has_attribute(kScales) || attribute_size(kScales) != paths.size()) return paths;
  const Handle references = own(H5Tvlen_create(H5T_STD_REF_OBJ), H5Tclose, kInspect);
  std::vector<hvl_t> lists(paths.size());
  // Copying a dataset to another file leaves its references dangling, so none of this is an error.
  if (H5Aread(open_attribute(kScales).id(), references.id(), lists.data()) < 0) return paths;
  for (std::size_t axis = 0; axis < paths.size(); ++axis) {
    std::array<char, 1024> name{};
    if (lists[axis].len > 0) H5Rget_name(id(), H5R_OBJECT, lists[axis].p, name.data(), name.size());
    paths[axis] = name.data();
    H5free_memory(lists[axis].p);
  }
  return paths;
}

std::uint64_t Dataset::file_offset() const {
  const haddr_t offset = H5Dget_offset(id());
  check(offset == HADDR_UNDEF ? -1 : 0, "find the values of");
  return offset;
}

bool Dataset::holds(hid_t native) const {
  const Handle stored = type();
  if (H5Tget_class(stored.id()) != H5Tget_class(native)) return false;
  const Handle reordered = own(H5Tcopy(native), H5Tclose, kInspect);
  check(H5Tset_order(reordered.id(), H5Tget_order(stored.id())), kInspect);
  return check(H5Tequal(stored.id(), reordered.id()), kInspect) > 0;
}

std::vector<std::string> Dataset::read_texts() const {
  if (kind() != ValueKind::kText) throw Error(failure(), path() + " must hold text");
  const auto read_all = [](hid_t dataset, hid_t as, void* out) {
    return H5Dread(dataset, as, H5S_ALL, H5S_ALL, H5P_DEFAULT, out);
  };
  return Object::read_texts(type().id(), size_, read_all, id());
}

void Dataset::read_box(const Shape& start, const Shape& count, hid_t type, void* values) const {
  if (saturated_product(count) == 0) return;
  require_known_filters();
  const Handle memory = make_space(count);
  const Handle box = select(start, count);
  check(H5Dread(id(), type, memory.id(), box.id(), H5P_DEFAULT, values), "read");
}

void Dataset::write_box(const Shape& start, const Shape& count, hid_t type,
                        const void* values) const {
  if (saturated_product(count) == 0) return;
  const Handle memory = make_space(count);
  const Handle box = select(start, count);
  check(H5Dwrite(id(), type, memory.id(), box.id(), H5P_DEFAULT, values), "write");
}

Shape Dataset::row_count(std::uint64_t values) const {
  Shape count = shape_;
  if (!count.empty()) count.front() = size_ == 0 ? 0 : values / (size_ / shape_.front());
  if (saturated_product(count) != values) {
    throw Error(failure(), fmt::format("{} values are not whole rows of {}", values, path()));
  }
  return count;
}

Handle Dataset::select(const Shape& start, const Shape& count) const {
  Handle space = own(H5Dget_space(id()), H5Sclose, kInspect);
  if (!shape_.empty()) {
    check(H5Sselect_hyperslab(space.id(), H5S_SELECT_SET, start.data(), nullptr, count.data(),
                              nullptr),
          "select a part of");
  }
  return space;
}

void Dataset::require_known_filters() const {
  const Handle properties = creation_properties();
  const int filters = check(H5Pget_nfilters(properties.id()), kInspect);
  for (int index = 0; index < filters; ++index) {
    std::array<char, 64> name{};
    const H5Z_filter_t filter = check(H5Pget_filter2(properties.id(), index, nullptr, nullptr,
                                                     nullptr, name.size(), name.data(), nullptr),
                                      kInspect);
    if (H5Zfilter_avail(filter) > 0) continue;
    throw Error(failure(),
                fmt::format("{} is compressed with the filter '{}' (number {}), which prm cannot "
                            "decode; save it with gzip instead, in h5py compression='gzip'",
                            path(), name.data(), filter));
  }
}

}  // namespace prm::hdf5
