#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "io/text/given_point.hpp"
#include "kernels/update/map_change.hpp"

namespace prm {

/// Two opposite corners in one unit. Without z, the box has every height.
using GivenBox = std::array<GivenPoint, 2>;

/// "X0,Y0[,Z0],X1,Y1[,Z1]", each corner as `parse_given_point` takes it. Throws kUsage, naming
/// `option`.
GivenBox parse_box(std::string_view text, std::string_view option);

/// A box in degrees has its sides to the north and the east. Throws kInput as `reading_of` and
/// `GivenPoint::on` do.
WorldBox place_box(const GivenBox& box, const Map& map);

/// The same for the boxes that a program passed as bare numbers.
void place_boxes(MapChange& change, const Map& map);

/// None for a line that is not `block BOX`, `free BOX` or `restore BOX`. Throws kUsage or kInput
/// for a box that the map cannot take.
std::optional<MapChange> parse_change(std::string_view line, const Map& map);

}  // namespace prm
