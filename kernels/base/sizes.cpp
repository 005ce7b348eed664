#include "kernels/base/sizes.hpp"

#include <fmt/core.h>

#include <cmath>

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

std::string size_option(double bytes) {
  return fmt::format("{:.0f}M", std::ceil(bytes / 0x1p20));
}

std::string memory_shortage(double needed, double at_hand, bool set_by_option) {
  return fmt::format("{} of memory, and {} {}", format_bytes(needed), format_bytes(at_hand),
                     set_by_option ? "is allowed; give --memory-limit " + size_option(needed)
                                   : "is free; free some");
}

}  // namespace prm
