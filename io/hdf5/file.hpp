#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "io/hdf5/dataset.hpp"

namespace prm::hdf5 {

/// How a new dataset lies in the file. By default, contiguous and raw.
struct Storage {
  Shape chunk;
  int deflate_level = 0;  ///< This and `shuffle` need a chunk.
  bool shuffle = false;
};

enum class Member { kMissing, kGroup, kDataset, kExternalLink, kOther };

/// A name may be a path such as "graph/data". Links to other files are never followed.
class Group : public Object {
 public:
  /// Sorted.
  std::vector<std::string> member_names() const;
  Member member(const std::string& name) const;
  bool contains(const std::string& name) const { return member(name) != Member::kMissing; }

  Group group(const std::string& name) const;
  Dataset dataset(const std::string& name) const;

  Group create_group(const std::string& name) const;
  /// Nothing is filled in beforehand, so write every value.
  Dataset create_dataset(const std::string& name, hid_t type, const Shape& shape,
                         const Storage& storage = {}) const;
  template <Number T>
  Dataset write(const std::string& name, const Shape& shape, std::span<const T> values,
                const Storage& storage = {}) const {
    Dataset result = create_dataset(name, native_type<T>(), shape, storage);
    result.write_box(Shape(shape.size()), result.row_count(values.size()), native_type<T>(),
                     values.data());
    return result;
  }
  /// A vector of UTF-8 texts of fixed length.
  Dataset write_texts(const std::string& name, std::span<const std::string> texts) const;

 protected:
  using Object::Object;

 private:
  std::string path_of(const std::string& name) const;
  void require(const std::string& name, Member wanted) const;
};

/// A file, which is also its root group. No lock is taken, so any file system will do.
class File : public Group {
 public:
  static File open(const std::filesystem::path& path);
  /// To change a file that exists.
  static File update(const std::filesystem::path& path);
  /// Replaces what is there. The result is readable by HDF5 1.8 and holds no timestamp.
  static File create(const std::filesystem::path& path);

  /// Writes everything out, or throws. The destructor closes too, but tells of no failure.
  /// Let go of the file's groups and datasets first: it stays open as long as they do.
  void close();

 private:
  File(Handle handle, Failure failure) : Group(std::move(handle), "/", failure) {}
};

}  // namespace prm::hdf5
