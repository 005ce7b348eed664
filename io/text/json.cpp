#include "io/text/json.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "kernels/base/error.hpp"
#include "kernels/model/limits.hpp"

namespace prm {
namespace {

void check_json_depth(const nlohmann::json& value, int depth) {
  if (!value.is_structured()) return;
  // A level of a format, such as a collection of geometries, takes an object and a list.
  if (depth > 2 * limits::kNesting)
    throw Error(Failure::kInput, "it is nested too deeply; save it as one FeatureCollection");
  for (const nlohmann::json& part : value) check_json_depth(part, depth + 1);
}

}  // namespace

nlohmann::json parse_json(std::string_view text) try {
  nlohmann::json root = nlohmann::json::parse(text);
  check_json_depth(root, 0);
  return root;
} catch (const nlohmann::json::exception& error) {
  const std::string_view what = error.what();
  const std::string_view cause = what.substr(what.find(' ') + 1);
  throw Error(Failure::kInput, fmt::format("it is not whole JSON ({}); save it again",
                                           cause.substr(0, cause.find_first_of(":'"))));
}

const nlohmann::json& member(const nlohmann::json& value, const char* key) {
  static const nlohmann::json absent;
  return value.contains(key) ? value[key] : absent;
}

}  // namespace prm
