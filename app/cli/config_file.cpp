#include "app/cli/config_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "config/settings/suggest.hpp"
#include "config/settings/toml.hpp"
#include "io/text/text_file.hpp"

namespace prm {
namespace {

std::vector<ConfigEntry> read_config(const std::string& file) {
  try {
    return parse_toml(read_text(file, {}, {kConfigBytes, "a config file; shorten it"}), file);
  } catch (const Error& error) {
    throw Error(Failure::kUsage, error.what());
  }
}

std::vector<std::string_view> keys_of(const Command& command) {
  std::vector<std::string_view> keys = names_of(command.options, &Option::key);
  for (const Option& option : common_options()) {
    if (option.key != "config") keys.push_back(option.key);
  }
  return keys;
}

void check_known(const ConfigEntry& entry, std::span<const Command> commands) {
  std::vector<std::string_view> keys;
  for (const Command& command : commands) {
    if (entry.section.empty() || entry.section == command.name) {
      std::ranges::copy(keys_of(command), std::back_inserter(keys));
    }
  }
  if (keys.empty()) {
    throw Error(
        Failure::kUsage,
        fmt::format("{} is under [{}], which is not a command's name{}", entry.value.origin,
                    entry.section, suggestion(entry.section, names_of(commands, &Command::name))));
  }
  if (std::ranges::count(keys, entry.value.key) == 0) {
    throw Error(Failure::kUsage, fmt::format("{} is an unknown key{}{}", entry.value.origin,
                                             entry.section.empty() ? "" : " for " + entry.section,
                                             suggestion(entry.value.key, keys)));
  }
}

/// Of the sections that count for a command, the higher wins. A batch is made of builds.
std::optional<int> rank_of(std::string_view section, const Command& command) {
  if (section.empty()) return 0;
  if (section == "build" && command.name == "batch") return 1;
  if (section == command.name) return 2;
  return std::nullopt;
}

/// Whether a flag wins over this key of the file by asking for its opposite.
bool is_overruled(std::string_view key, std::span<const OptionValue> flags) {
  constexpr std::pair<std::string_view, std::string_view> kOpposites[] = {
      {"quiet", "verbose"},      {"threshold", "free-value"}, {"nodes-from", "nodes"},
      {"nodes-from", "sampler"}, {"queries", "from"},         {"queries", "to"},
      {"crs", "anchor"},         {"graph", "nodes-from"},     {"graph", "nodes"},
      {"graph", "sampler"},      {"graph", "connect"}};
  return std::ranges::any_of(flags, [&](const OptionValue& flag) {
    const std::string_view given = flag.key;
    return std::ranges::count(kOpposites, std::pair(key, given)) +
               std::ranges::count(kOpposites, std::pair(given, key)) >
           0;
  });
}

}  // namespace

std::vector<OptionValue> with_config_file(std::span<const OptionValue> flags,
                                          const Command& command,
                                          std::span<const Command> commands) {
  std::vector<OptionValue> values;
  const auto config = std::ranges::find(flags.rbegin(), flags.rend(), "config", &OptionValue::key);
  if (config != flags.rend()) {
    const std::vector<std::string_view> keys = keys_of(command);
    std::array<std::vector<OptionValue>, 3> by_rank;
    for (const ConfigEntry& entry : read_config(config->text)) {
      check_known(entry, commands);
      const std::optional<int> rank = rank_of(entry.section, command);
      const std::string& key = entry.value.key;
      if (!rank || std::ranges::count(keys, key) == 0 || is_overruled(key, flags)) continue;
      for (const std::string& text :
           adds_up(key, command.options) ? entry.items : std::vector{entry.value.text}) {
        by_rank[*rank].push_back(entry.value.part(text));
      }
    }
    for (const auto& ranked : by_rank) values.insert(values.end(), ranked.begin(), ranked.end());
  }
  values.insert(values.end(), flags.begin(), flags.end());
  return values;
}

}  // namespace prm
