#pragma once

#include <filesystem>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "app/cli/console.hpp"
#include "config/settings/options.hpp"

namespace prm {

namespace fs = std::filesystem;

/// What a command was given, from the command line and the config file together.
class Arguments {
 public:
  /// Of two values for a key the later counts. Throws for a wrong setting.
  Arguments(std::vector<fs::path> operands, std::vector<OptionValue> values);

  const std::vector<fs::path>& operands() const { return operands_; }
  const Settings& settings() const { return settings_; }

  /// Null if the option was not given.
  const OptionValue* find(std::string_view key) const;
  /// Of an option whose values add up.
  std::vector<OptionValue> find_all(std::string_view key) const;
  bool flag(std::string_view key) const;
  std::optional<fs::path> path(std::string_view key) const;
  /// Throws kUsage, showing the `example`, if the option was not given.
  fs::path required_path(std::string_view key, std::string_view example) const;

  /// The files of data that options name.
  std::vector<fs::path> data_files() const;
  /// Every file that the command was told to read, which no output may replace.
  std::vector<fs::path> inputs() const;

 private:
  std::vector<fs::path> operands_;
  std::vector<OptionValue> values_;
  Settings settings_;
};

/// How a command ended that did not throw.
enum class Outcome { kDone, kNoRoute, kSomeMapsFailed };

struct Operand {
  std::string_view name;  ///< Empty if the command takes none.
  std::string_view help;
  bool many = false;
};

struct Command {
  std::string_view name;
  std::string_view purpose;
  Operand operand;
  std::vector<Option> options;
  std::string_view examples;
  Outcome (*run)(const Arguments& arguments, Console& console);
};

/// What every command takes: --json, --quiet, --verbose and --config.
std::span<const Option> common_options();

/// A command's own options, followed by the settings with these keys or in these groups.
std::vector<Option> with_settings(std::vector<Option> own,
                                  std::initializer_list<std::string_view> keys_or_groups);

Command build_command();
Command plan_command();
Command matrix_command();
Command fleet_command();
Command update_command();
Command batch_command();
Command convert_command();
Command export_command();
Command render_command();
Command info_command();
Command verify_command();
Command devices_command();

}  // namespace prm
