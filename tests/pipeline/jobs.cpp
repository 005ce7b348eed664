#include "tests/pipeline/jobs.hpp"

#include <utility>

#include "tests/support/scenes.hpp"

namespace prm {

void Kept::begin(const RoadmapData& /*roadmap*/) {
  EXPECT_FALSE(std::exchange(begun, true));
}

void Kept::rows(const RowBlock& block) {
  EXPECT_TRUE(begun);
  EXPECT_EQ(std::ssize(collisions), std::int64_t{block.first_row} * block.columns);
  collisions.insert(collisions.end(), block.collisions, block.collisions + block.entries());
  distances.insert(distances.end(), block.distances, block.distances + block.entries());
}

void Kept::finish(const RoadmapData& roadmap) {
  stored = roadmap;
  finished = true;
}

void Kept::replay(RoadmapSink& sink) {
  const auto n = static_cast<std::int32_t>(stored.nodes.size());
  sink.begin(stored);
  if (stored.contents.matrices) sink.rows({0, n, n, collisions.data(), distances.data()});
  sink.finish(stored);
}

bool Kept::same_datasets(const Kept& other) const {
  return finished && other.finished && collisions == other.collisions &&
         distances == other.distances && stored.nodes == other.stored.nodes &&
         stored.graph == other.stored.graph && stored.routes == other.stored.routes &&
         stored.edge_count == other.stored.edge_count;
}

BuildJob small_job() {
  BitGrid blocked = scenes::boxes({70, 60, 4}, 25, 7, 1);
  const std::vector<Cell> stops{{0, 0, 0}, {69, 59, 3}, {69, 0, 1}};
  for (const Cell stop : stops) blocked.reset(stop);
  BuildJob job{scenes::map_of(blocked, Geometry({0.3, 0.3, 0.5}, {1, 2, 3}, 0.4))};
  for (const Cell stop : stops) job.map.waypoints.push_back({job.map.geometry.centre(stop)});
  job.settings.sampling.nodes = 600;
  return job;
}

Kept build_on(const RuntimeSettings& runtime, const BuildJob& job, const Monitor& monitor) {
  Context context(runtime);
  Kept kept;
  build_roadmap(context, job, kept, monitor);
  return kept;
}

Kept build_on_cpu(const BuildJob& job, const Monitor& monitor) {
  return build_on({BackendChoice::kCpu, 2}, job, monitor);
}

Monitor logging_to(std::string& log) {
  const auto append = [&log](std::string_view message) { (log += message) += '\n'; };
  return {.on_note = append, .on_warning = append};
}

testing::AssertionResult mentions(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << '"' << text << "\" lacks \"" << part << '"';
}

}  // namespace prm
