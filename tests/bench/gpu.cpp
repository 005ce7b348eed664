// What a program that keeps its context gets from the GPU: the tables of docs/performance.md
// under "On a kept context".

#include <fmt/core.h>

#include <cmath>
#include <cstdio>

#include "app/pipeline/build.hpp"
#include "io/maps/read_map.hpp"
#include "kernels/backend/collision_world.hpp"
#include "kernels/backend/gpu_arrays.hpp"
#include "kernels/sampling/random.hpp"
#include "tests/bench/contenders.hpp"

namespace prm::bench {
namespace {

constexpr int kSmallRuns = 41;
constexpr int kLargeRuns = 5;
constexpr std::int64_t kManyNodes = 16'384;

double seconds_in(const Profile& profile, std::string_view stage) {
  const auto found = std::ranges::find(profile.stages(), stage, &Stage::name);
  return found != profile.stages().end() ? found->seconds : 0;
}

/// D and N, on the GPU and on the host.
class Outputs {
 public:
  explicit Outputs(std::int64_t nodes)
      : on_gpu_(allocate_on_gpu(5 * nodes * nodes)), on_host_(5 * nodes * nodes) {}

  void fill_on_gpu(const Roadmap& roadmap) const {
    roadmap.fill(block_in(static_cast<std::byte*>(on_gpu_.get()), roadmap));
  }
  void fill_on_host(const Roadmap& roadmap) const {
    roadmap.fill(block_in(on_host_.data(), roadmap));
  }

 private:
  static RowBlock block_in(std::byte* memory, const Roadmap& roadmap) {
    const auto nodes = static_cast<std::int32_t>(roadmap->nodes.size());
    return BlockLayout{.nodes = nodes, .block_rows = nodes}.block(0, memory);
  }

  std::shared_ptr<void> on_gpu_;
  HostBuffer<std::byte> on_host_;
};

/// A map's obstacles as an array of int8 cells, on the host and on the GPU.
class Inputs {
 public:
  explicit Inputs(const Map& map)
      : extent_(map.extent()),
        geometry_(map.geometry),
        on_host_(Job{obstacles(map, {})}.byte_grid()),
        on_gpu_(allocate_on_gpu(on_host_.size())) {
    copy_with_gpu(on_gpu_.get(), on_host_.data(), on_host_.size());
  }

  Map from_gpu() const {
    const std::int64_t row = extent_.nx;
    ClassifiedCells read = classify_on_gpu(
        {on_gpu_.get(), ElementType::kInt8, extent_, {1, row, row * extent_.ny}}, {});
    return {std::move(read.occupied), std::move(read.unknown), geometry_};
  }
  Map from_host(ThreadPool& threads) const {
    return map_from_array(on_host_.data(), ElementType::kInt8, extent_, geometry_, threads);
  }

