#include "io/text/columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <vector>

#include "io/text/fields.hpp"
#include "io/text/text_file.hpp"

namespace prm {
namespace {

using Words = std::initializer_list<std::string_view>;

const Words kMetres = {"m", "metre", "metres", "meter", "meters"};
const Words kOtherUnits = {"mm", "cm", "dm", "km", "ft", "feet", "inch", "px", "pixels", "deg"};
const Words kLongitudes = {"longitude", "long", "lon", "lng"};
const Words kLatitudes = {"latitude", "lat"};
const Words kAltitudes = {"altitude", "alt", "elevation", "elev", "ele", "height", "z"};
/// What a title of degrees, or of a heading or a hold, may say besides.
const Words kFillers = {"in", "deg", "degrees", "\u00B0", "dd",   "decimal", "gps", "wgs84",  "wgs",
                        "84", "msl", "amsl",    "asl",    "true", "time",    "sec", "seconds"};
const Words kHeadings = {"heading", "bearing", "azimuth"};
const Words kHolds = {"hold", "holds", "holdtime", "holdtimes", "hover", "hovers",
                      "wait", "waits", "dwell",    "dwells",    "delay", "delays"};
/// The best first.
const Words kNames = {"name",    "label", "waypoint", "wp",    "point", "node", "location",
                      "station", "stop",  "site",     "place", "poi",   "id"};
const Words kPosition = {"", "p", "pos", "position", "coord", "coordinate", "world", "map"};
const Words kStart = {"s", "start", "from", "source", "src", "1", "origin", "begin"};
const Words kGoal = {"g", "goal", "to", "target", "end", "dest", "dst", "2", "destination"};
const Words kAxisWords[] = {{"x", "east", "easting", "e"}, {"y", "north", "northing", "n"}, {"z"}};
const Words kHeights = {"alt", "altitude", "elevation", "elev", "height", "up"};
/// What else has an x and a y.
const Words kNoPosition = {
    "orientation",  "ori",     "rotation", "rot",   "quaternion", "quat", "q",     "rpy",
    "euler",        "angular", "linear",   "twist", "velocity",   "vel",  "v",     "speed",
    "acceleration", "accel",   "acc",      "size",  "scale",      "std",  "error", "tolerance",
    "covariance",   "pixel",   "px",       "cell",  "grid",       "index"};
const Words kPlaceholders = {"a", "b", "c", "d", "e", "f", "v", "var", "col", "column", "field"};

bool among(Words words, std::string_view word) {
  return std::ranges::find(words, word) != words.end();
}

struct Title {
  std::vector<std::string> words;  ///< In lower case, without the unit.
  std::string key;                 ///< The words joined: "Start X [m]" is "startx".
  std::string unit;                ///< Empty for metres.
};

Title parse_title(const std::string& field) {
  std::string spaced;
  for (char last = 0; const char c : field) {
    if (last >= 'a' && last <= 'z' && c >= 'X' && c <= 'Z') spaced += ' ';  // As in "poseX".
    spaced += last = c;
  }
  spaced = lower_case(spaced);
  std::ranges::replace_if(spaced, [](unsigned char c) { return c < 128 && !std::isalnum(c); }, ' ');
  std::vector<std::string_view> words = split_words(spaced);
  Title title;
  if (words.size() > 1 && (among(kMetres, words.back()) || among(kOtherUnits, words.back()))) {
    if (!among(kMetres, words.back())) title.unit = words.back();
    words.pop_back();
    if (words.back() == "in") words.pop_back();
  }
  for (const std::string_view word : words) title.key += title.words.emplace_back(word);
  return title;
}

/// The index into Columns::coordinates, for an axis letter before or after a known word.
std::optional<std::size_t> coordinate_of(std::string_view key, TableKind kind) {
  if (key.empty()) return std::nullopt;
  for (const auto& [axis, word] : {std::pair{key.back(), key.substr(0, key.size() - 1)},
                                   std::pair{key.front(), key.substr(1)}}) {
    if (axis < 'x' || axis > 'z') continue;
    if (among(kind == TableKind::kPoints ? kPosition : kStart, word)) return axis - 'x';
    if (kind == TableKind::kQueries && among(kGoal, word)) return 3 + axis - 'x';
  }
  return std::nullopt;
}

/// "47.39 N" and "E 8°32'" are values, and name no northing or easting as "N_2056" does.
bool is_compass_value(const Title& title) {
  const auto is_number = [](const std::string& word) { return word[0] >= '0' && word[0] <= '9'; };
  const auto fits = [&](const std::string& word) {
    return is_number(word) || word == "n" || word == "e";
  };
  return std::ranges::all_of(title.words, fits) &&
         (is_number(title.words.front()) || title.words.size() > 2 ||
          title.key.find("\u00B0") != std::string::npos);
}

/// Like coordinate_of, for a title that only holds a word for an axis: "pose.x", "UTM north".
std::optional<std::size_t> coordinate_within(const Title& title, TableKind kind) {
  const auto has = [&](Words words) {
    return std::ranges::any_of(title.words, [&](const auto& word) { return among(words, word); });
  };
  if (title.words.empty() || has(kNoPosition) || is_compass_value(title)) return std::nullopt;
  const bool goal = kind == TableKind::kQueries && has(kGoal);
  if (kind == TableKind::kQueries && goal == has(kStart)) return std::nullopt;
  for (const std::string& word : {title.words.back(), title.words.front()}) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (among(kAxisWords[axis], word) || (axis == 2 && among(kHeights, word)))
        return 3 * goal + axis;
    }
  }
  return std::nullopt;
}

std::string without_fillers(const Title& title) {
  std::string key;
  for (const std::string& word : title.words) key += among(kFillers, word) ? "" : word;
  return key;
}

