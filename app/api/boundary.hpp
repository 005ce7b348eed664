#pragma once

#include <string_view>

#include "app/api/include/prm.h"

/// What every function of the C API does with its arguments and its failures.
namespace prm::api {

/// Call it in a catch block. Keeps the message for prm_last_error.
prm_status status_of_current_exception() noexcept;

[[noreturn]] void refuse_null(std::string_view name);

template <class T>
T* required(T* argument, std::string_view name) {
  if (argument == nullptr) refuse_null(name);
  return argument;
}

template <class Action>
prm_status guarded(const Action& action) noexcept {
  try {
    action();
    return PRM_OK;
  } catch (...) {
    return status_of_current_exception();
  }
}

/// Hands the caller the object that `make` returns in a unique_ptr, or null if it throws.
template <class Object, class Make>
prm_status created(Object** result, const Make& make) noexcept {
  return guarded([&] {
    *required(result, "the place for the result") = nullptr;
    *result = make().release();
  });
}

}  // namespace prm::api
