#pragma once

#include <cstdlib>
#include <string_view>

#include "kernels/base/error.hpp"

namespace prm {

inline void require(bool condition) {
  if (!condition) std::abort();
}

/// Bad input may be refused, but only as bad input, and in one line.
template <class Work>
void tolerate_errors(const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    require(error.failure() != Failure::kRuntime);
    require(std::string_view(error.what()).find('\n') == std::string_view::npos);
  }
}

}  // namespace prm
