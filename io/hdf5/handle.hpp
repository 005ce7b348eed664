#pragma once

#include <hdf5.h>

#include <string_view>
#include <type_traits>
#include <utility>

#include "kernels/base/error.hpp"

/// A thin layer over HDF5's C API. Its errors say what failed and why but not in which file: wrap
/// the work in about_file(). Only one thread at a time may use it.
namespace prm::hdf5 {

/// Keeps HDF5 from printing on this thread, from loading plugins, and from cleaning up at exit,
/// which crashes after a failed write. File::open, File::create and Handle::id call it.
void prepare_library();

/// Throws "cannot `action`: " and the innermost cause on HDF5's error stack.
[[noreturn]] void throw_last_error(Failure failure, std::string_view action);

/// Passes on the result of an HDF5 call, unless it is negative.
template <class Result>
Result check(Result result, Failure failure, std::string_view action) {
  if (result < 0) throw_last_error(failure, action);
  return result;
}

/// Owns an identifier of any kind.
class Handle {
 public:
  using Closer = herr_t (*)(hid_t);

  Handle() = default;
  Handle(hid_t id, Closer closer) : id_(id), closer_(closer) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, -1)), closer_(other.closer_) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(id_, other.id_);
    std::swap(closer_, other.closer_);
    return *this;
  }
  ~Handle() { close(); }

  hid_t id() const {
    prepare_library();
    return id_;
  }
  /// Negative on failure. It is never tried twice: HDF5 has half freed the object by then.
  herr_t close() {
    if (id() < 0) return 0;
    return closer_(std::exchange(id_, -1));
  }

 private:
  hid_t id_ = -1;
  Closer closer_ = nullptr;
};

template <class T>
concept Number = std::is_arithmetic_v<T> && !std::is_same_v<T, bool>;

template <Number T>
hid_t native_type() {
  constexpr bool kSigned = std::is_signed_v<T>;
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
  if (sizeof(T) == 1) return kSigned ? H5T_NATIVE_INT8 : H5T_NATIVE_UINT8;
  if (sizeof(T) == 2) return kSigned ? H5T_NATIVE_INT16 : H5T_NATIVE_UINT16;
  if (sizeof(T) == 4) return kSigned ? H5T_NATIVE_INT32 : H5T_NATIVE_UINT32;
  return kSigned ? H5T_NATIVE_INT64 : H5T_NATIVE_UINT64;
}

}  // namespace prm::hdf5
