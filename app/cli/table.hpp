#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace prm {

/// Text in columns.
class Table {
 public:
  /// One letter a column: `l` aligns it left and `r` right.
  explicit Table(std::string alignment) : alignment_(std::move(alignment)) {}

  /// A row may leave out cells at its end.
  void add(std::vector<std::string> cells);
  std::string text() const;

 private:
  std::string alignment_;
  std::vector<std::vector<std::string>> rows_;
};

/// "1,804,050".
std::string format_count(std::int64_t count);
/// "1 node", "1,900 nodes".
std::string format_count(std::int64_t count, std::string_view noun);
/// "0.42 ms", "1.30 s".
std::string format_seconds(double seconds);

}  // namespace prm
