#include "io/maps/arrays/byte_stream.hpp"

#include <zlib.h>

#include <algorithm>
#include <memory>
#include <new>

namespace prm {
namespace {

constexpr std::uint64_t kPieceBytes = 1 << 18;
constexpr std::string_view kEndsEarly = "an array ends too soon";

Unpacker open_zlib(const InputFile& file, const Region& region) {
  const std::shared_ptr<z_stream> stream(new z_stream{}, [](z_stream* ended) {
    inflateEnd(ended);
    delete ended;
  });
  if (inflateInit(stream.get()) != Z_OK) throw std::bad_alloc();
  return [&file, region, stream, input = std::string()](std::span<std::byte> bytes) mutable {
    stream->next_out = reinterpret_cast<Bytef*>(bytes.data());
    stream->avail_out = static_cast<uInt>(bytes.size());
    while (stream->avail_out > 0) {
      if (stream->avail_in == 0) {
        input = file.bytes(region.offset + stream->total_in,
                           std::min(region.size - stream->total_in, kPieceBytes));
        stream->next_in = reinterpret_cast<Bytef*>(input.data());
        stream->avail_in = static_cast<uInt>(input.size());
      }
      const int status = inflate(stream.get(), Z_NO_FLUSH);
      if (status == Z_STREAM_END) break;
      if (status != Z_OK) reject_damaged(stream->msg != nullptr ? stream->msg : kEndsEarly);
    }
    return bytes.size() - stream->avail_out;
  };
}

}  // namespace

ByteStream::ByteStream(const InputFile& file, const Region& region, const Monitor& monitor)
    : file_(file), region_(region), monitor_(monitor) {
  file.require(region.offset, region.size);
  if (region.open) unpack_ = region.open();
  if (region.compressed) unpack_ = open_zlib(file, region);
}

void ByteStream::expect(std::uint64_t count) const {
  const std::uint64_t most = region_.size * (unpack_ ? kBestDeflateRatio : 1);
  if (position_ > most || count > most - position_) reject_damaged(kEndsEarly);
}

void ByteStream::read(std::span<std::byte> bytes) {
  expect(bytes.size());
  monitor_.check();
  if (!unpack_) {
    file_.read(region_.offset + position_, bytes);
  } else if (unpack_(bytes) != bytes.size()) {
    reject_damaged(kEndsEarly);
  }
  position_ += bytes.size();
}

std::string ByteStream::read(std::size_t count) {
  std::string bytes(count, '\0');
  read(std::as_writable_bytes(std::span(bytes)));
  return bytes;
}

void ByteStream::skip_to(std::uint64_t position) {
  if (position < position_) reject_damaged("an element is longer than it declares");
  expect(position - position_);
  while (unpack_ && position_ < position) {
    skipped_.resize(std::min(position - position_, kPieceBytes));
    read(skipped_);
  }
  position_ = position;
}

void ByteStream::finish() {
  if (!unpack_) return;
  skipped_.resize(kPieceBytes);
  while (unpack_(skipped_) == skipped_.size()) monitor_.check();
}

}  // namespace prm
