#pragma once

#include <functional>
#include <string_view>

#include "kernels/base/monitor.hpp"

namespace prm {

/// Hands over each line of standard input as soon as it is whole, without its end. Of a line past
/// limits::kLineBytes only enough is kept to show that it is. Waiting for one can be cancelled.
void for_each_input_line(const Monitor& monitor, const std::function<void(std::string_view)>& take);

}  // namespace prm
