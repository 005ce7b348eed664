#include "kernels/backend/comparison.hpp"

#include <fmt/core.h>

#include <cstring>

namespace prm {

template <class T>
void Comparison::check_row(const char* matrix, std::int32_t row, const RowBlock& block,
                           T* RowBlock::* values) {
  if (block.*values == nullptr) return;
  const auto bytes_in = [&](const RowBlock& source) {
    const std::int64_t start = std::int64_t{row - source.first_row} * source.columns;
    return std::as_bytes(std::span(source.*values + start, source.columns));
  };
  const auto found = bytes_in(block);
  const auto expected = bytes_in(expected_);
  if (std::memcmp(found.data(), expected.data(), found.size()) != 0) {
    const auto column = (std::ranges::mismatch(found, expected).in1 - found.begin()) / sizeof(T);
    const auto value_in = [&](auto bytes) {
      return reinterpret_cast<const T*>(bytes.data())[column];
    };
    fail(fmt::format("{}[{}, {}] is {}, not {}", matrix, row, column, value_in(found),
                     value_in(expected)));
  }
  values_ += block.columns;
}

void Comparison::check(const RowBlock& block) {
  for (std::int32_t row = block.first_row; row < block.first_row + block.rows; ++row) {
    if (row == expected_.first_row + expected_.rows) expected_ = rows_->next().value();
    check_row("N", row, block, &RowBlock::collisions);
    check_row("D", row, block, &RowBlock::distances);
    check_row("steps", row, block, &RowBlock::steps);
  }
}

void Comparison::fail(const std::string& difference) const {
  throw Error(Failure::kMismatch,
              fmt::format("verification against the {}{} failed: {}; do not use this roadmap",
                          other_, other_ == "plain walk" ? "" : " back end", difference));
}

}  // namespace prm
