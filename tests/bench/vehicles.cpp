// A vehicle's routes beside OMPL's, and its D and N beside the textbook's: the tables of
// docs/vehicles.md.

#include "tests/bench/vehicles.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <fstream>

#include "app/pipeline/build.hpp"
#include "config/settings/options.hpp"
#include "io/maps/read_map.hpp"
#include "io/text/fields.hpp"
#include "io/text/queries.hpp"
#include "kernels/vehicle/pose_sampler.hpp"

namespace prm::bench {
namespace {

constexpr const char* kUsage =
    R"(usage: ./run bench vehicles WHAT MAP --footprint POLYGON [--OPTION VALUE]...
  routes MAP --queries FILE [--ompl SECONDS]  the table's last column is each route's known length
  edges MAP                                   D and N of --nodes poses
  bulk MAP [--count 100000]                   routes between random poses, preparation counted
)";

struct VehicleJob {
  std::string map_file;
  Settings settings;
  std::string queries;
  double ompl_seconds = 0;
  std::int64_t count = 100'000;

  Map map(const Context& context) const {
    Map read = read_map(map_file, settings.map, context.threads(), {}).map;
    read.waypoints.clear();
    read.has_poses = true;
    return read;
  }
};

std::vector<double> last_column(const std::string& file) {
  std::vector<double> values;
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (const auto value = parse_number(trim(std::string_view(line).substr(line.rfind(',') + 1))))
      values.push_back(*value);
  }
  return values;
}

/// `plan` returns a length, which is infinite for no route. The times are the processor's.
template <class Plan>
void print_planner(const char* name, std::span<const Query> queries,
                   std::span<const double> known_m, const Plan& plan) {
  std::vector<double> ms;
  double sum = 0;
  double worst = 0;
  int solved = 0;
  for (std::size_t k = 0; k < queries.size(); ++k) {
    const std::clock_t began = std::clock();
    const double length_m = plan(queries[k]);
    ms.push_back(1e3 * static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC);
    if (std::isinf(length_m)) continue;
    ++solved;
    sum += length_m / known_m[k];
    worst = std::max(worst, length_m / known_m[k]);
  }
  std::ranges::sort(ms);
  fmt::print("| {} | {} of {} | {:.3f} | {:.2f} | {:.2f} | {:.1f} |\n", name, solved,
             queries.size(), sum / solved, worst, ms[ms.size() / 2],
             ms[(ms.size() - 1) * 99 / 100]);
}

void time_routes(const VehicleJob& job) {
  const Stopwatch watch;
  const Context context(job.settings.runtime);
  const Roadmap roadmap =
      build_roadmap(context, {.map = job.map(context), .settings = job.settings.build}).roadmap;
  const std::vector<Query> queries = read_queries(job.queries, roadmap->map).queries;
  const std::vector<double> known_m = last_column(job.queries);
  if (known_m.size() != queries.size())
    throw Error(Failure::kInput, "each row must end with a length");
  const double built_s = watch.seconds();
  roadmap.plan(queries.front());
  const double first_s = watch.seconds();
  roadmap.prepare();
  fmt::print("{}: built after {:.2f} s, first route after {:.2f} s, prepared after {:.2f} s\n",
             job.queries, built_s, first_s, watch.seconds());
  fmt::print("| Planner | Solved | Mean length | Worst | Median ms | 99th percentile |\n");
  print_planner("prm", queries, known_m, [&](const Query& query) {
    const Route route = roadmap.plan(query);
    return route.status == RouteStatus::kOk ? route.length_m : HUGE_VAL;
  });
#ifdef PRM_WITH_OMPL
  if (job.ompl_seconds == 0) return;
  const VehicleSpace space(roadmap->map, roadmap->robot, CpuExecutor(context.threads()));
  for (const bool is_optimising : {false, true}) {
    print_planner(is_optimising ? "OMPL RRT*" : "OMPL RRTConnect", queries, known_m,
                  [&](const Query& query) {
                    return plan_with_ompl(is_optimising, space, query, job.ompl_seconds);
                  });
  }
#endif
}

