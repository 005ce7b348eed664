#include "config/settings/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "config/settings/suggest.hpp"
#include "io/text/fields.hpp"
#include "kernels/base/error.hpp"

namespace prm {
namespace {

constexpr double kLargestExactWhole = 0x1p53;

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

/// TOML allows underscores between digits.
std::string ungrouped(std::string_view text) {
  std::string bare;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool groups_digits = text[i] == '_' && i > 0 && i + 1 < text.size() &&
                               is_digit(text[i - 1]) && is_digit(text[i + 1]);
    if (!groups_digits) bare += text[i];
  }
  return bare;
}

std::optional<double> finite_number(std::string_view text) {
  // Commas part the items of a list here, and "1,900" must not be read as 1.9.
  if (text.find(',') != std::string_view::npos) return std::nullopt;
  const std::optional<double> value = parse_number(ungrouped(trim(text)));
  if (!value || !std::isfinite(*value)) return std::nullopt;
  return *value + 0;  // Makes -0 into 0, so that equal settings are stored alike.
}

std::optional<std::uint64_t> plain_digits(std::string_view text) {
  const std::string digits = ungrouped(trim(text));
  const char* end = digits.data() + digits.size();
  std::uint64_t value = 0;
  const auto [stop, error] = std::from_chars(digits.data(), end, value);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

/// The power of 1024 that "", "b", "m", "mb" or "mib" stands for.
std::optional<int> unit_power(const std::string& unit) {
  if (unit.empty() || unit == "b") return 0;
  const std::size_t prefix = std::string_view("kmgt").find(unit[0]);
  const std::string rest = unit.substr(1);
  if (prefix == std::string_view::npos || (!rest.empty() && rest != "b" && rest != "ib")) {
    return std::nullopt;
  }
  return static_cast<int>(prefix) + 1;
}

}  // namespace

bool OptionValue::flag() const {
  const std::string word = lower_case(trim(text));
  if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
  if (word == "false" || word == "no" || word == "off" || word == "0") return false;
  refuse("true or false");
}

std::uint64_t OptionValue::whole_number(std::uint64_t least, std::uint64_t most) const {
  std::optional<std::uint64_t> value = plain_digits(text);
  const double real = finite_number(text).value_or(-1);
  // "1.900" may be a thousand and nine hundred, so a fraction needs an exponent to count.
  const bool is_whole = real >= 0 && real == std::floor(real) &&
                        (text.find('.') == std::string::npos || text.ends_with(".0") ||
                         text.find_first_of("eE") != std::string::npos);
  if (!value && is_whole && real <= kLargestExactWhole) value = static_cast<std::uint64_t>(real);
  if (value ? *value > most : is_whole && real > static_cast<double>(most)) {
    throw Error(Failure::kLimit,
                fmt::format("{}: {} is past the limit of {}", place(), trim(text), most));
  }
  if (!value || *value < least) refuse(fmt::format("a whole number from {}", least));
  return *value;
}

double OptionValue::number() const {
  const std::optional<double> value = finite_number(text);
  if (!value) refuse("a finite number, such as 0.25");
  return *value;
}

double OptionValue::length() const {
  const std::optional<double> value = finite_number(text);
  if (!value || *value < 0) refuse("a length in metres, such as 0.25");
  return *value;
}

std::vector<double> OptionValue::numbers(std::initializer_list<std::size_t> counts,
                                         std::string_view form) const {
  const std::string expected = fmt::format("finite numbers as {}", form);
  std::vector<double> values;
  for (const OptionValue& piece : split(',')) {
    const std::optional<double> value = finite_number(piece.text);
    if (!value) refuse(expected);
    values.push_back(*value);
  }
  if (std::ranges::count(counts, values.size()) == 0) refuse(expected);
  return values;
}

std::uint64_t OptionValue::bytes() const {
  const std::string word = lower_case(trim(text));
  const std::size_t unit_start = word.find_last_of("0123456789") + 1;
  const std::optional<double> amount = finite_number(word.substr(0, unit_start));
  const std::optional<int> power = unit_power(std::string(trim(word.substr(unit_start))));
  const double total = amount && power ? std::ldexp(*amount, 10 * *power) : 0;
  if (total < 1 || total > kLargestExactWhole) refuse("a size, such as 512M or 2G");
  return static_cast<std::uint64_t>(total);
}

std::size_t OptionValue::choice(const std::vector<std::string_view>& names) const {
  const auto found = std::ranges::find(names, lower_case(trim(text)));
  if (found != names.end()) return found - names.begin();
  throw Error(Failure::kUsage, fmt::format("{}: {} is not one of {}{}", place(), excerpt(text),
                                           fmt::join(names, ", "), suggestion(text, names)));
}

std::vector<OptionValue> OptionValue::split(char separator) const {
  std::vector<OptionValue> pieces;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    pieces.push_back(part(std::string_view(text).substr(start, end - start)));
    start = end + 1;
  }
  return pieces;
}

std::string OptionValue::place() const {
  return origin.empty() ? "--" + key : origin;
}

void OptionValue::refuse(std::string_view expected) const {
  throw Error(Failure::kUsage,
              fmt::format("{}: expected {}, not {}", place(), expected, excerpt(text)));
}

}  // namespace prm
