#include "config/settings/toml.hpp"

#include <CLI/Config.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "io/text/fields.hpp"
#include "io/text/text_file.hpp"
#include "kernels/base/error.hpp"

namespace prm {
namespace {

/// A key with its value, or a section's header, on one line and without comments.
struct Statement {
  std::string text;
  std::string place;
};

[[noreturn]] void refuse(const Statement& statement, std::string_view problem) {
  throw Error(Failure::kUsage, fmt::format("{}: {}", statement.place, problem));
}

/// CLI11 keeps no line numbers, passes over what it does not understand, and takes a `#` inside a
/// string for a comment. So it is given one checked statement at a time.
std::vector<Statement> split_statements(std::string_view text, std::string_view source) {
  std::vector<Statement> statements;
  Lines lines(text);
  int open_brackets = 0;
  while (const std::optional<std::string_view> line = lines.next()) {
    if (open_brackets == 0) {
      statements.push_back({"", fmt::format("{}, line {}", source, lines.number())});
    }
    Statement& statement = statements.back();
    char quote = 0;
    for (const char c : *line) {
      if (quote != 0) {
        if (c == quote) quote = 0;
      } else if (c == '#') {
        break;
      } else if (c == '"' || c == '\'') {
        quote = c;
      } else if (c == '[' || c == ']') {
        open_brackets += c == '[' ? 1 : -1;
      } else if (c == ',' && open_brackets == 0) {
        refuse(statement, "write a fraction with a point, as 0.5, and a list as [1, 2, 3]");
      }
      statement.text += c;
    }
    if (quote != 0) refuse(statement, "a quotation mark is not closed");
    statement.text = std::string(trim(statement.text));
  }
  if (open_brackets != 0) refuse(statements.back(), "the square brackets do not match");
  std::erase_if(statements, [](const Statement& statement) { return statement.text.empty(); });
  return statements;
}

/// The statement's one item; a section's header gives an item with that section as its parent.
CLI::ConfigItem parse_statement(const Statement& statement) {
  CLI::ConfigTOML reader;
  reader.comment('\0');
  std::istringstream stream(statement.text);
  std::vector<CLI::ConfigItem> items;
  try {
    items = reader.from_config(stream);
  } catch (const std::exception& error) {
    refuse(statement, error.what());
  }
  if (items.empty()) refuse(statement, "expected key = value");
  return items.back();
}

}  // namespace

std::vector<ConfigEntry> parse_toml(std::string_view text, std::string_view source) {
  std::vector<ConfigEntry> entries;
  std::string section;
  for (const Statement& statement : split_statements(text, source)) {
    const bool is_header = statement.text.starts_with('[') && statement.text.ends_with(']');
    const std::size_t equals = statement.text.find('=');
    if (!is_header && (equals == 0 || equals >= statement.text.size() - 1)) {
      refuse(statement, "expected key = value");
    }
    CLI::ConfigItem item = parse_statement(statement);
    if (is_header) {
      section = trim(fmt::format("{}", fmt::join(item.parents, ".")));
      continue;
    }
    if (!section.empty()) item.parents.insert(item.parents.begin(), section);
    const std::string_view value = trim(std::string_view(statement.text).substr(equals + 1));
    if (!value.starts_with('[') && item.inputs.size() > 1) {
      refuse(statement, "expected one value; put text with spaces in quotation marks");
    }

    ConfigEntry entry{fmt::format("{}", fmt::join(item.parents, ".")),
                      {item.name, fmt::format("{}", fmt::join(item.inputs, ",")),
                       fmt::format("{}: {}", statement.place, item.name)}};
    std::ranges::replace(entry.value.key, '_', '-');
    const auto is_same_key = [&](const ConfigEntry& other) {
      return other.section == entry.section && other.value.key == entry.value.key;
    };
    if (std::ranges::any_of(entries, is_same_key)) {
      refuse(statement, fmt::format("{} is set twice", item.name));
    }
    entries.push_back(std::move(entry));
  }
  return entries;
}

}  // namespace prm
