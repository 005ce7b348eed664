#pragma once

#include <filesystem>
#include <span>
#include <string_view>

#include "app/batch/map_list.hpp"
#include "io/files/descriptor.hpp"

namespace prm {

/// Grows by a line a map, so that a killed batch leaves a true account too.
class ReportFile {
 public:
  /// Starts the file afresh for these items, after moving the lines of other maps to
  /// STEM.earlier.jsonl. Throws kUsage while another batch writes to it.
  ReportFile(const std::filesystem::path& file, std::span<const BatchItem> items);

  void add(std::string_view line) const;

 private:
  void check(bool succeeded) const;

  std::filesystem::path file_;
  Descriptor descriptor_;
};

}  // namespace prm
