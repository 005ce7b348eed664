#include "io/text/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "io/text/fields.hpp"
#include "io/text/given_point.hpp"
#include "io/text/records.hpp"
#include "kernels/model/limits.hpp"

namespace prm {
namespace {

class TableParser {
 public:
  TableParser(std::string_view text, TableKind kind, const Map& map, const Monitor& monitor)
      : kind_(kind),
        map_(map),
        monitor_(monitor),
        records_(text, fewest_numbers()),
        marks_(records_.delimiter()) {}

  void parse(const RowVisitor& on_row, bool is_of_stream) {
    RowPlacer placer(kind_, map_, monitor_, on_row, is_of_stream ? kSettleInText : kSettleInTable);
    for (std::optional<Record> record = read_preamble(); record; record = next_record()) {
      monitor_.check();
      if (record->comment || record->fields == header_ || lacks_route(*record)) continue;
      GivenRow row = read_row(*record);
      row.has_bare_third = (!is_of_stream || map_.has_poses) && header_.empty() && row.points[0].z;
      placer.add(std::move(row));
    }
    marks_.finish();
    placer.flush();
  }

 private:
  std::size_t fewest_numbers() const { return 2 * points_per_row(kind_); }
  std::string_view expected() const {
    if (map_.has_poses)
      return kind_ == TableKind::kPoints ? "x, y[, yaw]" : "sx, sy, syaw, gx, gy[, gyaw]";
    return kind_ == TableKind::kPoints ? "x, y[, z]" : "sx, sy[, sz], gx, gy[, gz]";
  }
  bool spaced() const { return records_.delimiter() == ' '; }
  bool flat() const { return map_.extent().nz == 1; }

  /// In the tables that `plan` and `fleet` write, a query without a route has no coordinates. In
  /// any other table such a row is a point gone missing, and is refused.
  bool lacks_route(const Record& record) const {
    if (!columns_.route || !field(record, columns_.coordinates[0]).empty() ||
        !field(record, columns_.coordinates[1]).empty())
      return false;
    const std::string titles = fmt::format("{}", fmt::join(header_, ","));
    return titles.starts_with("query,status,length,x,y,") ||
           titles.starts_with("robot,name,status,point,time,x,y,");
  }

  /// "#3,1.5,2" may be meant as a name, and not as a row that is switched off.
  std::optional<Record> next_record() {
    std::optional<Record> record = records_.next();
    if (record && record->comment && number_run(record->fields).in_record >= fewest_numbers()) {
      monitor_.note(fmt::format("line {} is a comment, so {} is left out", record->line,
                                excerpt(record->text)));
    }
    return record;
  }

  /// Settles the columns and returns the first row.
  Record read_preamble() {
    std::vector<Record> above;
    while (std::optional<Record> record = next_record()) {
      if (!record->comment && number_run(record->fields).in_record >= fewest_numbers()) {
        choose_columns(above, *record);
        return *std::move(record);
      }
      if (above.size() == limits::kPreambleLines) break;
      above.push_back(*std::move(record));
    }
    if (const std::span<const Record> below = below_header(above); !header_.empty()) {
      for (const Record& record : below) {
        if (!record.comment) read_row(record);  // It names the column at fault.
      }
      reject_line(above[above.size() - below.size() - 1].line,
                  "no rows follow this header; add some");
    }
    const auto nearest = std::ranges::max_element(
        above, {}, [](const Record& record) { return number_run(record.fields).in_record; });
    if (nearest == above.end() || nearest->comment) {
      throw Error(Failure::kInput, fmt::format("it has no rows of {}", expected()));
    }
    reject_line(nearest->line,
                fmt::format("{} is not a row of {} in numbers{}", excerpt(nearest->text),
                            expected(), above.size() > 1 ? ", nor is any other line" : ""));
  }

  /// Takes the last header, and returns the records after it: all, if there is none.
  std::span<const Record> below_header(std::span<const Record> records) {
    std::size_t first = records.size();
    while (first > 0 && !take_header(records[first - 1])) --first;
    return records.subspan(first);
  }

