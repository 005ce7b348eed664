#pragma once

#include "io/export/source.hpp"

namespace prm {

/// Warns if the edges alone, which are all that an export has, fail many trips that have a route.
void warn_of_unjoined_space(const ExportSource& source);

}  // namespace prm
