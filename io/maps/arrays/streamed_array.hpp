#pragma once

#include "io/maps/arrays/array.hpp"
#include "io/maps/arrays/byte_stream.hpp"

namespace prm {

/// Values that lie one after another in a region of the request's file.
class StreamedArray : public Array {
 public:
  struct Source {
    Region region;
    std::uint64_t start = 0;  ///< Of the values, in the region's stream.
    std::uint64_t count = 0;
    Encoding encoding;
  };

  /// Throws kInput if the region cannot hold the values.
  StreamedArray(const Source& source, const MapRequest& request);

  void read_cells(ArrayCells& cells) const override;
  std::vector<double> read_runs(std::span<const Run> runs) const override;

 private:
  using Visitor = std::function<void(Values values, Run piece)>;
  void read_pieces(std::span<const Run> runs, const Visitor& visit) const;

  Source source_;
  const MapRequest& request_;
};

}  // namespace prm
