#include "io/text/titles.hpp"

#include <cctype>

#include "io/text/fields.hpp"

namespace prm {
namespace {

const Words kMetres = {"m", "metre", "metres", "meter", "meters"};
const Words kOtherUnits = {"mm", "cm", "dm", "km", "ft", "feet", "inch", "px", "pixels", "deg"};

}  // namespace

Title::Title(std::string_view field) {
  std::string spaced;
  for (char last = 0; const char c : field) {
    if (last >= 'a' && last <= 'z' && c >= 'X' && c <= 'Z') spaced += ' ';  // As in "poseX".
    spaced += last = c;
  }
  spaced = lower_case(spaced);
  std::ranges::replace_if(spaced, [](unsigned char c) { return c < 128 && !std::isalnum(c); }, ' ');
  for (const std::string_view word : split_words(spaced)) {
    if (words.empty() || !(among(kMetres, word) || among(kOtherUnits, word))) {
      words.emplace_back(word);
      continue;
    }
    unit = among(kMetres, word) ? "m" : word;
    if (words.size() > 1 && words.back() == "in") words.pop_back();
  }
  key = key_without({});
}

std::string Title::key_without(Words unwanted) const {
  std::string rest;
  for (const std::string& word : words) rest += among(unwanted, word) ? "" : word;
  return rest;
}

}  // namespace prm
