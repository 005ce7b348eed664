#include "app/cli/command_line.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/format.h>

#include "app/cli/config_file.hpp"
#include "config/settings/suggest.hpp"
#include "kernels/backend/devices.hpp"

namespace prm {
namespace {

constexpr std::string_view kExamples = R"(
  prm build city.mat -o roadmap.h5
  prm plan roadmap.h5 --from 1,2,0.5 --to 40,35,2
  prm export roadmap.h5 -o roadmap.mat
  prm build --help)";
constexpr std::size_t kHelpColumn = 32;

/// Shows a value's name and none of CLI11's notes on its type.
class HelpFormatter : public CLI::Formatter {
 public:
  HelpFormatter() { column_width(kHelpColumn); }

  std::string make_option_opts(const CLI::Option* option) const override {
    const bool takes_value = option->nonpositional() && option->get_expected_min() > 0;
    return takes_value ? " " + option->get_type_name() : "";
  }
  std::string make_option_usage(const CLI::Option* option) const override {
    return option->get_name(true) + (option->get_expected_max() > 1 ? "..." : "");
  }
};

std::string flag_of(const Option& option) {
  return fmt::format("--{}", option.key);
}

std::string names_for(const Option& option) {
  const bool has_letter =
      option.key == "output" || option.key == "quiet" || option.key == "verbose";
  return has_letter ? fmt::format("-{},--{}", option.key[0], option.key) : flag_of(option);
}

/// CLI11 only gathers the texts. They are read by the code that also reads config files.
void declare(CLI::App& app, std::span<const Option> options) {
  for (const Option& option : options) {
    CLI::Option* declared =
        option.value_name.empty()
            ? app.add_flag(names_for(option))
            : app.add_option(names_for(option))->type_name(std::string(option.value_name));
    declared->description(std::string(option.help))->group(std::string(option.group))->take_last();
  }
}

void declare(CLI::App& program, const Command& command) {
  CLI::App& app = *program.add_subcommand(std::string(command.name), std::string(command.purpose));
  app.group("Commands")->footer(fmt::format("Examples:{}", command.examples));
  if (const Operand& operand = command.operand; !operand.name.empty()) {
    CLI::Option* declared = app.add_option(std::string(operand.name));
    declared->description(std::string(operand.help));
    if (operand.many) declared->expected(-1)->allow_extra_args()->take_all();
  }
  declare(app, command.options);
  declare(app, common_options());
}

void gather(const CLI::App& app, std::span<const Option> options,
            std::vector<OptionValue>& values) {
  for (const Option& option : options) {
    const std::vector<std::string>& texts = app.get_option(flag_of(option))->results();
    if (texts.empty()) continue;
    for (const std::string& text : std::span(texts).last(option.adds_up ? texts.size() : 1)) {
      values.push_back({std::string(option.key), text});
      // CLI11 takes the next word for the value, even if that is another flag.
      if (text.starts_with("--")) values.back().refuse(option.value_name);
    }
  }
}

[[noreturn]] void refuse_flag(const std::string& word, const Command* command) {
  std::vector<std::string> flags{"--help"};
  for (const Option& option : common_options()) flags.push_back(flag_of(option));
  if (command != nullptr) {
    for (const Option& option : command->options) flags.push_back(flag_of(option));
  } else {
    flags.emplace_back("--version");
  }
  const std::string flag = word.substr(0, word.find('='));
  const std::string program = command != nullptr ? fmt::format("prm {}", command->name) : "prm";
  std::string advice = suggestion(flag, {flags.begin(), flags.end()});
  if (advice.empty()) advice = fmt::format("; see `{} --help`", program);
  throw Error(Failure::kUsage, fmt::format("{} has no option {}{}", program, flag, advice));
}

/// The words that CLI11 had no place for, if none of them looks like a flag.
std::vector<std::string> spare_words(const CLI::App& app, const Command* command) {
  std::vector<std::string> words = app.remaining();
  std::erase(words, "--");
  for (const std::string& word : words) {
    if (word.size() > 1 && word[0] == '-' && std::isdigit(word[1] & 0xff) == 0) {
      refuse_flag(word, command);
    }
  }
  return words;
}

const Command& chosen_command(const CLI::App& program, std::span<const Command> commands) {
  const std::vector<std::string> words = spare_words(program, nullptr);
  for (const Command& command : commands) {
    if (words.empty() && program.got_subcommand(std::string(command.name))) return command;
  }
  const std::vector<std::string_view> names = names_of(commands, &Command::name);
  const std::string advice = words.empty() ? "" : suggestion(words[0], names);
  throw Error(Failure::kUsage,
              (words.empty() ? "no command given" : fmt::format("no command '{}'", words[0])) +
                  (advice.empty()
                       ? fmt::format("; use one of {}, or see `prm --help`", fmt::join(names, ", "))
                       : advice));
}

std::vector<fs::path> operands_of(const CLI::App& app, const Command& command) {
  const std::vector<std::string> spare = spare_words(app, &command);
  if (!spare.empty()) {
    const bool is_number = spare[0].find_first_not_of("+-.,0123456789") == std::string::npos;
    const bool lacks_output =
        app.get_option_no_throw("--output") != nullptr && app.count("--output") == 0;
    const char* advice = is_number      ? "join numbers with commas and no space, as in 3,12, or "
                         : lacks_output ? "put -o before an output's name, or "
                                        : "";
    throw Error(Failure::kUsage,
                fmt::format("prm {0} has no use for '{1}'; {2}see `prm {0} --help`", command.name,
                            spare[0], advice));
  }
  if (command.operand.name.empty()) return {};
  const std::vector<std::string>& words =
      app.get_option(std::string(command.operand.name))->results();
  if (words.empty()) {
    throw Error(Failure::kUsage, fmt::format("prm {0} needs a {1}; see `prm {0} --help`",
                                             command.name, command.operand.name));
  }
  return {words.begin(), words.end()};
}

/// Some are looked at only once the work is done, which is too late to refuse them.
void check_switches(const Arguments& arguments, std::span<const Option> options) {
  for (const Option& option : options) {
    if (option.value_name.empty()) arguments.flag(option.key);
  }
}

}  // namespace

