#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "app/batch/record.hpp"

namespace prm {

struct BatchFacts {
  /// Numbers only: whatever a record kept on the heap would pin the blocks that its build freed.
  struct Row {
    MapRecord::Status status = MapRecord::Status::kFailed;
    std::int64_t nodes = 0;
    std::int64_t edges = 0;
    std::int64_t components = 0;
    double read_s = 0;
    double build_s = 0;
  };

  std::filesystem::path report;
  std::span<const BatchItem> items;
  std::vector<Row> maps;  ///< One for each item.
  double seconds = 0;

  std::int64_t count(MapRecord::Status status) const {
    return std::ranges::count(maps, status, &Row::status);
  }
};

std::string as_text(const BatchFacts& facts);
std::string as_json(const BatchFacts& facts);

/// A map's line of the JSON Lines report.
std::string report_line(const MapRecord& record, bool with_profile);

}  // namespace prm
