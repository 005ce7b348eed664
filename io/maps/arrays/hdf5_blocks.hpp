#pragma once

#include <array>
#include <functional>
#include <span>

#include "io/hdf5/dataset.hpp"
#include "io/maps/arrays/values.hpp"
#include "io/maps/formats.hpp"

namespace prm {

/// A dataset cut into boxes: its chunks, or else slabs. Deflated chunks are fetched raw, by one
/// thread at a time, and decoded on all; HDF5 itself decodes everything else.
class Hdf5Blocks {
 public:
  /// Over the dataset's axes longer than 1, padded to three, with the slowest first.
  using Index = std::array<std::int64_t, 3>;

  struct Block {
    Index start;   ///< In the dataset.
    Index count;   ///< Of the values that lie inside the dataset.
    Index stored;  ///< The shape of `values`, which is larger for a raw chunk at the edge.
    Values values;
  };
  /// Is called from many threads at once.
  using Visitor = std::function<void(const Block& block)>;

  /// The dataset must be numeric, not empty, and have at most three axes longer than 1.
  Hdf5Blocks(hdf5::Dataset dataset, const MapRequest& request);

  const Index& shape() const { return shape_; }
  /// The number of the block that holds a position, and the last position of its run in that block.
  std::pair<std::int64_t, std::int64_t> locate(std::int64_t position) const;

  void visit_all(const Visitor& visitor) const;
  void visit(std::span<const std::int64_t> numbers, const Visitor& visitor) const;

 private:
  class Worker;

  void choose_encoding();
  void choose_blocks();
  void visit_each(std::int64_t count, const std::function<std::int64_t(std::int64_t)>& number_of,
                  const Visitor& visitor) const;
  Block block(std::int64_t number) const;
  /// In the dataset's own rank, with `others` on the axes of length 1.
  hdf5::Shape expand(const Index& index, hsize_t others) const;
  std::int64_t block_bytes() const;
  /// HDF5 1.10 would read past the end of a chunk that is too short, so it is not given one.
  [[noreturn]] void reject_chunk_size() const;

  hdf5::Dataset dataset_;
  const MapRequest& request_;
  std::vector<std::size_t> long_axes_;
  Index shape_{1, 1, 1};
  Index block_shape_{1, 1, 1};
  Index blocks_{1, 1, 1};
  Encoding encoding_;
  hdf5::Handle memory_type_;
  bool converted_ = false;
  bool inflate_here_ = false;
  bool shuffled_ = false;
};

}  // namespace prm
