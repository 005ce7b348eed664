#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "kernels/model/roadmap_data.hpp"

namespace prm {

/// A roadmap with its matrices whole, made without the pipeline.
struct Sample {
  RoadmapData roadmap;
  std::vector<std::uint8_t> collisions;
  std::vector<float> distances;
  std::vector<std::uint32_t> steps;
};

/// Sound in form but with made-up edges and routes. Every part varies with the seed.
Sample random_sample(std::uint64_t seed);
/// The same with matrices, steps, a graph, 12 nodes and 3 waypoints.
Sample full_sample();

/// Through a RoadmapWriter, in blocks of `block_rows`.
void write_sample(Sample sample, const std::filesystem::path& file, std::int32_t block_rows = 5);
/// Through a RoadmapReader, all that the file holds.
Sample read_sample(const std::filesystem::path& file);

}  // namespace prm
