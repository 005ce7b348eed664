#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "config/settings/values.hpp"

namespace prm {

inline constexpr std::size_t kConfigBytes = 64 << 10;

struct ConfigEntry {
  std::string section;  ///< Empty at the top of the file.
  OptionValue value;    ///< An array's items are joined by commas, as on the command line.
  std::vector<std::string> items;  ///< Of an array, apart; otherwise the one value.
};

/// The keys of a TOML text in UTF-8, in order, with `_` in a key read as `-`. `source` names the
/// text in messages. Throws kUsage for what is not TOML, and for a repeated key.
std::vector<ConfigEntry> parse_toml(std::string_view text, std::string_view source);

}  // namespace prm
