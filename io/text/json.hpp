#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string_view>

namespace prm {

/// Throws kInput for a text that is not JSON, or is nested so deeply that copying it could overrun
/// the stack.
nlohmann::json parse_json(std::string_view text);

/// Null for what the value lacks, or if it is no object.
const nlohmann::json& member(const nlohmann::json& value, const char* key);

}  // namespace prm
