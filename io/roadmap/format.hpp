#pragma once

#include <bit>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "kernels/model/roadmap_data.hpp"

/// What the writer and the reader of roadmap files agree on; docs/outputs.md describes the file.
namespace prm::roadmap_format {

static_assert(std::endian::native == std::endian::little, "checksums cover little-endian bytes");

inline constexpr std::string_view kName = "prm-roadmap";
/// The version of every file that is written. Files of all earlier versions are read.
inline constexpr std::int64_t kVersion = 3;
/// The attribute, of the root and of every dataset, that holds its checksum.
inline constexpr const char* kChecksum = "checksum";

/// The root's attributes, but for its checksum.
using Attributes = SettingsRecord;

/// What those attributes say.
struct Header {
  SettingsRecord settings;
  RobotModel robot;
  Georeference georeference;
  std::uint64_t map_checksum = 0;
  std::int64_t node_count = 0;
  std::int64_t edge_count = 0;
  std::int64_t component_count = 0;
  bool closed_tour = false;
  double tour_length_m = 0;
  /// Every dataset's path and checksum, so that none is dropped or taken from another file.
  std::map<std::string, std::uint64_t> datasets;
};

Attributes to_attributes(const Header& header);
/// Throws kInput if one is missing, or of the wrong type or range.
Header from_attributes(Attributes attributes);

std::uint64_t checksum_of(const Attributes& attributes);
/// Of the texts, each ended by a zero byte.
std::uint64_t checksum_of(std::span<const std::string> texts);
/// As checksums are stored: 16 hexadecimal digits.
std::string to_hex(std::uint64_t checksum);

/// Throws kInput: the file is damaged, because of `what`.
[[noreturn]] void damaged(std::string_view what);

inline void require(bool condition, std::string_view otherwise) {
  if (!condition) damaged(otherwise);
}

}  // namespace prm::roadmap_format
