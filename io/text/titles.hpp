#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace prm {

using Words = std::initializer_list<std::string_view>;

inline bool among(Words words, std::string_view word) {
  return std::ranges::find(words, word) != words.end();
}

/// A column's title, whatever its case and punctuation.
struct Title {
  explicit Title(std::string_view field);

  bool has(Words wanted) const {
    return std::ranges::any_of(words, [&](const auto& word) { return among(wanted, word); });
  }
  /// The key, less these words.
  std::string key_without(Words unwanted) const;

  std::vector<std::string> words;  ///< In lower case, without the unit.
  std::string key;                 ///< The words joined: "Start X [m]" is "startx".
  std::string unit;                ///< Of length, or "deg". Metres are "m".
};

}  // namespace prm
