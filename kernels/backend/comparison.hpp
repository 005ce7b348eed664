#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <string>

#include "kernels/backend/backend.hpp"

namespace prm {

/// Compares results with those of another back end, for verification. Any difference throws
/// kMismatch with a message that says where it is.
class Comparison {
 public:
  /// `other` is that back end's name.
  explicit Comparison(std::string other) : other_(std::move(other)) {}

  std::int64_t values_compared() const { return values_; }

  /// Sets the source of the expected rows. `check` must then get the same rows in order, in blocks
  /// of any size.
  void expect_rows(std::unique_ptr<RowSource> rows) {
    rows_ = std::move(rows);
    expected_ = {};
  }
  void check(const RowBlock& block);

  /// Compares two arrays. `what` names one entry in the message, such as "node".
  template <class T>
  void check(const std::string& what, std::span<const T> found, std::span<const T> expected) {
    const auto [at, _] =
        std::mismatch(found.begin(), found.end(), expected.begin(), expected.end());
    if (at != found.end() || found.size() != expected.size()) {
      fail(what + " " + std::to_string(at - found.begin()) + " differs");
    }
    values_ += std::ssize(found);
  }

  [[noreturn]] void fail(const std::string& difference) const;

 private:
  template <class T>
  void check_row(const char* matrix, std::int32_t row, const RowBlock& block,
                 T* RowBlock::* values);

  std::string other_;
  std::unique_ptr<RowSource> rows_;
  RowBlock expected_;
  std::int64_t values_ = 0;
};

}  // namespace prm
