#pragma once

#include <nlohmann/json.hpp>

#include <string>

#include "app/pipeline/build.hpp"

namespace prm {

/// Keeps its keys in the order they were added. Infinity is written as null.
using Json = nlohmann::ordered_json;

/// One line with its end. Bytes of a file's name that are not UTF-8 become U+FFFD.
std::string json_line(const Json& json);

Json json_of(const Profile& profile);
Json json_of(const Verification& verification);
/// The answer to a query that has no route.
Json no_route(std::string_view status, const std::string& message);

}  // namespace prm
