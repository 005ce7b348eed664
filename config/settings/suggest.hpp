#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace prm {

/// The end of a message about an unknown word: "; did you mean 'nodes'?" with the nearest of the
/// names, the first on a tie, or nothing if none is like it.
std::string suggestion(std::string_view word, const std::vector<std::string_view>& names);

/// One column of a table, as a list of names.
template <class Rows, class Row>
std::vector<std::string_view> names_of(const Rows& rows, std::string_view Row::* name) {
  std::vector<std::string_view> names;
  names.reserve(std::size(rows));
  for (const Row& row : rows) names.push_back(row.*name);
  return names;
}

}  // namespace prm
