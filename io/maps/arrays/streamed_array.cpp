#include "io/maps/arrays/streamed_array.hpp"

#include "kernels/base/sizes.hpp"

namespace prm {

StreamedArray::StreamedArray(const Source& source, const MapRequest& request)
    : source_(source), request_(request) {
  ByteStream(request.file, source.region, request.monitor)
      .expect(saturated_product(std::array{source.count, size_of(source.encoding.type)}));
}

void StreamedArray::read_cells(ArrayCells& cells) const {
  const Run all{0, static_cast<std::int64_t>(source_.count)};
  read_pieces({&all, 1},
              [&](Values values, Run piece) { cells.add(values, piece.count, piece.first); });
}

std::vector<double> StreamedArray::read_runs(std::span<const Run> runs) const {
  std::vector<double> result;
  read_pieces(runs, [&](Values values, Run piece) {
    for (std::int64_t index = 0; index < piece.count; ++index) result.push_back(values[index]);
  });
  return result;
}

void StreamedArray::read_pieces(std::span<const Run> runs, const Visitor& visit) const {
  constexpr std::int64_t kPieceValues = 1 << 16;
  const std::size_t width = size_of(source_.encoding.type);
  ByteStream stream(request_.file, source_.region, request_.monitor);
  std::vector<std::byte> bytes;
  for (const auto [first, count] : runs) {
    stream.skip_to(source_.start + first * width);
    for (std::int64_t done = 0; done < count; done += kPieceValues) {
      const Run piece{first + done, std::min(kPieceValues, count - done)};
      request_.monitor.progress("read", static_cast<double>(piece.first) / source_.count);
      bytes.resize(piece.count * width);
      stream.read(bytes);
      visit({bytes.data(), source_.encoding}, piece);
    }
  }
  if (stream.position() == source_.start + source_.count * width) stream.finish();
}

}  // namespace prm
