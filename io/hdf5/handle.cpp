#include "io/hdf5/handle.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>

namespace prm::hdf5 {
namespace {

std::string innermost_cause() {
  std::string cause;
  const auto keep_first = [](unsigned depth, const H5E_error2_t* error, void* out) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(out) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first, &cause);
  H5Eclear2(H5E_DEFAULT);

  // A failed system call comes with a dump of its arguments, of which only this part helps.
  constexpr std::string_view kSystemMessage = "error message = '";
  if (const auto found = cause.find(kSystemMessage); found != std::string::npos) {
    cause.erase(0, found + kSystemMessage.size());
    cause.resize(std::min(cause.size(), cause.find('\'')));
  }
  std::ranges::replace(cause, '\n', ' ');
  return cause.empty() ? "HDF5 gave no reason" : cause;
}

}  // namespace

void prepare_library() {
  [[maybe_unused]] static const bool process_is_ready = [] {
    H5dont_atexit();
    return H5PLset_loading_state(0) >= 0;
  }();
  // Thread-safe builds of HDF5 keep this setting per thread.
  [[maybe_unused]] thread_local const herr_t silenced = H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

void throw_last_error(Failure failure, std::string_view action) {
  const std::string cause = innermost_cause();
  std::string_view advice;
  if (cause.starts_with("bad version number for") || cause.starts_with("bad superblock version")) {
    advice = "; the file is newer than this HDF5 library (" H5_PACKAGE_VERSION
             "): save it in an older format, in h5py without libver='latest', or convert it with a "
             "newer `h5repack --low=0 --high=2 IN OUT`";
  } else if (failure == Failure::kInput) {
    advice = "; if the file is damaged, copy or save it again";
  }
  throw Error(failure, fmt::format("cannot {}: {}{}", action, cause, advice));
}

}  // namespace prm::hdf5
