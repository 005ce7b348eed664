#pragma once

#include <string>
#include <string_view>

namespace prm {

/// The viewer's HTML, with this JSON as its scene.
std::string page_showing(std::string_view scene_json);

}  // namespace prm
