#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/files/deflate.hpp"
#include "io/maps/input_file.hpp"
#include "kernels/base/monitor.hpp"

struct z_stream_s;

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
  void skip_to(std::uint64_t position);
  /// Inflates the rest, which checks the stream's checksum.
  void finish();

 private:
  struct End {
    void operator()(z_stream_s* stream) const;
  };

  /// Returns how many bytes it gave, which is fewer only at the stream's end.
  std::size_t inflate_into(std::span<std::byte> bytes);

  const InputFile& file_;
  Region region_;
  const Monitor& monitor_;
  std::uint64_t position_ = 0;
  Unpacker unpack_;  ///< Empty where the bytes lie in the file as they are.
  std::unique_ptr<z_stream_s, End> inflater_;
  std::vector<std::byte> input_;
  std::vector<std::byte> skipped_;
};

}  // namespace prm
