#include "kernels/base/sizes.hpp"

#include <fmt/core.h>

namespace prm {

std::string format_bytes(double bytes) {
  if (bytes < 1024) return fmt::format("{:.0f} B", bytes);
  const char* prefix = "KMGTP";
  bytes /= 1024;
  while (bytes >= 1024 && prefix[1] != '\0') {
    bytes /= 1024;
    ++prefix;
  }
  return fmt::format("{:.1f} {}iB", bytes, *prefix);
}

}  // namespace prm