 private:
  Extent extent_;
  Geometry geometry_;
  std::vector<std::uint8_t> on_host_;
  std::shared_ptr<void> on_gpu_;
};

void print_stages(const Context& context, const BuildJob& job) {
  const Profile profile = build_roadmap(context, job).profile;
  for (const Stage& stage : profile.stages())
    fmt::print(" {} {:.2f}", stage.name, 1e3 * stage.seconds);
  fmt::print(" |");
}

/// From an array of int8 cells to D and N of 1,900 nodes, by the calls that the C API makes.
void time_small_job(const Context& context, const std::string& name, const Map& source) {
  const Inputs inputs(source);
  const Outputs outputs(Sampling().nodes + std::ssize(source.waypoints));

  const auto from_gpu = [&] { return inputs.from_gpu(); };
  const auto from_host = [&](bool has_waypoints) {
    Map map = inputs.from_host(context.threads());
    if (has_waypoints) map.waypoints = source.waypoints;
    return map;
  };
  const auto built = [&](Map map) { return build_roadmap(context, {std::move(map)}).roadmap; };
  const auto ms = [](const std::function<void()>& work) {
    return 1e3 * median_seconds(kSmallRuns, work);
  };
  const Roadmap roadmap = built(source);
  fmt::print("| {} | {:.2f} | {:.2f} | {:.2f} ", name,
             ms([&] { outputs.fill_on_gpu(built(from_gpu())); }),
             ms([&] { outputs.fill_on_host(built(from_host(false))); }),
             ms([&] { outputs.fill_on_host(built(from_host(true))); }));
  const Map ready = from_host(false);
  fmt::print("| {:.2f}, {:.2f} | {:.2f} | {:.2f}, {:.2f} |", ms(from_gpu),
             ms([&] { from_host(false); }), ms([&] { built(ready); }),
             ms([&] { outputs.fill_on_gpu(roadmap); }), ms([&] { outputs.fill_on_host(roadmap); }));
  print_stages(context, {from_gpu()});
  print_stages(context, {from_host(true)});
  fmt::print("\n");
}

BuildJob job_with_radius(const Map& map, double cells) {
  BuildJob job{map};
  job.map.waypoints.clear();
  job.settings.robot = {.robot_radius_m = cells * map.geometry.resolution().x,
                        .continuous = cells > 0,
                        .open_border = cells == 0};
  return job;
}

/// The median time of the stage that tests the pairs.
double edge_seconds(const Context& context, const BuildJob& job) {
  std::vector<double> seconds;
  for (int run = 0; run < kLargeRuns; ++run) {
    const Profile profile = build_roadmap(context, job).profile;
    seconds.push_back(seconds_in(profile, "edges"));
  }
  std::ranges::sort(seconds);
  return seconds[kLargeRuns / 2];
}

void time_large_job(const Context& context, const std::string& name, const Map& map) {
  const Sampling sampling{"uniform", kManyNodes};
  BuildJob job = job_with_radius(map, 0);
  BuildJob with_radius = job_with_radius(map, 2);
  job.settings.sampling = with_radius.settings.sampling = sampling;
  const Roadmap roadmap = build_roadmap(context, job).roadmap;
  const Timing baseline =
      time_gpu_baseline({obstacles(map, {}), map.geometry.resolution(), roadmap->nodes}, 1);
  if (baseline.free_pairs != roadmap->edge_count)
    throw Error(Failure::kMismatch, name + ": the baseline finds other free pairs");

  const Outputs outputs(kManyNodes);
  const Inputs inputs(map);
  const auto from_gpu = [&] {
    return BuildJob{.map = inputs.from_gpu(), .settings = job.settings};
  };
  const double whole_s = median_seconds(
      kLargeRuns, [&] { outputs.fill_on_gpu(build_roadmap(context, from_gpu()).roadmap); });
  const Roadmap resident = build_roadmap(context, from_gpu()).roadmap;
  const double fill_s = median_seconds(kLargeRuns, [&] { outputs.fill_on_gpu(resident); });
  const double edges_s = edge_seconds(context, job);
  const double radius_s = edge_seconds(context, with_radius);
  fmt::print("| {} | {:.1f} | {:.2f} | {:.1f} | {:.2f} | {:.1f} | {:.2f} | {:.2f} | {:.2f} |", name,
             1e3 * baseline.seconds, 1e3 * whole_s, baseline.seconds / whole_s, 1e3 * edges_s,
             baseline.seconds / edges_s, 1e3 * fill_s, 1e3 * radius_s, radius_s / edges_s);
  print_stages(context, from_gpu());
  fmt::print("\n");
}

/// Between random centres where the robot may be. The planner's preparation counts.
void time_routes(const Context& context, const std::string& name, const Map& map, std::size_t count,
                 double radius_cells) {
  fmt::print("| {} |", name);
  for (const double cells : {0.0, radius_cells}) {
    const Roadmap roadmap = build_roadmap(context, job_with_radius(map, cells)).roadmap;
    const BitGrid& blocked = roadmap.world().blocked();
    const Random random(1);
    std::uint64_t draw = 0;
    const auto place = [&] {
      Cell cell;
      do cell = map.extent().cell(static_cast<std::int64_t>(random(draw++) % map.extent().cells()));
      while (blocked.test(cell));
      return map.geometry.centre(cell);
    };
    std::vector<Query> queries(count);
    for (Query& query : queries) query = {place(), place()};
    const Stopwatch watch;
    const Routes routes = roadmap.plan_all(queries);
    fmt::print(" {:.2f} |", 1e6 * watch.seconds() / static_cast<double>(count));
  }
  fmt::print("\n");
}

int run_on_gpu(std::span<char*> words) {
  const std::string_view table = words.empty() ? "" : words[0];
  const std::size_t first_map = table == "routes" ? 3 : 1;
  if ((table != "small" && table != "large" && table != "routes") || words.size() <= first_map) {
    fmt::print(stderr,
               "usage: ./run bench gpu (small | large | routes COUNT RADIUS_IN_CELLS) MAP...\n");
    return 2;
  }
  const Context context({BackendChoice::kAuto});
  if (context.backend({}) == context.cpu()) throw Error(Failure::kUnavailable, "there is no GPU");
  fmt::print("{}, and {} threads\n\n{}\n", context.backend({})->device(), context.threads().size(),
             table == "small"
                 ? "| ms | GPU to GPU | host to host | with waypoints | map from GPU, "
                   "host | build | D and N to GPU, host | stages from GPU | stages with waypoints |"
             : table == "large" ? "| ms | baseline | to D and N | gain | edges | gain | D and N "
                                  "from bits | edges with radius | ratio | stages |"
                                : "| us a route | no radius | true radius |");
  for (const std::filesystem::path file : words.subspan(first_map)) {
    const Map map = read_map(file, {}, context.threads()).map;
    const std::string name = file.stem();
    if (table == "small") time_small_job(context, name, map);
    if (table == "large") time_large_job(context, name, map);
    if (table == "routes")
      time_routes(context, name, map, std::stoul(words[1]), std::stod(words[2]));
    std::fflush(stdout);
  }
  return 0;
}

}  // namespace
}  // namespace prm::bench

int main(int argc, char** argv) try {
  return prm::bench::run_on_gpu({argv + 1, argv + argc});
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
