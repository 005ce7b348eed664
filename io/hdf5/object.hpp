#pragma once

#include <string>
#include <vector>

#include "io/hdf5/handle.hpp"

namespace prm::hdf5 {

/// The slowest axis first. Empty for a scalar.
using Shape = std::vector<hsize_t>;

/// Enumerations and bit fields, which is how h5py and PyTables store booleans, count as integers.
enum class ValueKind { kInteger, kFloat, kText, kOther };

/// A group or a dataset, with its attributes. Failures are kInput in a file opened for reading,
/// and kRuntime in one being written.
class Object {
 public:
  hid_t id() const { return handle_.id(); }
  /// From the root, as in "/graph/data".
  const std::string& path() const { return path_; }

  bool has_attribute(const std::string& name) const;
  /// Sorted.
  std::vector<std::string> attribute_names() const;
  ValueKind attribute_kind(const std::string& name) const;

  /// All of an attribute's values, converted, whether it is a scalar or an array.
  template <Number T>
  std::vector<T> numbers(const std::string& name) const {
    std::vector<T> values(attribute_size(name));
    read_attribute(name, native_type<T>(), values.data());
    return values;
  }
  /// These throw unless the attribute holds exactly one value.
  template <Number T>
  T number(const std::string& name) const {
    require_single(name);
    return numbers<T>(name).front();
  }
  std::string text(const std::string& name) const;

  /// The attribute must not exist yet.
  template <Number T>
  void set_attribute(const std::string& name, T value) const {
    write_attribute(name, native_type<T>(), {}, &value);
  }
  template <Number T>
  void set_attribute(const std::string& name, const std::vector<T>& values) const {
    write_attribute(name, native_type<T>(), {values.size()}, values.data());
  }
  void set_attribute(const std::string& name, std::string_view text) const;

  /// For calls that this layer does not wrap. The message reads "cannot `verb` `path()`: why".
  template <class Result>
  Result check(Result result, std::string_view verb) const {
    if (result < 0) throw_last_error(failure_, std::string(verb) + ' ' + path_);
    return result;
  }
  Handle own(hid_t id, Handle::Closer closer, std::string_view verb) const {
    return {check(id, verb), closer};
  }

 protected:
  Object(Handle handle, std::string path, Failure failure)
      : handle_(std::move(handle)), path_(std::move(path)), failure_(failure) {}

  Failure failure() const { return failure_; }
  Handle& handle() { return handle_; }

  static ValueKind kind_of(hid_t type);
  Handle make_space(const Shape& shape) const;
  /// Fixed-length, padded with zeros.
  Handle text_type(std::size_t bytes, H5T_cset_t characters) const;
  /// `count` texts of fixed or variable length, which `read` fetches as the type it is given.
  std::vector<std::string> read_texts(hid_t stored_type, std::size_t count,
                                      herr_t (*read)(hid_t, hid_t, void*), hid_t source) const;

  Handle open_attribute(const std::string& name) const;
  std::size_t attribute_size(const std::string& name) const;

 private:
  void require_single(const std::string& name) const;
  void read_attribute(const std::string& name, hid_t type, void* values) const;
  void write_attribute(const std::string& name, hid_t type, const Shape& shape,
                       const void* values) const;

  Handle handle_;
  std::string path_;
  Failure failure_;
};

}  // namespace prm::hdf5
