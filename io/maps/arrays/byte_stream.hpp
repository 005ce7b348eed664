#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "io/maps/input_file.hpp"
#include "kernels/base/monitor.hpp"

namespace prm {

/// Fills the bytes with the next of a stream and returns how many: fewer only at its end.
using Unpacker = std::function<std::size_t(std::span<std::byte>)>;

/// A part of a file.
struct Region {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  bool compressed = false;         ///< It is one zlib stream.
  std::function<Unpacker()> open;  ///< Instead, a library unpacks it.
};

/// Reads a region from front to back in constant memory. Throws kInput where it ends too soon.
class ByteStream {
 public:
  ByteStream(const InputFile& file, const Region& region, const Monitor& monitor);
  ByteStream(const ByteStream&) = delete;
  ByteStream& operator=(const ByteStream&) = delete;

  /// Counted in bytes after inflating.
  std::uint64_t position() const { return position_; }
  /// Throws unless that many more bytes could follow: call it before allocating for them.
  void expect(std::uint64_t count) const;

  void read(std::span<std::byte> bytes);
  std::string read(std::size_t count);
  void skip_to(std::uint64_t position);
  /// Inflates the rest, which checks the stream's checksum.
  void finish();

 private:
  const InputFile& file_;
  Region region_;
  const Monitor& monitor_;
  std::uint64_t position_ = 0;
  Unpacker unpack_;  ///< Empty where the bytes lie in the file as they are.
  std::vector<std::byte> skipped_;
};

}  // namespace prm
