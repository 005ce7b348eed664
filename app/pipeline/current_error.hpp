#pragma once

#include <new>
#include <system_error>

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
  } catch (const std::system_error& error) {
    // This is how the system refuses a thread or a process, wherever one is started.
    return {Failure::kRuntime,
            error.code() != std::errc::resource_unavailable_try_again
                ? error.what()
                : "the system allows no more threads or processes; lower --threads, or raise "
                  "`ulimit -u`, `ulimit -v` or the container's limit"};
  } catch (const std::exception& error) {
    return {Failure::kRuntime, error.what()};
  } catch (...) {
    return {Failure::kRuntime, "an exception of an unknown type"};
  }
}

}  // namespace prm
