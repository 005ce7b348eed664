#pragma once

#include <cstdint>

namespace prm {

/// Deflate cannot shrink data more than this, which bounds what a file can truly hold.
inline constexpr std::uint64_t kBestDeflateRatio = 1032;

}  // namespace prm
