#include "io/text/columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "io/text/fields.hpp"
#include "io/text/text_file.hpp"
#include "io/text/titles.hpp"

namespace prm {
namespace {

const Words kLongitudes = {"longitude", "long", "lon", "lng"};
const Words kLatitudes = {"latitude", "lat"};
const Words kAltitudes = {"altitude", "alt", "elevation", "elev", "ele", "height", "z"};
/// What a title of degrees may say besides.
const Words kFillers = {"in",    "deg", "degrees", "\u00B0", "dd",   "decimal", "gps",
                        "wgs84", "wgs", "84",      "msl",    "amsl", "asl"};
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
  if (title.words.empty() || title.has(kNoPosition) || is_compass_value(title)) return std::nullopt;
  const bool goal = kind == TableKind::kQueries && title.has(kGoal);
  if (kind == TableKind::kQueries && goal == title.has(kStart)) return std::nullopt;
  for (const std::string& word : {title.words.back(), title.words.front()}) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (among(kAxisWords[axis], word) || (axis == 2 && among(kHeights, word)))
        return 3 * goal + axis;
    }
  }
  return std::nullopt;
}

/// The same for a word of the globe before or after a known word: "lat", "slon", "goal altitude".
std::optional<std::size_t> degree_coordinate_of(const Title& title, TableKind kind) {
  const std::string key = title.key_without(kFillers);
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

/// What a title such as "alt_agl" or "height above take-off" counts from.
Datum datum_of(const Title& title) {
  const std::string key = title.key_without({"to", "the"});
  const auto holds = [&](Words parts) {
    return std::ranges::any_of(parts, [&](auto part) { return key.find(part) != key.npos; });
  };
  if (title.has(kNoPosition)) return Datum::kMap;
  if (title.has({"agl", "hag"}) || key.starts_with("agl") || key.ends_with("agl") ||
      holds({"aboveground", "aboveterrain", "relativeground", "relativeterrain"})) {
    return Datum::kGround;
  }
  const bool is_relative = title.has({"rel", "ato"}) || holds({"relative", "relalt"});
  if ((is_relative && holds({"alt", "height"})) ||
      holds({"abovehome", "abovetakeoff", "abovelaunch"})) {
    return Datum::kHome;
  }
  return Datum::kMap;
}

/// The same as coordinate_of for a height that has such a datum.
std::optional<std::size_t> relative_height_of(const Title& title, TableKind kind) {
  if (datum_of(title) == Datum::kMap) return std::nullopt;
  if (kind == TableKind::kPoints) return 2;
  if (title.has(kStart) == title.has(kGoal)) return std::nullopt;
  return title.has(kGoal) ? 5 : 2;
}

/// How plainly a title names its coordinate, the plainest first. Beside an altitude or a height
/// above the ground, an elevation is that of the ground.
enum Rank { kPlain, kAmongWords, kAltitude, kAboveGround, kAboveHome, kElevation, kOtherHeight };

/// The plainest title for each coordinate.
class Choice {
 public:
  void offer(std::size_t coordinate, std::size_t field, Rank rank) {
    std::optional<Best>& best = best_[coordinate];
    if (!best || rank < best->rank) {
      best = Best{field, rank};
    } else if (rank == best->rank && !best->rival) {
      best->rival = field;
    }
  }

  bool has_x_and_y(TableKind kind) const {
    return best_[0] && best_[1] && (kind == TableKind::kPoints || (best_[3] && best_[4]));
  }
  bool has_x_or_y() const { return best_[0] || best_[1] || best_[3] || best_[4]; }

  /// On a 2D map, "twist.z" beside a plain x and y is no height.
  void drop_vague_heights() {
    for (const std::size_t x : {0, 3}) {
      if (best_[x] && best_[x + 2] && best_[x + 2]->rank > best_[x]->rank) best_[x + 2].reset();
    }
  }

  void assign(Columns& columns, std::span<const std::string> titles, std::int64_t line) const {
    for (std::size_t coordinate = 0; coordinate < best_.size(); ++coordinate) {
      if (!best_[coordinate]) continue;
      const auto [field, rank, rival] = *best_[coordinate];
      if (rival) {
        reject_line(line, fmt::format("the columns {} and {} name the same coordinate; rename one",
                                      excerpt(titles[field]), excerpt(titles[*rival])));
      }
      const Title title(titles[field]);
      const bool is_height = coordinate % 3 == 2;
      const bool is_length = is_height || columns.unit != Unit::kDegrees;
      if (is_length && !title.unit.empty() && title.unit != "m") {
        reject_line(line, fmt::format("the column {} is in {}; convert it to metres",
                                      excerpt(titles[field]), title.unit));
      }
      columns.coordinates[coordinate] = field;
      if (is_height && datum_of(title) != Datum::kMap)
        columns.datums[coordinate / 3] = datum_of(title);
      if (is_length && !is_height && title.unit == "m") columns.unit = Unit::kMetres;
    }
  }

 private:
  struct Best {
    std::size_t field;
    Rank rank;
    std::optional<std::size_t> rival;
  };
  std::array<std::optional<Best>, 6> best_;
};

/// A table may have columns in metres, in degrees, or both.
struct Choices {
  void offer(const Title& title, std::size_t field, TableKind kind, bool flat) {
    const auto offer_height = [&](std::size_t coordinate, Rank rank) {
      if (flat) return;
      metres.offer(coordinate, field, rank);
      degrees.offer(coordinate, field, rank);
    };
    const std::optional<std::size_t> of_globe = degree_coordinate_of(title, kind);
    if (const auto relative = relative_height_of(title, kind)) {
      offer_height(*relative, datum_of(title) == Datum::kGround ? kAboveGround : kAboveHome);
    } else if (const auto plain = coordinate_of(title.key, kind)) {
      metres.offer(*plain, field, kPlain);
      if (*plain % 3 == 2 && !flat) degrees.offer(*plain, field, kOtherHeight);
    } else if (of_globe && *of_globe % 3 == 2) {
      offer_height(*of_globe, title.key.find("alt") != title.key.npos ? kAltitude : kElevation);
    } else if (of_globe) {
      degrees.offer(*of_globe, field, kPlain);
    } else if (const auto within = coordinate_within(title, kind)) {
      const bool is_height = *within % 3 == 2 && title.has(kHeights);
      if (!is_height || !flat) metres.offer(*within, field, is_height ? kOtherHeight : kAmongWords);
    }
  }

  Choice metres;
  Choice degrees;
};

using Factors = std::initializer_list<std::pair<std::string_view, double>>;

/// For a key that is one of the words and then perhaps a unit: that unit's factor, or else 0.
std::optional<double> factor_after(Words words, std::string_view key, Factors units) {
  for (const std::string_view word : words) {
    if (key == word) return 0;
    for (const auto& [unit, factor] : units) {
      if (key.starts_with(word) && key.substr(word.size()) == unit) return factor;
    }
  }
  return std::nullopt;
}

std::optional<HeadingStyle> heading_style_of(const Title& title) {
  const Factors units = {{"deg", 1},
                         {"degree", 1},
                         {"degrees", 1},
                         {"\u00B0", 1},
                         {"cdeg", 0.01},
                         {"gon", 0.9},
                         {"rad", kDegreesPerRadian},
                         {"radian", kDegreesPerRadian},
                         {"radians", kDegreesPerRadian}};
  const std::string key =
      title.key_without({"in", "true", "gps", "decimal", "angle", "pose", "position", "orientation",
                         "rotation", "goal", "target", "robot", "waypoint"}) +
      title.unit;
  const Words headings = {"heading", "hdg"};
  const Words bearings = {"bearing", "azimuth", "compass", "compassheading"};
  const Words yaws = {"yaw", "theta"};
  for (const auto& [word, words] :
       {std::pair{HeadingStyle::kHeading, headings}, std::pair{HeadingStyle::kBearing, bearings},
        std::pair{HeadingStyle::kYaw, yaws}}) {
    if (const std::optional<double> factor = factor_after(words, key, units)) {
      return HeadingStyle{word, *factor > 0 ? factor : std::nullopt};
    }
  }
  return std::nullopt;
}

std::optional<double> hold_unit_of(const Title& title) {
  const Factors units = {{"s", 1},
                         {"sec", 1},
                         {"secs", 1},
                         {"seconds", 1},
                         {"ms", 1e-3},
                         {"msec", 1e-3},
                         {"milliseconds", 1e-3},
                         {"min", 60},
                         {"mins", 60},
                         {"minutes", 60},
                         {"h", 3600}};
  const std::optional<double> factor =
      factor_after({"hold", "holdtime", "hover", "wait", "dwell", "delay"},
                   title.key_without({"in", "time", "duration"}), units);
  return factor == 0 ? 1 : factor;
}

/// The columns that are no coordinates.
Columns other_columns(std::span<const Title> titles, bool flat) {
  Columns columns;
  const auto* best_name = kNames.end();
  for (std::size_t field = 0; const Title& title : titles) {
    const bool names =
        title.key.ends_with("name") && among(kNames, title.key.substr(0, title.key.size() - 4));
    if (const auto* rank = std::ranges::find(kNames, names ? "name" : title.key);
        rank < best_name) {
      best_name = rank;
      columns.name = field;
    }
    if (const std::optional<HeadingStyle> style = heading_style_of(title);
        style && (!columns.heading || style->word < columns.heading_style.word)) {
      columns.heading = field;
      columns.heading_style = *style;
    }
    if (const std::optional<double> unit_s = hold_unit_of(title); unit_s && !columns.hold) {
      columns.hold = field;
      columns.hold_unit_s = *unit_s;
    }
    if (title.has({"orientation", "rotation", "quaternion", "quat"}) || title.key == "qz" ||
        title.key == "qw") {
      if (title.key.ends_with('z')) columns.quaternion[0] = field;
      if (title.key.ends_with('w') && !title.key.ends_with("yaw")) columns.quaternion[1] = field;
    }
    if (title.key == "altitudemode" && !flat) columns.height_mode = field;
    // Only Litchi has this column, and its heights are above take-off unless a mode says otherwise.
    if (title.key == "curvesize" && !flat) columns.datums.fill(Datum::kHome);
    ++field;
  }
  return columns;
}

/// Finds the titles such as "syaw", "goal_heading_deg" and "theta2".
void find_headings_of_ends(std::span<const Title> titles, Columns& columns) {
  columns.heading.reset();
  for (std::size_t field = 0; field < titles.size(); ++field) {
    const std::string& key = titles[field].key;
    for (const bool is_goal : {false, true}) {
      for (const std::string_view end : is_goal ? kGoal : kStart) {
        if (!key.starts_with(end) && !key.ends_with(end)) continue;
        const std::string rest =
            key.substr(key.starts_with(end) ? end.size() : 0, key.size() - end.size());
        const std::optional<HeadingStyle> style =
            heading_style_of(Title(rest + titles[field].unit));
        if (!style) continue;
        (is_goal ? columns.goal_heading : columns.heading) = field;
        (is_goal ? columns.goal_heading_style : columns.heading_style) = *style;
      }
    }
  }
}

bool names_degrees(const Title& title) {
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
  const std::vector<Title> parsed(titles.begin(), titles.end());
  Columns columns = other_columns(parsed, flat);
  for (std::size_t field = 0; field < titles.size() && kind == TableKind::kPoints; ++field) {
    if (titles[field] == "query" || titles[field] == "robot") columns.route = field;
  }
  if (kind == TableKind::kQueries) find_headings_of_ends(parsed, columns);
  Choices choices;
  for (std::size_t field = 0; field < parsed.size(); ++field) {
    if (field != columns.height_mode) choices.offer(parsed[field], field, kind, flat);
  }
  if (choices.metres.has_x_and_y(kind) ||
      !(choices.degrees.has_x_or_y() || std::ranges::any_of(parsed, names_degrees))) {
    if (flat) choices.metres.drop_vague_heights();
    choices.metres.assign(columns, titles, line);
    return columns;
  }
  columns.unit = Unit::kDegrees;
  choices.degrees.assign(columns, titles, line);
  if (columns.complete(kind)) return columns;
  reject_line(
      line, fmt::format("name the columns of latitude and longitude {}",
                        kind == TableKind::kPoints
                            ? "lat, lon[, alt]"
                            : "start_lat, start_lon[, start_alt], goal_lat, goal_lon[, goal_alt]"));
}

Columns columns_beside_position(std::span<const std::string> titles, bool flat, bool lacks_height,
                                std::int64_t line) {
  const std::vector<Title> parsed(titles.begin(), titles.end());
  Columns columns = other_columns(parsed, flat);
  Choices choices;
  for (std::size_t field = 0; lacks_height && field < parsed.size(); ++field) {
    if (degree_coordinate_of(parsed[field], TableKind::kPoints).value_or(2) == 2)
      choices.offer(parsed[field], field, TableKind::kPoints, flat);
  }
  choices.degrees.assign(columns, titles, line);
  return columns;
}

bool is_placeholder(const std::string& field) {
  const std::string key = Title(field).key;
  const std::string stem = key.substr(0, key.find_last_not_of("0123456789") + 1);
  return key.empty() || (among(kPlaceholders, stem) && (stem.size() == 1 || stem != key));
}

bool is_column_title(const std::string& field, TableKind kind) {
  const Title title(field);
  return among(kNames, title.key) || coordinate_of(title.key, kind) ||
         coordinate_within(title, kind) || degree_coordinate_of(title, kind) ||
         relative_height_of(title, kind);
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
