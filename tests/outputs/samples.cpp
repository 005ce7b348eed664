#include "tests/outputs/samples.hpp"

#include <algorithm>
#include <limits>
#include <random>

#include "io/roadmap/roadmap_reader.hpp"
#include "io/roadmap/roadmap_writer.hpp"
#include "kernels/model/metric.hpp"
#include "tests/support/scenes.hpp"

namespace prm {
namespace {

using Random = std::mt19937_64;

Map random_map(Extent extent, Random& random) {
  Map map = scenes::map_of(
      random() % 2 == 0 ? scenes::noise(extent, 0.3, random())
                        : scenes::boxes(extent, 3, 4, random()),
      Geometry({0.3, 0.25, 0.1 * (1 + random() % 9)}, {-4.5, 1e6, 0.125}, 0.7 * (random() % 5)));
  for (const Cell cell : scenes::random_cells(extent, random() % 9, random())) {
    if (!map.occupied.test(cell)) map.unknown.set(cell);
  }
  map.occupied.reset({});
  map.unknown.reset({});
  for (auto turns = random() % 6; turns > 0; --turns)
    std::ranges::next_permutation(map.layout.axes);
  map.layout.reversed[random() % 3] = true;
  return map;
}

void add_edges(Sample& sample, Random& random) {
  RoadmapData& roadmap = sample.roadmap;
  const Metric metric = Metric::of(roadmap.map.geometry.resolution());
  const std::int32_t count = std::ssize(roadmap.nodes);
  Graph graph;
  for (std::int32_t a = 0; a < count; ++a) {
    for (std::int32_t b = 0; b < count; ++b) {
      const bool collides = b < a ? sample.collisions[b * count + a] : b > a && random() % 2 == 0;
      sample.collisions.push_back(collides);
      sample.distances.push_back(metric(roadmap.nodes[a], roadmap.nodes[b]));
      sample.steps.push_back(steps_between(roadmap.nodes[a], roadmap.nodes[b]));
      if (collides || a == b) continue;
      graph.indices.push_back(b);
      graph.lengths_m.push_back(sample.distances.back());
    }
    graph.indptr.push_back(std::ssize(graph.indices));
  }
  roadmap.edge_count = graph.edge_count();
  roadmap.component_count = 1;
  if (roadmap.contents.graph) roadmap.graph = graph;
  if (!roadmap.contents.steps) sample.steps.clear();
  if (!roadmap.contents.matrices) sample = {roadmap};
}

void add_waypoints(RoadmapData& roadmap, int count, Random& random) {
  WaypointRoutes& routes = roadmap.routes;
  routes.lengths_m.assign(count * count, std::numeric_limits<double>::infinity());
  for (int i = 0; i < count; ++i) {
    const std::int32_t node = random() % roadmap.nodes.size();
    const Point position = roadmap.map.geometry.centre(roadmap.nodes[node]);
    roadmap.map.waypoints.push_back({position, i == 1 ? "" : "K\u00fcche " + std::to_string(i)});
    routes.nodes.push_back(i == 3 ? -1 : node);
    routes.lengths_m[i * count + i] = 0;
    if (i != 3) routes.tour.push_back(i);
    for (int j = i + 1; j < count; ++j) {
      routes.points.insert(routes.points.end(), j == 3 ? 0 : 2 + random() % 3, position);
      routes.offsets.push_back(std::ssize(routes.points));
    }
  }
  routes.closed_tour = random() % 2 == 0;
  routes.tour_length_m = count * 1.1;
}

Sample make_sample(Extent extent, Contents contents, int nodes, int waypoints, std::uint64_t seed) {
  Random random(seed);
  Sample sample;
  RoadmapData& roadmap = sample.roadmap;
  roadmap.map = random_map(extent, random);
  roadmap.contents = contents;
  roadmap.robot = {random() % 2 == 0, 0.01 * (random() % 3)};
  if (random() % 2 == 0) roadmap.robot.vertical_radius_m = 0.5 * (random() % 2);
  roadmap.settings = {{"seed", static_cast<std::int64_t>(random())},
                      {"min_spacing", 0.1},
                      {"sampler", "uniform"},
                      {"empty", ""}};
  BitGrid taken = obstacles(roadmap.map, {});
  std::vector<Cell> cells = scenes::random_cells(extent, 3 * nodes, random());
  cells.emplace_back();
  for (const Cell cell : cells) {
    if (!taken.test(cell) && std::ssize(roadmap.nodes) < nodes) roadmap.nodes.push_back(cell);
    taken.set(cell);
  }
  add_waypoints(roadmap, waypoints, random);
  add_edges(sample, random);
  return sample;
}

template <class T>
T* from(std::vector<T>& values, std::int64_t start) {
  return values.empty() ? nullptr : values.data() + start;
}

template <class T>
void append(std::vector<T>& values, const T* more, std::int64_t count) {
  if (more != nullptr) values.insert(values.end(), more, more + count);
}

}  // namespace

Sample random_sample(std::uint64_t seed) {
  Random random(seed);
  const auto up_to = [&](int most) { return static_cast<int>(1 + random() % most); };
  const Extent extent{seed % 4 == 0 ? 64 * up_to(2) : up_to(200), up_to(40), up_to(3)};
  const bool matrices = seed % 3 != 0;
  const Contents contents{matrices, matrices && seed % 2 == 0, seed % 3 != 1};
  const int nodes = up_to(30);
  const int waypoints = up_to(6) - 1;
  return make_sample(extent, contents, nodes, waypoints, random());
}

Sample full_sample() {
  return make_sample({70, 9, 2}, {true, true, true}, 12, 3, 1);
}

void write_sample(Sample sample, const std::filesystem::path& file, std::int32_t block_rows) {
  RoadmapWriter writer(file);
  writer.begin(sample.roadmap);
  const std::int32_t count = std::ssize(sample.roadmap.nodes);
  for (std::int32_t row = 0; sample.roadmap.contents.matrices && row < count; row += block_rows) {
    const std::int64_t start = std::int64_t{row} * count;
    writer.rows({row, std::min(block_rows, count - row), count, from(sample.collisions, start),
                 from(sample.distances, start), from(sample.steps, start)});
  }
  writer.finish(sample.roadmap);
}

Sample read_sample(const std::filesystem::path& file) {
  const RoadmapReader reader(file);
  Sample sample{reader.read()};
  const Contents contents = sample.roadmap.contents;
  reader.stream({contents.matrices, contents.matrices, contents.steps}, [&](const RowBlock& block) {
    append(sample.collisions, block.collisions, block.entries());
    append(sample.distances, block.distances, block.entries());
    append(sample.steps, block.steps, block.entries());
  });
  return sample;
}

}  // namespace prm
