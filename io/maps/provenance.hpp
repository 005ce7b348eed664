#pragma once

#include <filesystem>
#include <string>

#include "kernels/model/roadmap_data.hpp"

namespace prm {

/// Where a map or a roadmap came from. A roadmap keeps this among its settings. It holds no paths,
/// since files move, and since the same job must give the same file in any folder.
struct Provenance {
  /// The kind of an array in memory, and of a file that holds nothing more.
  static constexpr const char* kArray = "array";

  /// Maps of one kind mean the same by an option. Empty where no option was on offer.
  std::string map_kind;
  std::string map_options;  ///< That the map was read with, as flags.
  std::string sources;      ///< The checksums of the files that were read, sorted, between spaces.

  static Provenance of(const SettingsRecord& settings);
  /// For the settings of a build.
  SettingsRecord record() const;
  /// What an update with this map changes in the settings. Only the latest such map is remembered.
  SettingsRecord record_as_update_of(const SettingsRecord& settings) const;

  /// A ROS map's image counts with its YAML. A pipe is passed over.
  void add_source(const std::filesystem::path& file);
  /// Throws kUsage if there is a file at `output` with the bytes of a source, under whatever name.
  void refuse_to_replace_source(const std::filesystem::path& output) const;
};

inline void refuse_to_replace_source(const RoadmapData& roadmap,
                                     const std::filesystem::path& output) {
  Provenance::of(roadmap.settings).refuse_to_replace_source(output);
}

}  // namespace prm
