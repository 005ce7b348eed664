#include "app/api/boundary.hpp"

#include <array>
#include <cstdio>
#include <new>
#include <string>

#include "kernels/base/error.hpp"

namespace prm::api {
namespace {

// Of a fixed size, so that running out of memory can be told too.
thread_local std::array<char, 8192> last_error{};

prm_status failed(prm_status status, const char* message) {
  std::snprintf(last_error.data(), last_error.size(), "%s", message);
  return status;
}

prm_status status_of(Failure failure) {
  switch (failure) {
    case Failure::kUsage:
      return PRM_ERROR_USAGE;
    case Failure::kInput:
      return PRM_ERROR_INPUT;
    case Failure::kDevice:
      return PRM_ERROR_DEVICE;
    case Failure::kLimit:
      return PRM_ERROR_LIMIT;
    case Failure::kUnavailable:
      return PRM_ERROR_UNAVAILABLE;
    case Failure::kCancelled:
      return PRM_ERROR_CANCELLED;
    default:
      return PRM_ERROR_RUNTIME;
  }
}

}  // namespace

prm_status status_of_current_exception() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return failed(status_of(error.failure()), error.what());
  } catch (const std::bad_alloc&) {
    return failed(PRM_ERROR_LIMIT, "out of memory; use fewer nodes or a smaller map");
  } catch (const std::exception& error) {
    return failed(PRM_ERROR_RUNTIME, error.what());
  } catch (...) {
    return failed(PRM_ERROR_RUNTIME, "an exception of an unknown type");
  }
}

void refuse_null(std::string_view name) {
  throw Error(Failure::kUsage, std::string(name) + " must not be NULL");
}

}  // namespace prm::api

const char* prm_version() {
  return PRM_VERSION;
}

const char* prm_last_error() {
  return prm::api::last_error.data();
}