std::variant<Invocation, std::string> parse_command_line(std::span<const Command> commands,
                                                         int argc, const char* const* argv) {
  CLI::App program(
      "prm builds exact probabilistic roadmaps of grid maps, and plans routes on them.", "prm");
  program.formatter(std::make_shared<HelpFormatter>());
  program.get_formatter()->label("SUBCOMMAND", "COMMAND");
  program.get_formatter()->label("Positionals", "Arguments");
  program.allow_extras()->require_subcommand(0, 1);
  program.set_help_flag("-h,--help", "Show this help");
  program.set_version_flag("--version",
                           fmt::format("prm {} ({})", PRM_VERSION, describe_cuda_build()),
                           "Show the version");
  program.footer(fmt::format("Examples:{}", kExamples));
  declare(program, common_options());
  for (const Command& command : commands) declare(program, command);

  try {
    program.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    return program.help();
  } catch (const CLI::CallForVersion& version) {
    return fmt::format("{}\n", version.what());
  } catch (const CLI::ParseError& error) {
    throw Error(Failure::kUsage, error.what());
  }

  if (program.remaining() == std::vector<std::string>{"help"}) return program.help();
  const Command& command = chosen_command(program, commands);
  const CLI::App& app = *program.get_subcommand(std::string(command.name));
  std::vector<fs::path> operands = operands_of(app, command);
  std::vector<OptionValue> flags;
  gather(program, common_options(), flags);
  gather(app, common_options(), flags);
  gather(app, command.options, flags);
  Arguments arguments(std::move(operands), with_config_file(flags, command, commands));
  check_switches(arguments, common_options());
  check_switches(arguments, command.options);
  return Invocation{&command, std::move(arguments)};
}

}  // namespace prm