/// The same for a word of the globe before or after a known word: "lat", "slon", "goal altitude".
std::optional<std::size_t> degree_coordinate_of(const Title& title, TableKind kind) {
  const std::string key = without_fillers(title);
  for (char axis = 'x'; const Words& words : {kLongitudes, kLatitudes, kAltitudes}) {
    for (const std::string_view word : words) {
      if (!key.starts_with(word) && !key.ends_with(word)) continue;
      const std::string rest =
          key.substr(key.starts_with(word) ? word.size() : 0, key.size() - word.size());
      if (const auto coordinate = coordinate_of(rest + axis, kind)) return coordinate;
    }
    ++axis;
  }
  return std::nullopt;
}

void assign(Columns& columns, std::size_t coordinate, std::size_t field,
            std::span<const std::string> titles, std::string_view unit, std::int64_t line) {
  if (!unit.empty()) {
    reject_line(line, fmt::format("the column {} is in {}; convert it to metres",
                                  excerpt(titles[field]), unit));
  }
  if (const auto earlier = columns.coordinates[coordinate]) {
    reject_line(line, fmt::format("the columns {} and {} name the same coordinate; rename one",
                                  excerpt(titles[*earlier]), excerpt(titles[field])));
  }
  columns.coordinates[coordinate] = field;
}

Columns columns_in_degrees(std::span<const std::string> titles, TableKind kind, bool flat,
                           std::int64_t line) {
  Columns columns{.in_degrees = true};
  for (std::size_t field = 0; field < titles.size(); ++field) {
    const Title title = parse_title(titles[field]);
    const auto coordinate = degree_coordinate_of(title, kind);
    const bool is_height = coordinate && *coordinate % 3 == 2;
    if (!coordinate || (is_height && flat)) continue;
    assign(columns, *coordinate, field, titles, is_height ? title.unit : "", line);
  }
  return columns;
}

void find_heading_and_hold(Columns& columns, std::span<const std::string> titles) {
  for (std::size_t field = 0; field < titles.size(); ++field) {
    const std::string key = without_fillers(parse_title(titles[field]));
    // Beside x and y, a yaw is a robot's: in radians, from the x axis.
    if (among(kHeadings, key) || (key == "yaw" && columns.in_degrees)) columns.heading = field;
    if (among(kHolds, key)) columns.hold = field;
  }
}

bool names_degrees(const std::string& field) {
  const Title title = parse_title(field);
  return !title.words.empty() &&
         (among(kLatitudes, title.words.back()) || among(kLongitudes, title.words.back()));
}

}  // namespace

bool Columns::complete(TableKind kind) const {
  for (std::size_t x = 0; x < 3 * points_per_row(kind); x += 3) {
    if (!coordinates[x] || !coordinates[x + 1]) return false;
    if (coordinates[x + 2].has_value() != coordinates[2].has_value()) return false;
  }
  return true;
}

Columns columns_named(std::span<const std::string> titles, TableKind kind, bool flat,
                      std::int64_t line) {
  Columns columns;
  const auto* best_name = kNames.end();
  // The plain titles come first, and the others fill in for what those leave open.
  for (const bool plain : {true, false}) {
    const Columns settled = columns;
    if (settled.complete(kind) && (flat || settled.coordinates[2])) break;
    for (std::size_t field = 0; field < titles.size(); ++field) {
      const Title title = parse_title(titles[field]);
      const bool names =
          title.key.ends_with("name") && among(kNames, title.key.substr(0, title.key.size() - 4));
      if (const auto* rank = std::ranges::find(kNames, names ? "name" : title.key);
          rank < best_name) {
        best_name = rank;
        columns.name = field;
      }
      const auto coordinate =
          plain ? coordinate_of(title.key, kind) : coordinate_within(title, kind);
      if (!coordinate || settled.coordinates[*coordinate]) continue;
      if (flat && (among(kHeights, title.words.front()) || among(kHeights, title.words.back())) &&
          *coordinate % 3 == 2)
        continue;
      assign(columns, *coordinate, field, titles, title.unit, line);
    }
  }
  if (!columns.complete(kind) && std::ranges::any_of(titles, [&](const std::string& title) {
        return names_degrees(title) ||
               degree_coordinate_of(parse_title(title), kind).value_or(2) % 3 != 2;
      })) {
    const std::optional<std::size_t> name = columns.name;
    columns = columns_in_degrees(titles, kind, flat, line);
    columns.name = name;
    if (!columns.complete(kind)) {
      reject_line(
          line,
          fmt::format("name the columns of latitude and longitude {}",
                      kind == TableKind::kPoints
                          ? "lat, lon[, alt]"
                          : "start_lat, start_lon[, start_alt], goal_lat, goal_lon[, goal_alt]"));
    }
  }
  find_heading_and_hold(columns, titles);
  return columns;
}

bool is_placeholder(const std::string& field) {
  const std::string key = parse_title(field).key;
  const std::string stem = key.substr(0, key.find_last_not_of("0123456789") + 1);
  return key.empty() || (among(kPlaceholders, stem) && (stem.size() == 1 || stem != key));
}

bool is_column_title(const std::string& field, TableKind kind) {
  const Title title = parse_title(field);
  return among(kNames, title.key) || coordinate_of(title.key, kind) ||
         coordinate_within(title, kind) || degree_coordinate_of(title, kind);
}

Columns columns_in_order(std::size_t first, std::size_t count, TableKind kind) {
  Columns columns;
  const std::size_t axes = count / points_per_row(kind);
  if (count % points_per_row(kind) != 0 || axes < 2 || axes > 3) return columns;
  for (std::size_t index = 0; index < count; ++index) {
    columns.coordinates[index / axes * 3 + index % axes] = first + index;
  }
  return columns;
}

}  // namespace prm
