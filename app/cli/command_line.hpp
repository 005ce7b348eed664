#pragma once

#include <span>
#include <string>
#include <variant>

#include "app/cli/command.hpp"

namespace prm {

struct Invocation {
  const Command* command;
  Arguments arguments;
};

/// The command to run, or the text that --help or --version asks for. Reads the config file too.
/// Throws kUsage, suggesting the nearest for an unknown command, flag or key.
std::variant<Invocation, std::string> parse_command_line(std::span<const Command> commands,
                                                         int argc, const char* const* argv);

}  // namespace prm
