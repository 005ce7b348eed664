#pragma once

#include <algorithm>
#include <vector>

namespace prm {

/// Solves a symmetric, positive definite linear system whose entries lie within `kWidth` of the
/// diagonal.
template <int kWidth>
class BandMatrix {
 public:
  explicit BandMatrix(int size) : entries_(size * (kWidth + 1)), right_(size) {}

  /// An entry of the lower triangle, so `column` must not exceed `row`.
  double& at(int row, int column) { return entries_[row * (kWidth + 1) + row - column]; }
  double& right(int row) { return right_[row]; }

  /// Solves the system by an LDL' factorisation, which overwrites the entries.
  std::vector<double> solve() && {
    const int size = static_cast<int>(right_.size());
    for (int pivot = 0; pivot < size; ++pivot) {
      const double inverse = 1 / at(pivot, pivot);
      for (int row = std::min(pivot + kWidth, size - 1); row > pivot; --row) {
        const double factor = at(row, pivot) * inverse;
        for (int column = pivot + 1; column <= row; ++column) {
          at(row, column) -= factor * at(column, pivot);
        }
        right_[row] -= factor * right_[pivot];
        at(row, pivot) = factor;
      }
      right_[pivot] *= inverse;
    }
    for (int row = size - 1; row > 0; --row) {
      for (int column = std::max(row - kWidth, 0); column < row; ++column) {
        right_[column] -= at(row, column) * right_[row];
      }
    }
    return std::move(right_);
  }

 private:
  std::vector<double> entries_;
  std::vector<double> right_;
};

}  // namespace prm
