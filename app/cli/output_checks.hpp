#pragma once

#include <filesystem>
#include <optional>

#include "app/cli/command.hpp"

namespace prm {

/// Throws, before any work, if the output cannot be written or would replace an input.
void check_output(const fs::path& output, const Arguments& arguments);
/// The file of --plot, if any, checked in the same way.
std::optional<fs::path> checked_plot(const Arguments& arguments);

}  // namespace prm
