#include "io/export/names.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>

namespace prm {
namespace {

constexpr char32_t kReplacement = 0xFFFD;

struct Character {
  char32_t code = kReplacement;
  std::string_view bytes = "\uFFFD";
};

/// Removes the first character from the text.
Character take_character(std::string_view& text) {
  constexpr std::array<char32_t, 5> kSmallestOfLength{0, 0, 0x80, 0x800, 0x10000};
  const std::string_view whole = text;
  const auto lead = static_cast<unsigned char>(text.front());
  const std::size_t length = std::countl_one(lead);
  text.remove_prefix(1);
  if (length == 0) return {lead, whole.substr(0, 1)};
  if (length == 1 || length > 4 || length > whole.size()) return {};

  char32_t code = lead & (0x7F >> length);
  for (const char byte : whole.substr(1, length - 1)) {
    if ((byte & 0xC0) != 0x80) return {};
    code = code << 6 | (byte & 0x3F);
  }
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  if (code < kSmallestOfLength[length] || code > 0x10FFFF || surrogate) return {};
  text.remove_prefix(length - 1);
  return {code, whole.substr(0, length)};
}

bool is_one_of(char32_t code, std::u32string_view set) {
  return set.find(code) != std::u32string_view::npos;
}

}  // namespace

std::string csv_text(std::string_view name) {
  if (name.empty()) return {};
  std::string text = "\"";
  // A spreadsheet that expects other separators ignores our quotes and starts cells at those too.
  bool may_start_cell = true;
  while (!name.empty()) {
    const auto [code, bytes] = take_character(name);
    if (may_start_cell && is_one_of(code, U"=+-@\t\r")) text += '\'';
    if (code == '"') text += '"';
    text += bytes;
    may_start_cell = is_one_of(code, U";\t\r\n") || (may_start_cell && is_one_of(code, U" \""));
  }
  return text + '"';
}

std::string xml_text(std::string_view name) {
  std::string text;
  while (!name.empty()) {
    const auto [code, bytes] = take_character(name);
    if (is_one_of(code, U"<>&\t\r\n")) {
      text += fmt::format("&#{};", static_cast<int>(code));
    } else {
      text += code < ' ' || code == 0xFFFE || code == 0xFFFF ? Character().bytes : bytes;
    }
  }
  return text;
}

std::u16string matlab_text(std::string_view name) {
  std::u16string text;
  while (!name.empty()) {
    const char32_t code = take_character(name).code;
    text += static_cast<char16_t>(code > 0xFFFF ? kReplacement : code);
  }
  return text;
}

}  // namespace prm
