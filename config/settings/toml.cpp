#include "config/settings/toml.hpp"

#include <fmt/core.h>
#include <toml.hpp>

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <sstream>
#include <utility>

#include "io/text/fields.hpp"
#include "kernels/base/error.hpp"
#include "kernels/base/sizes.hpp"

namespace prm {
namespace {

/// toml11 recurses for each bracket and each dot of a key, without a bound of its own.
constexpr std::ptrdiff_t kConfigBrackets = 200;
constexpr std::ptrdiff_t kConfigDots = 1000;

/// Where something stands in the text. Lines and columns count from 1.
struct TomlPlace {
  std::size_t line;
  std::size_t column;
  std::size_t length;
  std::string line_text;
};

// Ubuntu 22.04 has toml11 3 and Debian 13 has toml11 4, which name these things differently.
#if TOML11_VERSION_MAJOR >= 4
TomlPlace place_of(const toml::source_location& at) {
  return {at.first_line_number(), at.first_column_number(), at.length(),
          at.lines().empty() ? "" : at.first_line()};
}
TomlPlace place_of(const toml::syntax_error& error) {
  return place_of(error.errors().at(0).locations().at(0).first);
}
#else
TomlPlace place_of(const toml::source_location& at) {
  return {at.line(), at.column(), at.region(), at.line_str()};
}
TomlPlace place_of(const toml::syntax_error& error) {
  return place_of(error.location());
}
#endif

toml::value parse_document(std::string_view text, std::string_view source) {
  if (text.size() > kConfigBytes || std::ranges::count(text, '.') > kConfigDots ||
      std::ranges::count(text, '[') + std::ranges::count(text, '{') > kConfigBrackets) {
    throw Error(Failure::kUsage,
                fmt::format("{} is past the limit of {}, {} opening brackets and {} dots for a "
                            "config file; shorten it",
                            source, format_bytes(kConfigBytes), kConfigBrackets, kConfigDots));
  }
  constexpr std::string_view kAdvice =
      "is not valid TOML; give each section and key once, as key = value, with text in quotation "
      "marks (single ones if it has a backslash), a fraction as 0.5, and a list in square brackets";
  try {
    std::istringstream stream(std::string(text) + '\n');
    return toml::parse(stream);
  } catch (const toml::syntax_error& error) {
    const TomlPlace at = place_of(error);
    throw Error(Failure::kUsage, fmt::format("{}, line {}: {} {}", source, at.line,
                                             excerpt(trim(at.line_text)), kAdvice));
  } catch (const std::exception&) {
    throw Error(Failure::kUsage, fmt::format("{} {}", source, kAdvice));
  }
}

/// The value as the command line would give it. `origin` names it in messages.
std::string text_of(const toml::value& value, const std::string& origin) {
  if (value.is_string()) return toml::get<std::string>(value);
  if (value.is_table()) throw Error(Failure::kUsage, origin + " cannot hold a list of tables");
  if (value.is_array()) {
    std::string items;
    for (const toml::value& item : value.as_array()) items += ',' + text_of(item, origin);
    return items.erase(0, 1);
  }
  if (value.is_integer()) {
    // toml11 3 gives the nearest integer that it can hold, without an error.
    using Range = std::numeric_limits<std::int64_t>;
    if (value.as_integer() == Range::max() || value.as_integer() == Range::min()) {
      throw Error(Failure::kUsage, origin + " is too large for TOML; put it in quotation marks");
    }
    return std::to_string(value.as_integer());
  }
  // A fraction keeps its digits, so that an option can refuse 5.000 as a count.
  const TomlPlace at = place_of(value.location());
  std::string written = at.line_text.substr(at.column - 1, at.length);
  std::erase(written, '_');
  return written;
}

ConfigEntry entry_of(const std::string& section, std::string key, const toml::value& value,
                     const std::string& origin) {
  std::ranges::replace(key, '_', '-');
  ConfigEntry entry{section, {std::move(key), text_of(value, origin), origin}};
  for (const toml::value& item : value.is_array() ? value.as_array() : toml::array(1, value)) {
    entry.items.push_back(text_of(item, origin));
  }
  return entry;
}

/// toml11 keeps no order of keys, so the entries are sorted by line and column.
using EntriesByPlace = std::map<std::pair<std::size_t, std::size_t>, ConfigEntry>;

void collect_entries(const toml::value& table, const std::string& section, std::string_view source,
                     EntriesByPlace& entries) {
  for (const auto& [name, value] : table.as_table()) {
    std::string key = name;
    std::ranges::replace_if(key, [](unsigned char c) { return c < ' '; }, ' ');
    if (value.is_table()) {
      collect_entries(value, section.empty() ? key : fmt::format("{}.{}", section, key), source,
                      entries);
      continue;
    }
    const TomlPlace at = place_of(value.location());
    entries[{at.line, at.column}] =
        entry_of(section, key, value, fmt::format("{}, line {}: {}", source, at.line, key));
  }
}

}  // namespace

std::vector<ConfigEntry> parse_toml(std::string_view text, std::string_view source) {
  EntriesByPlace by_place;
  collect_entries(parse_document(text, source), "", source, by_place);
  std::vector<ConfigEntry> entries;
  std::set<std::pair<std::string, std::string>> keys;
  for (auto& [place, entry] : by_place) {
    // TOML takes robot-radius and robot_radius for two keys.
    if (!keys.emplace(entry.section, entry.value.key).second) {
      throw Error(Failure::kUsage, entry.value.origin + " is set twice");
    }
    entries.push_back(std::move(entry));
  }
  return entries;
}

}  // namespace prm
