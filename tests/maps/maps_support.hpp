#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <vector>

#include "io/maps/read_map.hpp"
#include "tests/support/scenes.hpp"
#include "tests/support/scratch.hpp"

namespace prm {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A file that make_files.py wrote, such as "special/lzf.h5".
std::filesystem::path fixture(const std::filesystem::path& name);
/// Sorted.
std::vector<std::filesystem::path> fixtures_in(const std::string& folder);

/// The blocked cells of the files in flat/ (one layer), solid/ and drone/ (three).
BitGrid pattern(std::int32_t layers);

/// Rows from y = 0, parted by spaces, and layers by " | ": '.' free, '#' blocked, '?' unknown.
std::string drawing(const Map& map);

/// Gives each test a folder, and keeps what the readers tell.
class InputTest : public testing::Test {
 protected:
  LoadedMap load(const std::filesystem::path& path, const MapOverrides& overrides = {});
  /// The message, which must be one line that starts with the path.
  std::string refusal(const std::filesystem::path& path, const MapOverrides& overrides = {},
                      Failure failure = Failure::kInput);

  Scratch scratch;
  ThreadPool pool{3};
  /// One a line.
  std::string notes;
  std::string warnings;
  Monitor monitor{.on_note = [this](std::string_view text) { notes.append(text) += '\n'; },
                  .on_warning = [this](std::string_view text) { warnings.append(text) += '\n'; }};
};

}  // namespace prm
