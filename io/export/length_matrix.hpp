#pragma once

#include <filesystem>
#include <functional>
#include <span>

#include "kernels/base/monitor.hpp"
#include "kernels/base/thread_pool.hpp"

namespace prm {

/// Takes the next whole rows.
using MatrixRows = std::function<void(std::span<const float> rows)>;

/// A matrix that is worked out as it is written.
struct LengthMatrix {
  std::size_t rows = 0;
  std::size_t columns = 0;
  /// Gives all its rows in order, or those of its transpose.
  std::function<void(bool transposed, const MatrixRows& write)> stream;
  std::uint64_t memory_limit = 0;  ///< 0 for none.
};

/// Throws kUsage unless the ending is `.npy`, `.csv`, `.mat` or `.h5`.
void check_matrix_ending(const std::filesystem::path& output);
/// In the format that the ending names, whole or not at all.
void write_length_matrix(const std::filesystem::path& output, const LengthMatrix& matrix,
                         ThreadPool& threads, const Monitor& monitor);

}  // namespace prm
