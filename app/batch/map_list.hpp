#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include "app/batch/worker.hpp"
#include "kernels/base/monitor.hpp"

namespace prm {

struct BatchItem {
  std::filesystem::path map;
  std::filesystem::path output;
  bool named = false;  ///< By the user, rather than found in a folder.

  /// The message, with the map's name in front unless it has it.
  std::string about(std::string_view message) const {
    const std::string text(message);
    return text.find(map.native()) == std::string::npos ? map.native() + ": " + text : text;
  }
};

/// The files that are named, listed or found in folders, sorted by the bytes of their paths. A file
/// that is named need not exist: it fails in its turn. Throws kInput if a folder or a list cannot
/// be read.
std::vector<BatchItem> find_maps(std::span<const std::filesystem::path> sources,
                                 const std::filesystem::path& out_dir, const Monitor& monitor);

/// Takes out the roadmaps, the files of zones, the images that a ROS YAML among the items names,
/// and what was found in a folder but is not meant as a map.
void pass_over_others(std::vector<BatchItem>& items, std::span<const std::string> zone_files,
                      Worker& worker, const Monitor& monitor);

/// Takes out the images that were found in a folder, which are no maps without a resolution.
void pass_over_images(std::vector<BatchItem>& items, const Monitor& monitor);

/// Throws kUsage if two maps would get the same output, or an output would replace a map or one of
/// the other inputs.
void refuse_clashes(std::span<const BatchItem> items,
                    std::span<const std::filesystem::path> other_inputs);

struct Shard {
  std::uint64_t index = 0;
  std::uint64_t count = 1;
};

/// Every count-th item from the index-th, so that a run of large maps is shared out too.
std::vector<BatchItem> take_shard(std::span<const BatchItem> items, Shard shard);

}  // namespace prm
