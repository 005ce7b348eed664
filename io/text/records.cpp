#include "io/text/records.hpp"

#include <fmt/core.h>

#include "io/text/fields.hpp"
#include "kernels/model/limits.hpp"

namespace prm {
namespace {

constexpr int kLinesSampled = 200;

bool is_comment(std::string_view line) {
  // Spreadsheets save a failed formula as #DIV/0!, #NAME?, #N/A and so on, in their own language.
  const std::string_view first = line.substr(0, line.find_first_of(kDelimiters));
  if (first.ends_with('!') || first.ends_with('?') || first == "#N/A" || first == "#NV") {
    return false;
  }
  return line.starts_with('#') || line.starts_with('%');
}

/// Numbers side by side count double, so that "1,5 2,5" is parted at its space.
int score(std::string_view text, char delimiter, std::size_t numbers) {
  int total = 0;
  Lines lines(text);
  while (const auto line = lines.next_filled()) {
    if (lines.number() > kLinesSampled && total > 0) break;
    const auto fields = split_fields(*line, delimiter);
    if (!fields || is_comment(*line)) continue;
    const NumberRun run = number_run(*fields);
    total += (run.in_record >= numbers) + (run.count >= numbers);
  }
  return total;
}

/// One to three digits, a mark, and three digits.
bool like_thousands(std::string_view number, std::size_t mark) {
  const std::size_t first = number.find_first_of("0123456789");
  return first < mark && mark - first <= 3 && number[first] != '0' && number.size() == mark + 4 &&
         number.find_first_of("eE") == std::string_view::npos;
}

}  // namespace

NumberRun number_run(std::span<const std::string> fields) {
  NumberRun run;
  std::size_t length = 0;
  for (std::size_t field = 0; field < fields.size(); ++field) {
    length = parse_number(fields[field]) ? length + 1 : 0;
    run.in_record += length > 0;
    if (length > run.count) {
      run.first = field + 1 - length;
      run.count = length;
    }
  }
  return run;
}

Records::Records(std::string_view text, std::size_t numbers) : lines_(text) {
  int best = 0;
  for (const char delimiter : kDelimiters) {
    if (const int points = score(text.substr(0, 1 << 16), delimiter, numbers); points > best) {
      best = points;
      delimiter_ = delimiter;
    }
  }
}

std::optional<Record> Records::next() {
  while (const auto line = lines_.next()) {
    Record record{.line = lines_.number(), .text = *line, .comment = is_comment(trim(*line))};
    if (record.comment) record.text = trim(trim(*line).substr(1));

    auto fields = split_fields(record.text, delimiter_);
    for (int count = 1; !fields && !record.comment; ++count) {
      const auto more = count < limits::kLinesPerRow ? lines_.next() : std::nullopt;
      if (!more) reject_line(record.line, "a quote is never closed; close it or remove it");
      record.text = {std::to_address(line->begin()), std::to_address(more->end())};
      fields = split_fields(record.text, delimiter_);
    }
    if (!fields || fields->empty()) continue;
    record.fields = *std::move(fields);
    return record;
  }
  return std::nullopt;
}

void DecimalMarks::add(std::string_view number, std::int64_t line) {
  const std::size_t mark = number.find_first_of(".,");
  if (mark == std::string_view::npos) {
    any_unmarked_ = true;
    return;
  }
  if (mark_ == 0) {
    mark_ = number[mark];
    first_ = number;
    first_line_ = line;
  }
  if (number[mark] != mark_) {
    reject_line(line, fmt::format("{} and line {}'s {} have different decimal marks; use one "
                                  "throughout, and no thousands separators",
                                  excerpt(number), first_line_, excerpt(first_)));
  }
  all_like_thousands_ = all_like_thousands_ && like_thousands(number, mark);
}

void DecimalMarks::finish() const {
  // Semicolons go with decimal commas, and all other delimiters with points. A program that prints
  // three decimals does so for every number.
  const bool unusual = delimiter_ == ';' ? mark_ == '.' && any_unmarked_ : mark_ == ',';
  if (unusual && all_like_thousands_) {
    reject_line(first_line_, fmt::format("{} may have a decimal mark or a thousands separator; "
                                         "drop the separator, or add a fourth decimal",
                                         excerpt(first_)));
  }
}

}  // namespace prm
