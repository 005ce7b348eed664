#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/hdf5/object.hpp"

namespace prm::hdf5 {

/// An open dataset whose values lie in its own file. HDF5 converts them to the type asked for.
class Dataset : public Object {
 public:
  const Shape& shape() const { return shape_; }
  /// The number of values, as the file declares it: check it before reading them all.
  std::uint64_t size() const { return size_; }
  ValueKind kind() const { return kind_of(type().id()); }
  /// Whether the values are stored as T, in either byte order.
  template <Number T>
  bool holds() const {
    return holds(native_type<T>());
  }
  Handle type() const;
  Handle creation_properties() const;
  /// The path of the first dimension scale of each axis; empty for an axis without one.
  std::vector<std::string> scale_paths() const;
  /// Where in the file the values of a contiguous dataset begin. It must not be empty.
  std::uint64_t file_offset() const;

  template <Number T>
  std::vector<T> read() const {
    std::vector<T> values(size_);
    read_box(Shape(shape_.size()), shape_, native_type<T>(), values.data());
    return values;
  }
  std::vector<std::string> read_texts() const;

  /// Whole slices along the first axis, as many as `values` holds.
  template <Number T>
  void read_rows(std::uint64_t first_row, std::span<T> values) const {
    Shape start(shape_.size());
    if (!start.empty()) start.front() = first_row;
    read_box(start, row_count(values.size()), native_type<T>(), values.data());
  }

  /// A box of `count` values from `start`, densely packed in memory as `type`.
  void read_box(const Shape& start, const Shape& count, hid_t type, void* values) const;
  void write_box(const Shape& start, const Shape& count, hid_t type, const void* values) const;

 private:
  friend class Group;
  Dataset(Handle handle, std::string path, Failure failure);

  bool holds(hid_t native) const;
  Shape row_count(std::uint64_t values) const;
  Handle select(const Shape& start, const Shape& count) const;
  void require_known_filters() const;

  Shape shape_;
  std::uint64_t size_ = 0;
};

}  // namespace prm::hdf5
