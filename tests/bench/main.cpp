// Times prm beside its baselines, in one run. docs/performance.md explains the tables.

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <cmath>

#include "io/maps/read_map.hpp"
#include "kernels/backend/devices.hpp"
#include "tests/bench/baseline.hpp"
#include "tests/bench/contenders.hpp"

namespace prm::bench {
namespace {

struct NamedMap {
  std::filesystem::path path;
  Map map;
};

struct Bench {
  std::vector<NamedMap> maps;
  int runs = 5;
  ThreadPool& threads;

  Job job(const NamedMap& named, int nodes) const {
    Job result{obstacles(named.map, {}), named.map.geometry.resolution()};
    if (!Baseline::handles(result.blocked.extent())) {
      throw Error(Failure::kLimit, named.path.string() + " is too large for the baseline");
    }
    result.nodes = make_cpu_backend(threads)
                       ->load(result.blocked, result.resolution)
                       ->sample({"uniform", nodes});
    return result;
  }
};

std::string name_of(const NamedMap& named) {
  return named.path.filename().string();
}

double free_percent(const Job& job, std::int64_t free_pairs) {
  const auto n = static_cast<double>(job.nodes.size());
  return 200.0 * static_cast<double>(free_pairs) / (n * (n - 1));
}

/// A table of the baseline against prm, with the geometric mean of the gains.
void race(const Bench& bench, const std::string& title, int nodes,
          const std::function<Timing(const Job&)>& baseline,
          const std::function<Timing(const Job&)>& ours) {
  fmt::print("\n{}, {} nodes\n{:<24}{:>8}{:>14}{:>10}{:>8}\n", title, nodes, "map", "free",
             "baseline ms", "prm ms", "gain");
  double log_gains = 0;
  for (const NamedMap& named : bench.maps) {
    const Job job = bench.job(named, nodes);
    const Timing slow = baseline(job);
    const Timing fast = ours(job);
    if (slow.free_pairs != fast.free_pairs) {
      throw Error(Failure::kMismatch,
                  fmt::format("{}: the baseline finds {} free pairs and prm {}", name_of(named),
                              slow.free_pairs, fast.free_pairs));
    }
    log_gains += std::log(slow.seconds / fast.seconds);
    fmt::print("{:<24}{:>7.1f}%{:>14.2f}{:>10.2f}{:>8.1f}\n", name_of(named),
               free_percent(job, fast.free_pairs), slow.seconds * 1e3, fast.seconds * 1e3,
               slow.seconds / fast.seconds);
  }
  fmt::print("{:<56}{:>8.1f}\n", "geometric mean",
             std::exp(log_gains / static_cast<double>(bench.maps.size())));
}

#ifdef PRM_WITH_CUDA
void gpu_tables(const Bench& bench, int small, int large) {
  const DeviceList list = list_devices();
  if (list.devices.empty()) return fmt::print("\nNo GPU tables: {}\n", list.problem);
  const auto gpu = make_cuda_backend(false);
  for (const int nodes : {large, small}) {
    race(
        bench, gpu->device() + ", D and N on the device", nodes,
        [&](const Job& job) { return time_gpu_baseline(job, bench.runs); },
        [&](const Job& job) { return time_gpu_kernel(job, bench.runs); });
  }
  fmt::print("\n{}, D and N arriving in host memory, {} nodes\n{:<24}{:>14}{:>10}{:>8}\n",
             gpu->device(), large, "map", "bare copy ms", "prm ms", "ratio");
  for (const NamedMap& named : bench.maps) {
    const Job job = bench.job(named, large);
    const double bare =
        time_bare_copy(5 * std::ssize(job.nodes) * std::ssize(job.nodes), bench.runs);
    const double ours = time_backend(*gpu, job, bench.runs).seconds;
    fmt::print("{:<24}{:>14.2f}{:>10.2f}{:>8.2f}\n", name_of(named), bare * 1e3, ours * 1e3,
               ours / bare);
  }
}
#else
void gpu_tables(const Bench& /*bench*/, int /*small*/, int /*large*/) {
  fmt::print("\nNo GPU tables: {}\n", list_devices().problem);
}
#endif

void cpu_table(const Bench& bench, int nodes) {
  const auto cpu = make_cpu_backend(bench.threads);
  race(
      bench, "CPU, " + cpu->device(), nodes,
      [&](const Job& job) { return time_cpu_baseline(bench.threads, job, bench.runs); },
      [&](const Job& job) { return time_backend(*cpu, job, bench.runs); });
}

void ompl_table([[maybe_unused]] const Bench& bench, [[maybe_unused]] int nodes) {
#ifdef PRM_WITH_OMPL
  fmt::print(
      "\nOMPL on the same threads, {} nodes; \"collide\" is the share of its free edges that do\n"
      "{:<24}{:>16}{:>9}{:>16}{:>9}\n",
      nodes, "map", "default step ms", "collide", "one cell ms", "collide");
  for (const NamedMap& named : bench.maps) {
    fmt::print("{:<24}", name_of(named));
    for (const bool one_cell_step : {false, true}) {
      const auto [timing, wrong] = time_ompl(bench.threads, bench.job(named, nodes), one_cell_step);
      fmt::print("{:>16.1f}{:>8.2f}%", timing.seconds * 1e3,
                 100.0 * static_cast<double>(wrong) /
                     static_cast<double>(std::max<std::int64_t>(timing.free_pairs, 1)));
    }
    fmt::print("\n");
  }
#else
  fmt::print("\nNo OMPL table: install libompl-dev and build again\n");
#endif
}

void read_table(const Bench& bench) {
  fmt::print("\nReading the map, {} threads\n{:<24}{:>14}{:>10}{:>8}\n", bench.threads.size(),
             "map", "H5Dread ms", "prm ms", "gain");
  for (const NamedMap& named : bench.maps) {
    const auto read = [&] { return read_map(named.path, {}, bench.threads).dataset; };
    const std::optional<double> plain = time_h5dread(named.path, read(), bench.runs);
    if (!plain) continue;
    const double ours = median_seconds(bench.runs, read);
    fmt::print("{:<24}{:>14.2f}{:>10.2f}{:>8.1f}\n", name_of(named), *plain * 1e3, ours * 1e3,
               *plain / ours);
  }
}

int run(int argc, char** argv) {
  std::vector<std::string> paths;
  std::vector<std::string> tables{"gpu", "cpu", "ompl", "read"};
  int small = 1900;
  int large = 16384;
  int runs = 5;
  int thread_count = 0;
  CLI::App app("Times prm beside its baselines.");
  app.add_option("maps", paths, "Map files")->required();
  app.add_option("--tables", tables, "Which to print")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(tables));
  app.add_option("--nodes", small, "Nodes of the small job")->check(CLI::Range(2, 65535));
  app.add_option("--large", large, "Nodes of the large job, for the GPU")
      ->check(CLI::Range(2, 65535));
  app.add_option("--runs", runs, "Each time is the median of so many")->check(CLI::PositiveNumber);
  app.add_option("--threads", thread_count, "CPU threads")->check(CLI::PositiveNumber);
  CLI11_PARSE(app, argc, argv);

  ThreadPool threads(thread_count);
  Bench bench{{}, runs, threads};
  for (const std::string& path : paths)
    bench.maps.push_back({path, read_map(path, {}, threads).map});
  for (const std::string& table : tables) {
    if (table == "gpu") gpu_tables(bench, small, large);
    if (table == "cpu") cpu_table(bench, small);
    if (table == "ompl") ompl_table(bench, small);
    if (table == "read") read_table(bench);
  }
  return 0;
}

}  // namespace
}  // namespace prm::bench

int main(int argc, char** argv) {
  try {
    return prm::bench::run(argc, argv);
  } catch (const prm::Error& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return 1;
  }
}
