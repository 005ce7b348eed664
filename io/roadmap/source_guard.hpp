#pragma once

#include <filesystem>

#include "kernels/base/monitor.hpp"
#include "kernels/model/roadmap_data.hpp"

namespace prm {

/// Throws kUsage if the output would replace the map, image, zones or table that the roadmap was
/// made from. Files move and roadmaps hold no paths, so this goes by what the file holds. May call
/// HDF5.
void refuse_to_replace_source(const RoadmapData& roadmap, const std::filesystem::path& output,
                              const Monitor& monitor = {});

}  // namespace prm
