#include "io/maps/arrays/array.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/text/fields.hpp"
#include "kernels/base/sizes.hpp"
#include "kernels/model/limits.hpp"

namespace prm {
namespace {

using Choices = std::vector<const Variable*>;

std::string list_of(const Choices& choices) {
  constexpr std::size_t kShown = 12;
  std::string list;
  for (std::size_t index = 0; index < std::min(choices.size(), kShown); ++index) {
    list += (index == 0 ? "" : ", ") + choices[index]->label();
  }
  if (choices.size() > kShown) list += fmt::format(" and {} more", choices.size() - kShown);
  return choices.empty() ? "nothing" : list;
}

}  // namespace

void Variable::require_numeric() const {
  if (!problem.empty()) throw Error(Failure::kInput, problem);
}

std::unique_ptr<Array> Variable::open() const {
  require_numeric();
  return opener();
}

std::uint64_t Variable::size() const {
  return saturated_product(shape);
}

int Variable::long_axes() const {
  return static_cast<int>(std::ranges::count_if(shape, [](std::uint64_t n) { return n > 1; }));
}

bool Variable::could_be_map() const {
  if (!problem.empty()) return meant_as_map;
  return size() > 0 && (long_axes() == 2 || long_axes() == 3);
}

std::string Variable::label() const {
  if (shape.empty()) return excerpt(name);
  return fmt::format("{} ({})", excerpt(name), fmt::join(shape, " x "));
}

std::vector<double> Variable::read_all() const {
  require_numeric();
  const Run all{0, static_cast<std::int64_t>(size())};
  return all.count == 0 ? std::vector<double>() : open()->read_runs({&all, 1});
}

void check_nesting(int depth) {
  if (depth <= limits::kNesting) return;
  throw Error(Failure::kLimit, fmt::format("it nests deeper than the limit of {} levels; save the "
                                           "map nearer the top",
                                           limits::kNesting));
}

const Variable* find_variable(std::span<const Variable> variables, std::string_view name) {
  const auto found = std::ranges::find(variables, name, &Variable::name);
  return found == variables.end() ? nullptr : &*found;
}

const Variable& choose_variable(std::span<const Variable> variables, std::string_view name,
                                const Monitor& monitor) {
  Choices all;
  Choices maps;
  for (const Variable& variable : variables) {
    all.push_back(&variable);
    if (variable.could_be_map()) maps.push_back(&variable);
  }
  if (!name.empty()) {
    if (const Variable* named = find_variable(variables, name)) return *named;
    throw Error(Failure::kInput, fmt::format("it has no array {}; for --dataset it holds {}",
                                             excerpt(name), list_of(maps.empty() ? all : maps)));
  }
  if (maps.size() > 1) {
    throw Error(Failure::kInput,
                fmt::format("it has several arrays that could be the map: {}; choose one with "
                            "--dataset",
                            list_of(maps)));
  }
  if (maps.empty()) {
    if (all.size() == 1 && !all.front()->problem.empty()) return *all.front();
    throw Error(Failure::kInput, fmt::format("it has no 2D or 3D numeric array to take as the map; "
                                             "it holds {}",
                                             list_of(all)));
  }
  if (all.size() > 1 && maps.front()->problem.empty()) {
    monitor.note(fmt::format("the map is {}; --dataset chooses another", maps.front()->label()));
  }
  return *maps.front();
}

}  // namespace prm
