#pragma once

#include <span>
#include <vector>

#include "app/cli/command.hpp"

namespace prm {

/// What the file that `--config` names says for the command, followed by the flags, which so win.
///
/// A key at the top of the file counts for each command that has it, and one under `[build]` for
/// that command alone. A key or a section that no command has throws kUsage, as does a file that
/// cannot be read.
std::vector<OptionValue> with_config_file(std::span<const OptionValue> flags,
                                          const Command& command,
                                          std::span<const Command> commands);

}  // namespace prm