  void choose_columns(std::span<const Record> above, const Record& first_row) {
    const std::span<const Record> titles = below_header(above);
    if (header_.empty()) {
      first_row_ = first_row;
      run_ = number_run(first_row.fields);
      columns_ = columns_of(run_);
      if (!columns_.complete(kind_)) {
        reject_line(first_row.line,
                    fmt::format("{} has {} numbers, which are not plainly {}; name those columns "
                                "so in a header line",
                                excerpt(first_row.text), run_.in_record, expected()));
      }
    } else if (!columns_.name && first_row.fields[0].find_first_of("0123456789+-.") != 0 &&
               std::ranges::count(columns_.coordinates, std::size_t{0}) == 0) {
      columns_.name = 0;  // Words that lead the rows are names, whatever their title.
    }
    for (const Record& record : titles) {
      if (!record.comment && !lacks_route(record)) pass_over(record, first_row);
    }
  }

  bool take_header(const Record& record) {
    // A header typed by hand may have another delimiter than the rows that a program wrote.
    for (const char delimiter : records_.delimiter() + std::string(kDelimiters)) {
      const auto titles = split_fields(record.text, delimiter);
      if (!titles) continue;
      const auto known = [&](const std::string& title) { return is_column_title(title, kind_); };
      const auto count = static_cast<std::size_t>(std::ranges::count_if(*titles, known));
      // A sentence may mention x and y too.
      const bool prose = delimiter == ' ' && 2 * count <= titles->size();
      if (count < fewest_numbers() || prose) continue;
      if (delimiter == ' ' && !spaced() && count < titles->size()) continue;
      const Columns columns = columns_named(*titles, kind_, flat(), record.line);
      if (!columns.complete(kind_)) continue;
      columns_ = columns;
      header_ = *titles;
      return true;
    }
    return false;
  }

  /// Whether x and y both hold something like "1.5m" or "N 47.39".
  bool starts_with_numbers(const Record& record) const {
    return std::ranges::all_of(std::span(columns_.coordinates).first(2), [&](auto column) {
      const std::string_view text = field(record, column);
      const std::size_t digit = text.find_first_of("0123456789");
      return digit != std::string_view::npos && digit == text.find_first_not_of("+-. NSEW");
    });
  }

  /// A line above the first row that is no known header must not be a row gone wrong.
  void pass_over(const Record& record, const Record& first_row) {
    const bool same_width = record.fields.size() == first_row.fields.size();
    const bool has_number = number_run(record.fields).in_record > 0;
    const bool has_word =
        lower_case(record.text).find_first_of("abcdfghijklmnopqrstuvwxyz") != std::string::npos;
    const bool has_digit = record.text.find_first_of("0123456789") != std::string_view::npos;
    const bool has_units = (same_width || !header_.empty()) && starts_with_numbers(record);
    if ((has_number && (same_width || !spaced())) || (has_digit && !has_word) || has_units) {
      if (!header_.empty()) read_row(record);  // It names the column at fault.
      reject_line(record.line, fmt::format("{} is not a row of {}; mend it, or start it with #",
                                           excerpt(record.text), expected()));
    }
    if (!same_width || !header_.empty()) {
      monitor_.note(
          fmt::format("line {}, {}, is taken as a title", record.line, excerpt(record.text)));
      return;
    }
    const Columns named = columns_named(record.fields, kind_, flat(), record.line);
    for (std::size_t index = 0; index < named.coordinates.size(); ++index) {
      const std::optional<std::size_t> column = columns_.coordinates[index];
      if (!column || named.coordinates[index] == column || is_placeholder(record.fields[*column]))
        continue;
      reject_line(record.line, fmt::format("the header {} does not name {}; rename its columns, or "
                                           "remove it to take the numbers in that order",
                                           excerpt(record.text), expected()));
    }
    monitor_.warn(
        fmt::format("the header {} on line {} does not name {}; the numbers are taken in "
                    "that order",
                    excerpt(record.text), record.line, expected()));
  }

