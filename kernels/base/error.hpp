#pragma once

#include <stdexcept>
#include <string>

// The exceptions that prm throws.

namespace prm {

/// Why work stopped. The command line maps these to exit statuses and the C API to its codes.
enum class Failure {
  kRuntime,      ///< The disk, the system or a bug.
  kDevice,       ///< The GPU failed; the CPU can still do the work.
  kUsage,        ///< A wrong option, config file or argument.
  kInput,        ///< An input file cannot be used.
  kLimit,        ///< Past a stated limit, or past the memory or disk space at hand.
  kUnavailable,  ///< The back end asked for does not exist here.
  kMismatch,     ///< Verification found a difference.
  kCancelled,
};

/// An error's message is one line that names the file, the cause and the way out.
class Error : public std::runtime_error {
 public:
  Error(Failure failure, const std::string& message)
      : std::runtime_error(message), failure_(failure) {}

  Failure failure() const { return failure_; }

 private:
  Failure failure_;
};

/// A job needs more memory than its back end has.
class MemoryShortage : public Error {
 public:
  explicit MemoryShortage(const std::string& message) : Error(Failure::kLimit, message) {}
};

}  // namespace prm
