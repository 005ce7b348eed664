#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "app/cli/command.hpp"

namespace prm {

/// Throws, before any work, if the output cannot be written or would replace an input.
void check_output(const fs::path& output, const Arguments& arguments);
/// The file of --plot, if any, checked in the same way.
std::optional<fs::path> checked_plot(const Arguments& arguments);

/// Throws kUsage if the ending promises another of prm's formats than the one `written`: ".csv".
/// CSV under any other ending gets a warning, and so does HDF5 under a page's or a mission's.
void check_ending(const fs::path& output, std::string_view written, const Monitor& monitor);

}  // namespace prm
