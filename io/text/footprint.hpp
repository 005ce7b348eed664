#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/model/geometry.hpp"

namespace prm {

inline constexpr std::string_view kFootprintForm =
    "LENGTHxWIDTH, or the corners [[X,Y],...] of a polygon that does not cross itself, 3 to 64 of "
    "them";

/// The corners in kFootprintForm, or none for any other text. The brackets may be missing.
std::optional<std::vector<Point>> parse_footprint(std::string_view text);
/// As Nav2 writes it, with every digit.
std::string footprint_text(std::span<const Point> corners);

}  // namespace prm
