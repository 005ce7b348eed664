#include "io/hdf5/file.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace prm::hdf5 {
namespace {

void set_up(herr_t result) {
  check(result, Failure::kRuntime, "set HDF5 up");
}

Handle new_properties(hid_t of_class) {
  return {check(H5Pcreate(of_class), Failure::kRuntime, "set HDF5 up"), H5Pclose};
}

Handle file_access() {
  prepare_library();
  Handle access = new_properties(H5P_FILE_ACCESS);
  set_up(H5Pset_file_locking(access.id(), false, true));
  return access;
}

Handle without_times(hid_t of_class) {
  Handle creation = new_properties(of_class);
  set_up(H5Pset_obj_track_times(creation.id(), false));
  return creation;
}

/// Link access that fails at a link to another file, and sets `met_one` if so.
Handle within_file(bool& met_one) {
  Handle access = new_properties(H5P_LINK_ACCESS);
  const auto refuse = [](const char*, const char*, const char*, const char*, unsigned*, hid_t,
                         void* met) -> herr_t {
    *static_cast<bool*>(met) = true;
    return -1;
  };
  set_up(H5Pset_elink_cb(access.id(), refuse, &met_one));
  return access;
}

}  // namespace

std::vector<std::string> Group::member_names() const {
  std::vector<std::string> names;
  const auto append = [](hid_t, const char* name, const H5L_info_t*, void* out) -> herr_t {
    static_cast<std::vector<std::string>*>(out)->emplace_back(name);
    return 0;
  };
  check(H5Literate(id(), H5_INDEX_NAME, H5_ITER_INC, nullptr, append, &names), "list");
  return names;
}

Member Group::member(const std::string& name) const {
  bool external = false;
  const Handle access = within_file(external);
  const Handle object(H5Oopen(id(), name.c_str(), access.id()), H5Oclose);
  if (external) return Member::kExternalLink;
  if (object.id() < 0) {
    // A hard link whose object does not open is damage; a soft link may simply dangle.
    H5L_info_t link{};
    if (H5Lget_info(id(), name.c_str(), &link, access.id()) < 0 || link.type != H5L_TYPE_HARD) {
      return Member::kMissing;
    }
    own(H5Oopen(id(), name.c_str(), access.id()), H5Oclose, "open " + name + " in");
  }
  const H5I_type_t type = H5Iget_type(object.id());
  if (type == H5I_GROUP) return Member::kGroup;
  return type == H5I_DATASET ? Member::kDataset : Member::kOther;
}

Group Group::group(const std::string& name) const {
  require(name, Member::kGroup);
  return {own(H5Gopen2(id(), name.c_str(), H5P_DEFAULT), H5Gclose, "open " + name + " in"),
          path_of(name), failure()};
}

Dataset Group::dataset(const std::string& name) const {
  require(name, Member::kDataset);
  return {own(H5Dopen2(id(), name.c_str(), H5P_DEFAULT), H5Dclose, "open " + name + " in"),
          path_of(name), failure()};
}

Group Group::create_group(const std::string& name) const {
  const Handle creation = without_times(H5P_GROUP_CREATE);
  return {own(H5Gcreate2(id(), name.c_str(), H5P_DEFAULT, creation.id(), H5P_DEFAULT), H5Gclose,
              "create " + name + " in"),
          path_of(name), failure()};
}

Dataset Group::create_dataset(const std::string& name, hid_t type, const Shape& shape,
                              const Storage& storage) const {
  const Handle creation = without_times(H5P_DATASET_CREATE);
  set_up(H5Pset_fill_time(creation.id(), H5D_FILL_TIME_NEVER));
  if (!storage.chunk.empty() && std::ranges::count(shape, 0) == 0) {
    Shape chunk(shape.size());
    std::ranges::transform(shape, storage.chunk, chunk.begin(), std::ranges::min);
    set_up(H5Pset_chunk(creation.id(), static_cast<int>(chunk.size()), chunk.data()));
    if (storage.shuffle) set_up(H5Pset_shuffle(creation.id()));
    if (storage.deflate_level > 0) set_up(H5Pset_deflate(creation.id(), storage.deflate_level));
  } else {
    set_up(H5Pset_alloc_time(creation.id(), H5D_ALLOC_TIME_EARLY));
  }
  const Handle space = make_space(shape);
  return {
      own(H5Dcreate2(id(), name.c_str(), type, space.id(), H5P_DEFAULT, creation.id(), H5P_DEFAULT),
          H5Dclose, "create " + name + " in"),
      path_of(name), failure()};
}

Dataset Group::write_texts(const std::string& name, std::span<const std::string> texts) const {
  std::size_t width = 1;
  for (const std::string& text : texts) width = std::max(width, text.size());
  std::string padded;
  for (const std::string& text : texts) padded.append(text).append(width - text.size(), '\0');

  const Handle type = text_type(width, H5T_CSET_UTF8);
  Dataset result = create_dataset(name, type.id(), {texts.size()});
  result.write_box({0}, {texts.size()}, type.id(), padded.data());
  return result;
}

std::string Group::path_of(const std::string& name) const {
  if (name.starts_with('/')) return name;
  return path() == "/" ? '/' + name : path() + '/' + name;
}

void Group::require(const std::string& name, Member wanted) const {
  const Member found = member(name);
  if (found == wanted) return;
  if (found == Member::kExternalLink) {
    throw Error(failure(), fmt::format("{} is an external link to another file, which is not "
                                       "followed; give that file instead",
                                       path_of(name)));
  }
  throw Error(failure(),
              fmt::format("there is no {} {}", wanted == Member::kGroup ? "group" : "dataset",
                          path_of(name)));
}

File File::open(const std::filesystem::path& path) {
  const Handle access = file_access();
  hid_t id = H5Fopen(path.c_str(), H5F_ACC_RDONLY, access.id());
  // HDF5 opens a file twice only on the same terms, and h5py in this process may have it open.
  if (id < 0) id = H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
  return {{hdf5::check(id, Failure::kInput, "open it as HDF5"), H5Fclose}, Failure::kInput};
}

File File::update(const std::filesystem::path& path) {
  const Handle access = file_access();
  const hid_t id = H5Fopen(path.c_str(), H5F_ACC_RDWR, access.id());
  return {{hdf5::check(id, Failure::kRuntime, "open the file"), H5Fclose}, Failure::kRuntime};
}

File File::create(const std::filesystem::path& path) {
  const Handle access = file_access();
  // In the format of version 1.8 the file's own structure has checksums.
  set_up(H5Pset_libver_bounds(access.id(), H5F_LIBVER_V18, H5F_LIBVER_V18));
  // Without caches a full disk fails the write itself, not a destructor that cannot tell.
  set_up(H5Pset_cache(access.id(), 0, 0, 0, 0));
  set_up(H5Pset_sieve_buf_size(access.id(), 0));
  const Handle creation = without_times(H5P_FILE_CREATE);
  const hid_t id = H5Fcreate(path.c_str(), H5F_ACC_TRUNC, creation.id(), access.id());
  return {{hdf5::check(id, Failure::kRuntime, "create the file"), H5Fclose}, Failure::kRuntime};
}

void File::close() {
  hdf5::check(H5Fflush(id(), H5F_SCOPE_LOCAL), failure(), "write the file");
  hdf5::check(handle().close(), failure(), "write the file");
}

}  // namespace prm::hdf5
