#include "app/cli/command.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace prm {

Arguments::Arguments(std::vector<fs::path> operands, std::vector<OptionValue> values)
    : operands_(std::move(operands)), values_(std::move(values)) {
  std::vector<OptionValue> settings = values_;
  std::erase_if(settings, [](const OptionValue& value) {
    return std::ranges::count(setting_options(), value.key, &Option::key) == 0;
  });
  settings_ = make_settings(settings);
  settings_.map.validate();
  settings_.build.validate();
}

const OptionValue* Arguments::find(std::string_view key) const {
  const auto last = std::ranges::find(values_.rbegin(), values_.rend(), key, &OptionValue::key);
  return last == values_.rend() ? nullptr : &*last;
}

std::vector<OptionValue> Arguments::find_all(std::string_view key) const {
  std::vector<OptionValue> found = values_;
  std::erase_if(found, [&](const OptionValue& value) { return value.key != key; });
  return found;
}

bool Arguments::flag(std::string_view key) const {
  const OptionValue* value = find(key);
  return value != nullptr && value->flag();
}

std::optional<fs::path> Arguments::path(std::string_view key) const {
  const OptionValue* value = find(key);
  if (value == nullptr) return std::nullopt;
  if (value->text.empty()) value->refuse("a file's name");
  return value->text;
}

fs::path Arguments::required_path(std::string_view key, std::string_view example) const {
  if (std::optional<fs::path> given = path(key)) return *std::move(given);
  throw Error(Failure::kUsage, fmt::format("--{} is missing; add {}", key, example));
}

std::vector<fs::path> Arguments::data_files() const {
  std::vector<fs::path> files(settings_.keep_out.begin(), settings_.keep_out.end());
  files.insert(files.end(), settings_.speed_zones.begin(), settings_.speed_zones.end());
  for (const char* key :
       {"waypoints", "nodes-from", "graph", "queries", "tasks", "points", "targets", "map"}) {
    if (std::optional<fs::path> file = path(key)) files.push_back(*std::move(file));
  }
  return files;
}

std::vector<fs::path> Arguments::inputs() const {
  std::vector<fs::path> files = data_files();
  files.insert(files.end(), operands_.begin(), operands_.end());
  if (std::optional<fs::path> config = path("config")) files.push_back(*std::move(config));
  return files;
}

std::span<const Option> common_options() {
  static constexpr Option kOptions[] = {
      {"config", "FILE", "Read options from a TOML file; flags win"},
      {"json", "", "Print the result as JSON"},
      {"quiet", "", "No summary, progress or log; errors only"},
      {"verbose", "", "Log each step, with the time"},
  };
  return kOptions;
}

std::vector<Option> with_settings(std::vector<Option> own,
                                  std::initializer_list<std::string_view> keys_or_groups) {
  for (const Option& option : setting_options()) {
    if (option.is_among(keys_or_groups)) own.push_back(option);
  }
  return own;
}

}  // namespace prm
