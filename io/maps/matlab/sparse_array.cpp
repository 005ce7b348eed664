#include "io/maps/matlab/variables.hpp"

namespace prm {
namespace {

class SparseArray : public Array {
 public:
  struct Entry {
    std::int64_t position;
    double value;
  };

  SparseArray(std::int64_t size, std::vector<Entry> entries, const Monitor& monitor)
      : size_(size), entries_(std::move(entries)), monitor_(monitor) {}

  void read_cells(ArrayCells& cells) const override {
    constexpr std::int64_t kPieceValues = 1 << 14;
    for (std::int64_t first = 0; first < size_; first += kPieceValues) {
      monitor_.check();
      const Run piece{first, std::min(kPieceValues, size_ - first)};
      const std::vector<double> values = read_runs({&piece, 1});
      cells.add({std::as_bytes(std::span(values)).data(), {ElementType::kFloat64}}, piece.count,
                first);
    }
  }

  std::vector<double> read_runs(std::span<const Run> runs) const override {
    std::vector<double> values;
    for (const auto [first, count] : runs) {
      const std::size_t offset = values.size();
      values.resize(offset + count);
      for (auto entry = std::ranges::lower_bound(entries_, first, {}, &Entry::position);
           entry != entries_.end() && entry->position < first + count; ++entry) {
        values[offset + entry->position - first] = entry->value;
      }
    }
    return values;
  }

 private:
  std::int64_t size_;
  std::vector<Entry> entries_;  ///< By position.
  const Monitor& monitor_;
};

/// An index from the file, which must not be above `most`.
std::uint64_t checked_index(double index, double most) {
  if (!(index >= 0 && index <= most)) reject_damaged("a sparse matrix has an index out of range");
  return static_cast<std::uint64_t>(index);
}

}  // namespace

std::unique_ptr<Array> make_sparse_array(std::uint64_t rows, std::uint64_t columns,
                                         std::span<const double> row_of_value,
                                         std::span<const double> column_starts,
                                         std::span<const double> values, const Monitor& monitor) {
  if (column_starts.size() != columns + 1) reject_damaged("a sparse matrix lacks some columns");
  const auto stored = static_cast<double>(std::min(row_of_value.size(), values.size()));
  std::vector<SparseArray::Entry> entries;
  for (std::uint64_t column = 0; column < columns; ++column) {
    const std::uint64_t end = checked_index(column_starts[column + 1], stored);
    for (auto index = checked_index(column_starts[column], end); index < end; ++index) {
      const std::uint64_t row = checked_index(row_of_value[index], rows - 1.0);
      entries.push_back({static_cast<std::int64_t>(column * rows + row), values[index]});
    }
  }
  std::ranges::sort(entries, {}, &SparseArray::Entry::position);
  return std::make_unique<SparseArray>(rows * columns, std::move(entries), monitor);
}

}  // namespace prm
