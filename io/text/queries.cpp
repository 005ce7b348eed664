#include "io/text/queries.hpp"

#include <fmt/core.h>

#include <cmath>

#include "io/files/about_file.hpp"
#include "io/text/fields.hpp"
#include "io/text/given_point.hpp"
#include "io/text/table.hpp"
#include "io/text/text_file.hpp"

namespace prm {
namespace {

/// The `count` finite numbers that a row ends with, if it does. A map's name, which comes before
/// them in 2D, may hold spaces.
std::optional<std::vector<double>> last_numbers(std::span<const std::string_view> words,
                                                std::size_t count) {
  if (words.size() < count) return std::nullopt;
  std::vector<double> numbers;
  for (const std::string_view word : words.last(count)) {
    const std::optional<double> number = parse_number(word);
    if (!number || !std::isfinite(*number)) return std::nullopt;
    numbers.push_back(*number);
  }
  return numbers;
}

/// "version N" and the rows, with the map's name between them in 3D.
bool is_scenario(std::string_view text) {
  Lines lines(text);
  const std::string first = lower_case(lines.next_filled().value_or(""));
  const auto words = split_words(first);
  if (words.size() != 2 || words[0] != "version" || !parse_number(words[1])) return false;
  // A table may have such a title too, but its rows are shorter.
  const auto is_row = [&] {
    return last_numbers(split_words(lines.next_filled().value_or("")), 7);
  };
  const bool second = is_row().has_value();
  return second || is_row();
}

QueryList parse_scenario(std::string_view text, const Map& map, const Monitor& monitor) {
  if (map.has_poses)
    throw Error(Failure::kInput,
                "a scenario has no yaws; give a vehicle a table of sx, sy, syaw, gx, gy[, gyaw]");
  Lines lines(text);
  lines.next_filled();
  const bool spatial = !last_numbers(split_words(Lines(lines).next_filled().value_or("")), 7);
  if (spatial) lines.next_filled();

  const auto centre = [&](double x, double y, double z) {
    return map.geometry.to_world({x + 0.5, y + 0.5, z + 0.5});
  };
  QueryList list;
  while (const auto line = lines.next_filled()) {
    monitor.check();
    const auto words = split_words(*line);
    const auto numbers = last_numbers(words, spatial ? 8 : 7);
    if (!numbers || (spatial ? words.size() != 8 : words.size() < 9)) {
      reject_line(lines.number(),
                  fmt::format("{} is not a scenario's row of {}", excerpt(*line),
                              spatial ? "start x y z, goal x y z, length and ratio"
                                      : "bucket, map, width, height, start, goal and length"));
    }
    const std::vector<double>& n = *numbers;
    if (!spatial && list.queries.empty() && (n[0] != map.extent().nx || n[1] != map.extent().ny)) {
      monitor.warn(
          fmt::format("the scenario is for a map of {} x {} cells, but this one has {} x {}", n[0],
                      n[1], map.extent().nx, map.extent().ny));
    }
    list.queries.push_back(spatial ? Query{centre(n[0], n[1], n[2]), centre(n[3], n[4], n[5])}
                                   : Query{centre(n[2], n[3], 0), centre(n[4], n[5], 0)});
    list.optimum_m.push_back(n[6] * map.geometry.resolution().x);
  }
  return list;
}

/// Two points with hemispheres or an m, between commas: no table has such rows.
std::optional<Query> parse_query_with_units(std::string_view line, const Map& map) {
  const auto fields = split_fields(line, ',').value_or(std::vector<std::string>());
  const auto start = parse_given_point(std::span(fields).first(fields.size() / 2));
  const auto goal = parse_given_point(std::span(fields).subspan(fields.size() / 2));
  if (!start || !goal || (start->unit == Unit::kUnstated && goal->unit == Unit::kUnstated))
    return std::nullopt;
  const auto place = [&](const GivenPoint& end) {
    const GivenPoint read = read_as(end, reading_of({&end, 1}, map, kSettleInText));
    return map.has_poses ? *read.place_on(map) : place_in_row(read, {.line = 1}, map);
  };
  if (map.has_poses && !start->z) throw Error(Failure::kInput, "a vehicle's start needs a yaw");
  return Query{place(*start), place(*goal)};
}

}  // namespace

QueryList parse_queries(std::string_view text, const Map& map, const Monitor& monitor) {
  if (is_scenario(text)) return parse_scenario(text, map, monitor);
  QueryList list;
  parse_table(text, TableKind::kQueries, map, monitor,
              [&](const TableRow& row) { list.queries.push_back({row.points[0], row.points[1]}); });
  return list;
}

QueryList read_queries(const std::filesystem::path& path, const Map& map, const Monitor& monitor) {
  const std::string text = read_text(path, monitor);
  return about_file(path, [&] { return parse_queries(text, map, monitor); });
}

Query parse_query(std::string_view line, const Map& map, const Monitor& monitor) {
  try {
    if (const std::optional<Query> query = parse_query_with_units(line, map)) return *query;
    std::vector<TableRow> rows;
    parse_table(
        decode_text(std::string(line)), TableKind::kQueries, map,
        {.on_warning = monitor.on_warning}, [&](const TableRow& row) { rows.push_back(row); },
        /*is_of_stream=*/true);
    if (rows.size() == 1 && rows[0].name.empty()) return {rows[0].points[0], rows[0].points[1]};
  } catch (const Error& error) {
    // Which line this is of its stream, only the caller knows.
    constexpr std::string_view kPlace = "line 1: ";
    const std::string_view message = error.what();
    if (!message.starts_with(kPlace)) throw;
    throw Error(error.failure(), std::string(message.substr(kPlace.size())));
  }
  throw Error(Failure::kInput, "a line must hold the numbers of one query, and nothing else");
}

}  // namespace prm
