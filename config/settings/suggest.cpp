#include "config/settings/suggest.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "io/text/fields.hpp"

namespace prm {
namespace {

/// The fewest insertions, deletions, changes and swaps of neighbours that make one word the other.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    const std::vector<std::size_t> two_above = std::exchange(above, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t change = a[i - 1] == b[j - 1] ? 0 : 1;
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + change});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

std::string_view without_dashes(std::string_view word) {
  return word.substr(std::min(word.find_first_not_of('-'), word.size()));
}

}  // namespace

std::string suggestion(std::string_view word, const std::vector<std::string_view>& names) {
  const std::string typed = lower_case(without_dashes(word));
  std::string_view nearest;
  std::size_t least = typed.size() / 2 + 1;
  for (const std::string_view name : names) {
    const std::string_view bare = without_dashes(name);
    std::size_t distance = edit_distance(typed, bare);
    // "radius" is nearer to "robot-radius" than its six missing letters say.
    const bool is_part = std::min(typed.size(), bare.size()) >= 3 &&
                         (bare.find(typed) != bare.npos || typed.find(bare) != typed.npos);
    if (is_part) distance = std::min<std::size_t>(distance, typed.size() > 3 ? 2 : 1);
    if (distance < least) {
      least = distance;
      nearest = name;
    }
  }
  return nearest.empty() ? "" : "; did you mean '" + std::string(nearest) + "'?";
}

}  // namespace prm
