#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace prm {

/// An option's value as someone wrote it, and the ways to read it. Each reader takes the whole
/// text, ignores the locale, and throws kUsage for anything else, NaN and infinity included.
struct OptionValue {
  std::string key;  ///< As the flag spells it, without the dashes in front: "robot-radius".
  std::string text;
  /// Names the place in messages, such as "prm.toml, line 3: nodes". The flag, if empty.
  std::string origin;

  /// true, false, yes, no, on, off, 1 or 0.
  bool flag() const;
  /// Not negative; 1e6 and 1_000_000 are whole numbers too. Past `most` is kLimit.
  std::uint64_t whole_number(std::uint64_t least, std::uint64_t most) const;
  double number() const;
  /// A number that is not negative.
  double length() const;
  /// Numbers between commas, as many as one of the `counts`. `form` shows the user how: "X,Y[,Z]".
  std::vector<double> numbers(std::initializer_list<std::size_t> counts,
                              std::string_view form) const;
  /// Bytes, or a number and a binary unit: 512M, 1.5G, 2GiB.
  std::uint64_t bytes() const;
  /// The position of the text among the names.
  std::size_t choice(const std::vector<std::string_view>& names) const;

  /// A piece of the text, read in the same ways and blamed on the same place.
  OptionValue part(std::string_view piece) const { return {key, std::string(piece), origin}; }
  std::vector<OptionValue> split(char separator) const;

  std::string place() const;
  /// Throws kUsage, saying what the text should have been.
  [[noreturn]] void refuse(std::string_view expected) const;
};

}  // namespace prm
