#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/text_file.hpp"

namespace prm {

/// A line of a table, or several where a quoted field holds line ends.
struct Record {
  std::int64_t line = 0;
  std::string_view text;
  std::vector<std::string> fields;
  bool comment = false;  ///< It began with # or %, which `text` and `fields` lack.
};

/// The longest run of fields that are numbers, the first if there are several.
struct NumberRun {
  std::size_t first = 0;
  std::size_t count = 0;
  std::size_t in_record = 0;  ///< All numbers, in the run or not.
};
NumberRun number_run(std::span<const std::string> fields);

/// The characters that may part fields, in the order that settles ties.
inline constexpr std::string_view kDelimiters = ";\t|, ";

/// Walks the records of a table that are not empty.
class Records {
 public:
  /// Takes the delimiter that finds `numbers` numbers in most of the first lines.
  Records(std::string_view text, std::size_t numbers);

  char delimiter() const { return delimiter_; }
  std::optional<Record> next();

 private:
  Lines lines_;
  char delimiter_ = ',';
};

/// Tells decimal marks from thousands separators, which takes the whole table.
class DecimalMarks {
 public:
  explicit DecimalMarks(char delimiter) : delimiter_(delimiter) {}

  /// Throws kInput if the table mixes points and commas.
  void add(std::string_view number, std::int64_t line);
  /// Throws kInput if every mark could as well have been a thousands separator.
  void finish() const;

 private:
  char delimiter_;
  char mark_ = 0;
  std::string first_;
  std::int64_t first_line_ = 0;
  bool all_like_thousands_ = true;
  bool any_unmarked_ = false;
};

}  // namespace prm
