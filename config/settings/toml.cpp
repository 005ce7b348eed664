#include "config/settings/toml.hpp"

#include <fmt/core.h>
#include <toml.hpp>

#include <algorithm>
#include <regex>
#include <sstream>

#include "io/text/fields.hpp"
#include "io/text/text_file.hpp"
#include "kernels/base/error.hpp"

namespace prm {
namespace {

/// toml11 and std::regex recurse without a bound of their own.
constexpr std::size_t kStatementBytes = 8192;
constexpr std::ptrdiff_t kStatementBrackets = 200;

/// Makes TOML of a value written as on the command line: 2G, yes, .5 or "a\b".
std::string with_values_quoted(std::string_view statement) {
  static const std::regex token(
      R"re(#.*|"([^"\n]*)"|'([^'\n]*)'|([^\s,[\]"'#](?:[^\s,[\]#]|\[\w*\])*))re");
  const std::size_t equals = statement.substr(0, statement.find('#')).find('=');
  if (equals == std::string_view::npos)
    return std::string(statement.substr(0, statement.find('#')));
  std::string quoted(statement.substr(0, equals + 1));
  std::string rest(statement.substr(equals + 1));
  for (std::smatch found; std::regex_search(rest, found, token); rest = found.suffix()) {
    quoted += found.prefix();
    if (found.str().front() != '#') quoted += found.format("'''$1$2$3'''");
  }
  return quoted + rest;
}

std::optional<toml::value> parse_statement(const std::string& statement) {
  const auto nests = [](char c) { return c == '[' || c == '{' || c == '.'; };
  if (std::ranges::count_if(statement, nests) > kStatementBrackets) return std::nullopt;
  for (const std::string& form : {statement, with_values_quoted(trim(statement))}) {
    try {
      std::istringstream stream(form + '\n');
      return toml::parse(stream);
    } catch (const std::exception&) {
      continue;
    }
  }
  return std::nullopt;
}

/// As on the command line. Decimals stay as written, since a seed may pass TOML's 63 bits.
std::string text_of(const toml::value& value) {
  if (value.is_string()) return value.as_string().str;
  if (value.is_array()) {
    std::string items;
    for (const toml::value& item : value.as_array()) items += ',' + text_of(item);
    return items.erase(0, 1);
  }
  const toml::source_location at = value.location();
  const std::string written = at.line_str().substr(at.column() - 1, at.region());
  return value.is_integer() && written[0] == '0' ? std::to_string(value.as_integer()) : written;
}

/// Calls `visit` with the dotted path of each value and each empty table.
template <class Visitor>
void flatten(const toml::value& value, const std::string& path, const Visitor& visit) {
  if (!value.is_table() || value.as_table().empty()) return visit(path, value);
  for (const auto& [key, member] : value.as_table()) {
    flatten(member, path.empty() ? key : fmt::format("{}.{}", path, key), visit);
  }
}

}  // namespace

// toml11 keeps no order, so it is given one statement at a time: the fewest lines that parse.
std::vector<ConfigEntry> parse_toml(std::string_view text, std::string_view source) {
  std::vector<ConfigEntry> entries;
  std::string section;
  Lines lines(text);
  while (const std::optional<std::string_view> first = lines.next_filled()) {
    if (first->starts_with('#')) continue;
    const std::string place = fmt::format("{}, line {}", source, lines.number());
    std::string statement(*first);
    std::optional<toml::value> parsed;
    while (statement.size() > kStatementBytes || !(parsed = parse_statement(statement))) {
      if (statement.size() > kStatementBytes || lines.rest().empty()) {
        throw Error(Failure::kUsage,
                    fmt::format("{}: {} is not key = value; give one value, with text in quotation "
                                "marks, a fraction with a point, and a list in square brackets, in "
                                "{} bytes at most",
                                place, excerpt(*first), kStatementBytes));
      }
      statement.append("\n").append(*lines.next());
    }
    if (first->starts_with('[')) {
      flatten(*parsed, "", [&](const std::string& path, const toml::value&) { section = path; });
      continue;
    }
    flatten(*parsed, section, [&](std::string path, const toml::value& value) {
      std::ranges::replace_if(path, [](unsigned char c) { return c < ' '; }, ' ');
      const std::size_t dot = path.rfind('.');
      const std::string key = path.substr(dot + 1);
      ConfigEntry entry{dot == std::string::npos ? "" : path.substr(0, dot),
                        {key, text_of(value), fmt::format("{}: {}", place, key)}};
      for (const toml::value& item : value.is_array() ? value.as_array() : toml::array(1, value)) {
        entry.items.push_back(text_of(item));
      }
      std::ranges::replace(entry.value.key, '_', '-');
      if (std::ranges::any_of(entries, [&](const ConfigEntry& other) {
            return other.section == entry.section && other.value.key == entry.value.key;
          })) {
        throw Error(Failure::kUsage, entry.value.origin + " is set twice");
      }
      entries.push_back(std::move(entry));
    });
  }
  return entries;
}

}  // namespace prm