void time_edges(const VehicleJob& job) {
  const Context context(job.settings.runtime);
  const CpuExecutor executor(context.threads());
  const VehicleSpace space(job.map(context), job.settings.build.robot, executor);
  std::vector<Pose> poses;
  for (const Point place : sample_poses(space, job.settings.build.sampling, executor))
    poses.push_back(space.pose_of(place));
  const std::vector<std::uint8_t> disabled(poses.size());
  const std::shared_ptr<Backend> backend = context.backend({});
  EdgeTiming ours;
  double whole_s = 0;
  std::int64_t free_entries = -std::ssize(poses);
  // The first run loads the kernel and counts, and the second is timed.
  for (int run = 0; run < 2; ++run) {
    Profile profile;
    const auto rows = backend->all_poses({space.paths_between(poses), space.swept(), disabled},
                                         BlockLayout::fitting(std::ssize(poses), true, false, 4e9),
                                         {.profile = &profile});
    const Stopwatch watch;
    while (const std::optional<RowBlock> block = rows->next()) {
      if (run == 0)
        free_entries += std::count(block->collisions, block->collisions + block->entries(), 0);
    }
    whole_s = watch.seconds();
    ours = {std::ranges::find(profile.stages(), "edges", &Stage::name)->seconds, free_entries};
  }
  const auto time_baseline = [&] {
#ifdef PRM_WITH_CUDA
    if (backend != context.cpu()) return time_textbook_on_gpu(space, poses);
#endif
    return time_textbook(executor, space, poses);
  };
  const EdgeTiming textbook = time_baseline();
  fmt::print(
      "{} poses on {}: prm {:.1f} ms with {} free, and {:.1f} ms until all is on the host; the "
      "textbook {:.1f} "
      "ms with {} free\n",
      poses.size(), backend->device(), 1e3 * ours.seconds, ours.free_entries, 1e3 * whole_s,
      1e3 * textbook.seconds, textbook.free_entries);
}

void time_bulk(const VehicleJob& job) {
  const Context context(job.settings.runtime);
  Map map = job.map(context);
  const CpuExecutor executor(context.threads());
  std::vector<Point> places = sample_poses(VehicleSpace(map, job.settings.build.robot, executor),
                                           {"uniform", 2 * job.count, 1}, executor);
  std::ranges::sort(places, {}, &Point::z);
  std::vector<Query> queries;
  for (std::size_t k = 0; 2 * k + 1 < places.size(); ++k)
    queries.push_back({places[k], places[places.size() / 2 + k * 7919 % (places.size() / 2)]});
  context.backend({});
  const Stopwatch watch;
  const Roadmap roadmap =
      build_roadmap(context, {.map = std::move(map), .settings = job.settings.build}).roadmap;
  const Routes routes = roadmap.plan_all(queries);
  const double seconds = watch.seconds();
  std::map<std::string_view, int> statuses;
  for (std::int64_t k = 0; k < routes.size(); ++k)
    ++statuses[std::isfinite(routes.lengths_m()[k]) ? "ok" : name_of(routes[k].status)];
  fmt::print("{} queries in {:.2f} s on {} threads:", queries.size(), seconds,
             context.threads().size());
  for (const auto& [status, count] : statuses) fmt::print(" {} {}", count, status);
  fmt::print("\n");
}

}  // namespace
}  // namespace prm::bench

int main(int argc, char** argv) try {
  using namespace prm::bench;
  const std::string_view what = argc < 3 || argc % 2 == 0 ? "" : argv[1];
  const auto run = what == "routes"  ? time_routes
                   : what == "edges" ? time_edges
                   : what == "bulk"  ? time_bulk
                                     : nullptr;
  if (run == nullptr) {
    fmt::print(stderr, "{}", kUsage);
    return 2;
  }
  VehicleJob job{argv[2]};
  std::vector<prm::OptionValue> options;
  for (int i = 3; i < argc; i += 2) {
    const std::string flag = argv[i];
    const prm::OptionValue value{flag.substr(flag.starts_with("--") ? 2 : 0), argv[i + 1]};
    if (value.key == "queries") {
      job.queries = value.text;
    } else if (value.key == "ompl") {
      job.ompl_seconds = value.length();
    } else if (value.key == "count") {
      job.count = static_cast<std::int64_t>(value.whole_number(1, 1'000'000));
    } else {
      options.push_back(value);
    }
  }
  job.settings = prm::make_settings(options);
  if (!job.settings.build.robot.vehicle) throw prm::Error(prm::Failure::kUsage, "give --footprint");
  run(job);
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
