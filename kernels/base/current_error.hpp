#pragma once

#include <new>

#include "kernels/base/error.hpp"

namespace prm {

/// The exception being handled, as an Error whatever its type. Call it inside a `catch`.
inline Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return {Failure::kLimit, "out of memory; use fewer nodes or a smaller map"};
  } catch (const std::exception& error) {
    return {Failure::kRuntime, error.what()};
  } catch (...) {
    return {Failure::kRuntime, "an exception of an unknown type"};
  }
}

}  // namespace prm
