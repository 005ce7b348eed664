#include "io/text/footprint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/text/fields.hpp"
#include "kernels/model/limits.hpp"
#include "kernels/model/polygon.hpp"

namespace prm {
namespace {

/// The numbers of each part between two separators that has any. A word that is no number is NaN.
std::vector<std::vector<double>> groups_of_numbers(std::string text, char separator) {
  std::vector<std::vector<double>> groups;
  std::ranges::replace_if(
      text,
      [&](char c) {
        return c != separator && std::string_view("[],\r\n").find(c) != std::string_view::npos;
      },
      ' ');
  for (std::size_t first = 0; first < text.size();) {
    const std::size_t end = std::min(text.find(separator, first), text.size());
    std::vector<double> group;
    for (const std::string_view word :
         split_words(std::string_view(text).substr(first, end - first)))
      group.push_back(parse_number(word).value_or(NAN) + 0);
    if (!group.empty()) groups.push_back(std::move(group));
    first = end + 1;
  }
  return groups;
}

std::vector<Point> rectangle_in(const std::string& text) {
  const auto sides = groups_of_numbers(text, 'x');
  const auto is_length = [](const std::vector<double>& side) {
    return side.size() == 1 && side[0] > 0;
  };
  if (sides.size() != 2 || !std::ranges::all_of(sides, is_length)) return {};
  const double x = sides[0][0] / 2;
  const double y = sides[1][0] / 2;
  return {{x, y}, {-x, y}, {-x, -y}, {x, -y}};
}

/// A config file's lists arrive as numbers between commas, and Python's as pairs between commas.
std::vector<Point> corners_in(const std::string& text) {
  const auto groups = groups_of_numbers(text, text.find(']') != std::string::npos ? ']' : ',');
  std::vector<double> numbers;
  for (const std::vector<double>& group : groups) {
    if (group.size() > 2 || group.size() != groups.front().size()) return {};
    numbers.insert(numbers.end(), group.begin(), group.end());
  }
  if (numbers.size() % 2 != 0) return {};
  std::vector<Point> corners;
  for (std::size_t k = 0; k < numbers.size(); k += 2)
    corners.push_back({numbers[k], numbers[k + 1]});
  if (corners.size() > 1 && corners.front() == corners.back()) corners.pop_back();
  return corners;
}

}  // namespace

std::optional<std::vector<Point>> parse_footprint(std::string_view text) {
  const std::string lower = lower_case(text);
  std::vector<Point> corners =
      lower.find('x') != std::string::npos ? rectangle_in(lower) : corners_in(lower);
  if (corners.size() > limits::kFootprintCorners || !is_simple_polygon(corners))
    return std::nullopt;
  return corners;
}

std::string footprint_text(std::span<const Point> corners) {
  std::string text;
  for (const Point corner : corners)
    text += fmt::format("{}[{},{}]", text.empty() ? '[' : ',', corner.x, corner.y);
  return text + ']';
}

}  // namespace prm
