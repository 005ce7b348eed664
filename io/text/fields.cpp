#include "io/text/fields.hpp"

#include <algorithm>
#include <charconv>

namespace prm {
namespace {

constexpr std::string_view kGaps = " \t";

template <class Number>
std::optional<Number> parse_whole(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

void skip_any(std::string_view& text, std::string_view characters) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(characters)));
}

/// Moves the quoted text that `rest` starts with into `field`. False if the quote never closes.
bool take_quoted(std::string_view& rest, std::string& field) {
  while (true) {
    const std::size_t close = rest.find('"', 1);
    if (close == std::string_view::npos) return false;
    field += rest.substr(1, close - 1);
    rest.remove_prefix(close + 1);
    if (!rest.starts_with('"')) return true;
    field += '"';
  }
}

}  // namespace

std::string_view trim(std::string_view text) {
  // The last three: DOS's end of file, the no-break space, and a stray byte order mark.
  constexpr std::string_view kSpaces[] = {" ", "\t", "\r", "\n", "\x1A", "\u00A0", "\uFEFF"};
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : kSpaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return lower;
}

std::string excerpt(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 60);
  while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) --length;
  std::string shown(text.substr(0, length));
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' || c == 127; }, ' ');
  return '\'' + shown + (length < text.size() ? "...'" : "'");
}

std::optional<double> parse_number(std::string_view text) {
  constexpr std::string_view kMinusSign = "\u2212";
  std::string plain(text);
  if (text.starts_with(kMinusSign)) plain.replace(0, kMinusSign.size(), "-");
  // "1," is an item of a list, not a number.
  if (!text.ends_with(',')) std::ranges::replace(plain, ',', '.');
  return parse_whole<double>(plain);
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  return parse_whole<std::int64_t>(text);
}

std::vector<std::string_view> split_words(std::string_view line) {
  std::vector<std::string_view> words;
  for (skip_any(line, kGaps); !line.empty(); skip_any(line, kGaps)) {
    words.push_back(line.substr(0, line.find_first_of(kGaps)));
    line.remove_prefix(words.back().size());
  }
  return words;
}

std::optional<std::vector<std::string>> split_fields(std::string_view record, char delimiter) {
  const std::string_view ends = delimiter == ' ' ? kGaps : std::string_view(&delimiter, 1);
  std::vector<std::string> fields;
  while (!record.empty()) {
    skip_any(record, delimiter == '\t' ? " " : kGaps);
    std::string field;
    if (record.starts_with('"') && !take_quoted(record, field)) return std::nullopt;
    const std::string_view bare = record.substr(0, record.find_first_of(ends));
    fields.emplace_back(trim(field.append(bare)));
    record.remove_prefix(std::min(record.size(), bare.size() + 1));
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

}  // namespace prm
