#include "io/maps/provenance.hpp"

#include <fmt/format.h>

#include <fstream>
#include <iterator>
#include <set>
#include <sstream>

#include "io/files/checksum.hpp"
#include "io/maps/read_map.hpp"

namespace prm {
namespace {

/// A large map is read only in part, so a checksum of all of it would take longer than its build.
constexpr std::uint64_t kSourceHeadBytes = 1 << 20;

/// Of a regular file's size and first bytes. None for anything else, as looking into a pipe would
/// take its bytes away.
std::optional<std::string> source_checksum(const std::filesystem::path& file) {
  std::error_code error;
  const std::uint64_t size = std::filesystem::file_size(file, error);
  if (error || size == 0) return std::nullopt;
  std::string head(std::min(size, kSourceHeadBytes), '\0');
  std::ifstream(file, std::ios::binary).read(head.data(), std::ssize(head));
  return fmt::format("{:016x}", Checksum().add(std::span(&size, 1)).add(std::span(head)).value());
}

std::string sorted_words(const std::string& text) {
  std::istringstream stream(text);
  const std::set<std::string> words(std::istream_iterator<std::string>(stream), {});
  return fmt::to_string(fmt::join(words, " "));
}

}  // namespace

Provenance Provenance::of(const SettingsRecord& settings) {
  const auto text = [&](const char* key) {
    const auto found = settings.find(key);
    const bool is_text =
        found != settings.end() && std::holds_alternative<std::string>(found->second);
    return is_text ? std::get<std::string>(found->second) : "";
  };
  return {text("map_kind"), text("map_options"),
          sorted_words(text("sources") + ' ' + text("update_sources"))};
}

SettingsRecord Provenance::record() const {
  SettingsRecord settings;
  if (!map_options.empty()) settings = {{"map_kind", map_kind}, {"map_options", map_options}};
  if (!sources.empty()) settings["sources"] = sources;
  return settings;
}

SettingsRecord Provenance::record_as_update_of(const SettingsRecord& settings) const {
  const Provenance earlier = of(settings);
  // A map of another kind must not make the roadmap forget how its own kind is read.
  const bool replaces_options = earlier.map_options.empty() || earlier.map_kind == map_kind;
  SettingsRecord changed = replaces_options ? record() : SettingsRecord{};
  changed.erase("sources");
  if (!sources.empty()) changed["update_sources"] = sources;
  return changed;
}

void Provenance::add_source(const std::filesystem::path& file) {
  const std::optional<std::string> checksum = source_checksum(file);
  if (!checksum) return;
  const std::optional<std::string> of_image = source_checksum(ros_image_of(file).value_or(""));
  sources = sorted_words(fmt::format("{} {} {}", sources, *checksum, of_image.value_or("")));
}

void Provenance::refuse_to_replace_source(const std::filesystem::path& output) const {
  const std::optional<std::string> checksum = source_checksum(output);
  if (!checksum || sources.find(*checksum) == std::string::npos) return;
  throw Error(Failure::kUsage,
              fmt::format("{} is a source of what would replace it, or a copy of one; give the "
                          "output another name, or remove the file first",
                          output.string()));
}

}  // namespace prm
