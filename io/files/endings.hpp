#pragma once

#include <filesystem>
#include <string_view>

namespace prm {

/// Throws kUsage if the output's ending promises another format than the one `written`, such as
/// ".csv". An ending that promises nothing will do.
void check_ending(const std::filesystem::path& output, std::string_view written);

}  // namespace prm
