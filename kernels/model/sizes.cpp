#include "kernels/model/sizes.hpp"

#include <fmt/core.h>

#include <cmath>

namespace prm {

std::string format_bytes(double bytes) {
  if (bytes < 1024) return fmt::format("{:.0f} B", bytes);
  const char* prefix = "KMGTP";
  for (bytes /= 1024; bytes >= 1024 && prefix[1] != '\0'; bytes /= 1024) ++prefix;
  return fmt::format("{:.1f} {}iB", bytes, *prefix);
}

std::string size_option(double bytes) {
  return fmt::format("{:.0f}M", std::ceil(bytes / 0x1p20));
}

}  // namespace prm
