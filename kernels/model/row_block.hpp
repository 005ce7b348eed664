#pragma once

#include <cstdint>
#include <functional>

namespace prm {

/// Consecutive whole rows of the matrices D and N, row-major and without padding. The memory is
/// lent only for the call that receives the block. A matrix that was not asked for is null.
struct RowBlock {
  std::int32_t first_row = 0;
  std::int32_t rows = 0;
  std::int32_t columns = 0;
  std::uint8_t* collisions = nullptr;  ///< N
  float* distances = nullptr;          ///< D
  std::uint32_t* steps = nullptr;

  std::int64_t entries() const { return std::int64_t{rows} * columns; }
};

/// Receives every row once, in order, on the thread that started the work.
using RowConsumer = std::function<void(const RowBlock&)>;

}  // namespace prm
