#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "app/cli/command.hpp"
#include "kernels/base/thread_pool.hpp"
#include "kernels/model/map.hpp"

namespace prm {

/// Throws, before any work, if the output cannot be written or would replace an input.
void check_output(const std::filesystem::path& output, const Arguments& arguments);
/// The file of --plot, if any, checked in the same way.
std::optional<std::filesystem::path> checked_plot(const Arguments& arguments);

/// Throws kUsage if the ending promises another of prm's formats than the one `written`: ".csv".
void check_ending(const std::filesystem::path& output, std::string_view written);

/// Throws kUsage if the output holds this map of a roadmap, and so is likely its source.
void refuse_to_replace(const Map& map, const std::filesystem::path& output, ThreadPool& threads,
                       const Monitor& monitor);

}  // namespace prm