  GivenRow read_row(const Record& record) {
    GivenRow row{{.line = record.line}};
    const Columns columns = header_.empty() ? bare_columns(record, row.name) : columns_;
    if (!header_.empty() && (record.fields.size() > header_.size() ||
                             (spaced() && record.fields.size() < header_.size()))) {
      reject_line(record.line,
                  fmt::format("{} has {} fields, but the header has {}; put names that hold the "
                              "delimiter in quotes, and use decimal points",
                              excerpt(record.text), record.fields.size(), header_.size()));
    }
    for (std::size_t index = 0; index < points_per_row(kind_); ++index) {
      const auto* column = &columns.coordinates[3 * index];
      GivenPoint& point = row.points[index];
      point = {coordinate(record, column[0]), coordinate(record, column[1])};
      if (!field(record, column[2]).empty()) point.z = coordinate(record, column[2]);
    }
    if (!header_.empty()) row.describe(columns, record.fields);
    if (const std::string name = lower_case(row.name); name == "total" || name == "sum") {
      monitor_.warn(
          fmt::format("line {} is read like any other; remove it if {} is a spreadsheet's sum",
                      record.line, excerpt(row.name)));
    }
    return row;
  }

  /// Without a header, a row is the same run of numbers as the first, and the rest is its name.
  Columns bare_columns(const Record& record, std::string& name) const {
    const NumberRun run = number_run(record.fields);
    if (run.count != run_.count || run.in_record != run.count ||
        (run.first != run_.first && !(spaced() && run.first > 0 && run_.first > 0))) {
      reject_line(
          record.line,
          fmt::format("{} and line {}'s {} do not have their numbers in the same columns; "
                      "mend one, or add a header line that names {}",
                      excerpt(record.text), first_row_.line, excerpt(first_row_.text), expected()));
    }
    const std::span<const std::string> fields = record.fields;
    const auto words = run.first > 0 ? fields.first(run.first) : fields.subspan(run.count);
    name = trim(fmt::format("{}", fmt::join(words, " ")));
    return columns_of(run);
  }

  /// A vehicle's query may lack its goal's yaw, which then lies in a column that no row has.
  Columns columns_of(const NumberRun& run) const {
    const bool lacks_last = map_.has_poses && kind_ == TableKind::kQueries && run.count == 5;
    Columns columns = columns_in_order(run.first, lacks_last ? 6 : run.count, kind_);
    if (lacks_last) columns.coordinates.back() = std::string::npos;
    return columns;
  }

  static std::string_view field(const Record& record, std::optional<std::size_t> column) {
    if (!column || *column >= record.fields.size()) return {};
    return record.fields[*column];
  }

  double coordinate(const Record& record, std::optional<std::size_t> column) {
    const std::string_view text = field(record, column);
    const std::optional<double> value = parse_number(text);
    if (!value || !std::isfinite(*value)) {
      reject_line(record.line,
                  fmt::format("column {} holds {}; it must be a finite number, without a unit or "
                              "thousands separators{}",
                              *column + 1, excerpt(text),
                              columns_.unit == Unit::kDegrees
                                  ? "; degrees are decimal, and negative to the south and west"
                                  : ""));
    }
    marks_.add(text, record.line);
    return *value;
  }

  TableKind kind_;
  const Map& map_;
  const Monitor& monitor_;
  Records records_;
  DecimalMarks marks_;
  std::vector<std::string> header_;  ///< Empty if there is none that names the coordinates.
  Record first_row_;                 ///< This and its numbers, only without a header.
  NumberRun run_;
  Columns columns_;
};

}  // namespace

void parse_table(std::string_view text, TableKind kind, const Map& map, const Monitor& monitor,
                 const RowVisitor& on_row, bool is_of_stream) {
  TableParser(text, kind, map, monitor).parse(on_row, is_of_stream);
}

}  // namespace prm
