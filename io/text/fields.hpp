#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace prm {

/// Without the space around it, no-break spaces included.
std::string_view trim(std::string_view text);
/// ASCII letters only.
std::string lower_case(std::string_view text);
/// In quotes, shortened, and without control characters: fit for a one-line message.
std::string excerpt(std::string_view text);

/// The whole text as a number, with a decimal point or a decimal comma. It may be NaN or infinite.
std::optional<double> parse_number(std::string_view text);
std::optional<std::int64_t> parse_integer(std::string_view text);

/// The runs of characters between spaces and tabs.
std::vector<std::string_view> split_words(std::string_view line);

/// A CSV record's fields, trimmed and unquoted, without the empty ones at its end. The delimiter
/// ' ' stands for any run of spaces and tabs. None if a quote is still open at the end.
std::optional<std::vector<std::string>> split_fields(std::string_view record, char delimiter);

}  // namespace prm
