#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "app/batch/record.hpp"

namespace prm {

struct BatchFacts {
  std::filesystem::path report;
  std::vector<MapRecord> maps;
  double seconds = 0;

  std::int64_t count(MapRecord::Status status) const {
    return std::ranges::count(maps, status, &MapRecord::status);
  }
};

std::string as_text(const BatchFacts& facts);
std::string as_json(const BatchFacts& facts);

/// A map's line of the JSON Lines report.
std::string report_line(const MapRecord& record, bool with_profile);

}  // namespace prm
