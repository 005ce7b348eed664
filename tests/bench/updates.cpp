// From an update to the new route, beside building again: the table of docs/updates.md.

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <random>
#include <utility>

#include "app/pipeline/build.hpp"
#include "app/pipeline/update.hpp"
#include "config/settings/options.hpp"
#include "io/maps/read_map.hpp"
#include "kernels/update/map_change.hpp"

namespace prm::bench {
namespace {

constexpr double kBoxM = 3;
constexpr double kPassingBoxM = 1;
constexpr double kClearanceM = 0.2;
constexpr int kBuilds = 3;

/// Milliseconds by the clock, and of the processor on all threads.
struct Times {
  std::vector<double> clock;
  std::vector<double> processor;

  template <class Work>
  auto of(const Work& work) {
    const Stopwatch watch;
    const std::clock_t began = std::clock();
    auto result = work();
    processor.push_back(1e3 * static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC);
    clock.push_back(1e3 * watch.seconds());
    return result;
  }

  void print(const char* what) {
    std::ranges::sort(clock);
    std::ranges::sort(processor);
    const std::size_t n = clock.size();
    fmt::print("| {} | {} | {:.1f} | {:.1f} | {:.1f} | {:.1f} |\n", what, n, clock[n / 2],
               clock[n * 99 / 100], processor[n / 2], processor[n * 99 / 100]);
  }
};

double resident_mb() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / 0x1p20;
}

struct Trip {
  Query query;
  WorldBox box;  ///< Around the middle of its route's longest segment.
};

Trip random_trip(const Roadmap& roadmap, double box_m, std::mt19937_64& random) {
  const Map& map = roadmap->map;
  const auto place = [&] {
    return map.geometry.centre(map.extent().cell(random() % map.extent().cells()));
  };
  for (int tries = 0; tries < 10'000; ++tries) {
    const Query query{place(), place()};
    const std::vector<Point> points = roadmap.plan(query).points;
    std::pair<double, std::size_t> longest;
    for (std::size_t i = 1; i < points.size(); ++i)
      longest = std::max(longest, {distance(points[i - 1], points[i]), i});
    if (longest.first < 3 * box_m) continue;
    const Point a = points[longest.second - 1];
    const Point b = points[longest.second];
    const auto corner = [&](double off) {
      return Point{(a.x + b.x + off) / 2, (a.y + b.y + off) / 2, (a.z + b.z + off) / 2};
    };
    return {query, {corner(-box_m), corner(box_m)}};
  }
  throw Error(Failure::kInput, "the map has no straight way that is long enough for the box");
}

/// A robot's loop: an obstacle leaves its last place and lands on the route, which is then planned
/// with clearance and curves.
Times time_steps(Roadmap roadmap, Roadmap::KeepNodes keep, int count, std::mt19937_64 random) {
  const RouteStyle style{.clearance_m = kClearanceM, .smooth = true};
  Times steps;
  MapChange change;
  for (int i = 0; i < count; ++i) {
    const Trip trip = random_trip(roadmap, kPassingBoxM, random);
    change.restore = std::exchange(change.block, {trip.box});
    steps.of([&] {
      roadmap = roadmap.update(change, {}, keep).roadmap;
      Route route = roadmap.plan(trip.query);
      roadmap.shape({&route, 1}, style);
      return route;
    });
  }
  return steps;
}

void run(const char* file, int count, const Settings& settings) {
  const Context context(settings.runtime);
  BuildJob job{read_map(file, settings.map, context.threads(), {}).map};
  job.map.waypoints.clear();
  job.settings = settings.build;
  const BuildResult built = build_roadmap(context, job);
  fmt::print("{}, built on {}\n\n", file, built.device);

  Times blocking;
  Times freeing;
  Times building;
  std::vector<double> megabytes;
  std::mt19937_64 random(1);
  Roadmap roadmap = built.roadmap;
  for (int i = 0; i < count / 2; ++i) {
    const Trip trip = random_trip(roadmap, kBoxM, random);
    const auto replan = [&](const MapChange& change) {
      roadmap = roadmap.update(change).roadmap;
      return roadmap.plan(trip.query);
    };
    blocking.of([&] { return replan({.block = {trip.box}}); });
    if (i < kBuilds) {
      job.map = roadmap->map;
      building.of([&] { return build_roadmap(context, job).roadmap.plan(trip.query); });
    }
    // It takes with it what lay under it, so the map never comes back to an earlier state.
    freeing.of([&] { return replan({.free = {trip.box}}); });
    if ((i + 1) % (count / 10) == 0) megabytes.push_back(resident_mb());
  }

  fmt::print("| To the new route, ms | Runs | Median | 99% | Processor, median | 99% |\n");
  fmt::print("|---|---|---|---|---|---|\n");
  blocking.print("a box lands on the route");
  freeing.print("it is taken away");
  time_steps(built.roadmap, Roadmap::KeepNodes::kYes, count / 2, random)
      .print("a box moves, with clearance and curves");
  time_steps(built.roadmap, Roadmap::KeepNodes::kNo, count / 2, random)
      .print("the same without the nodes, as in `plan --queries -`");
  building.print("building again");
  fmt::print("\nResident after each fifth of the updates, MiB:");
  for (const double value : megabytes) fmt::print(" {:.0f}", value);
  fmt::print("\n");
}

}  // namespace
}  // namespace prm::bench

int main(int argc, char** argv) try {
  if (argc < 2 || argc % 2 != 0) {
    fmt::print(stderr, "usage: ./run bench updates MAP [--updates 2000] [--OPTION VALUE]...\n");
    return 2;
  }
  int count = 2000;
  std::vector<prm::OptionValue> options{{"robot-radius", "0.5"}, {"continuous", "false"}};
  for (int i = 2; i < argc; i += 2) {
    const std::string flag = argv[i];
    const prm::OptionValue value{flag.substr(flag.starts_with("--") ? 2 : 0), argv[i + 1]};
    if (value.key == "updates") {
      count = static_cast<int>(value.whole_number(10, 1'000'000));
    } else {
      options.push_back(value);
    }
  }
  prm::bench::run(argv[1], count, prm::make_settings(options));
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
