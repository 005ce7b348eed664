#pragma once

#include <string>

#include "kernels/model/route.hpp"

namespace prm {

/// Why there is no route, and the way out.
std::string explain(const Route& route);

}  // namespace prm
