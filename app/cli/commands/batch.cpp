#include "app/batch/batch.hpp"

#include <fmt/core.h>

#include <limits>
#include <system_error>

#include "app/cli/batch_report.hpp"
#include "app/cli/batch_results.hpp"
#include "app/cli/job.hpp"
#include "app/cli/output_checks.hpp"
#include "app/cli/results.hpp"

namespace prm {
namespace {

constexpr double kDefaultTimeoutSeconds = 600;

Shard shard_of(const Arguments& arguments) {
  const OptionValue* value = arguments.find("shard");
  if (value == nullptr) return {};
  constexpr std::string_view kForm = "I/N with I from 0 to N - 1, such as 0/4";
  const std::vector<OptionValue> parts = value->split('/');
  if (parts.size() != 2) value->refuse(kForm);
  constexpr std::uint64_t kMost = std::numeric_limits<std::int32_t>::max();
  const Shard shard{parts[0].whole_number(0, kMost), parts[1].whole_number(1, kMost)};
  if (shard.index >= shard.count) value->refuse(kForm);
  return shard;
}

double timeout_of(const Arguments& arguments) {
  const OptionValue* value = arguments.find("timeout");
  if (value == nullptr) return kDefaultTimeoutSeconds;
  if (value->number() < 0) value->refuse("seconds, or 0 for no limit");
  return value->number();
}

/// These are read once per map, so a pipe will not do, and a wrong name would fail every map.
void check_shared_inputs(const Arguments& arguments) {
  const auto check = [](const char* key, const std::optional<fs::path>& file) {
    if (std::error_code ignored; !file || fs::is_regular_file(*file, ignored)) return;
    throw Error(Failure::kInput, fmt::format("{}: --{} needs a file that exists and is no pipe",
                                             file->string(), key));
  };
  for (const char* key : {"waypoints", "nodes-from", "graph"}) check(key, arguments.path(key));
  for (const std::string& file : arguments.settings().keep_out) check("keep-out", file);
  for (const std::string& file : arguments.settings().speed_zones) check("speed-zones", file);
}

/// The whole list, which every shard must see alike.
std::vector<BatchItem> list_maps(const Arguments& arguments, const fs::path& out_dir,
                                 double timeout_s, const Monitor& monitor) {
  std::vector<BatchItem> items = find_maps(arguments.operands(), out_dir, monitor);
  Worker worker({.timeout_s = timeout_s, .check = [&] { monitor.check(); }});
  std::vector<std::string> masks = arguments.settings().keep_out;
  std::ranges::copy(arguments.settings().speed_zones, std::back_inserter(masks));
  pass_over_others(items, masks, worker, monitor);
  if (arguments.settings().map.resolution.empty()) pass_over_images(items, monitor);
  if (items.empty()) {
    throw Error(Failure::kInput,
                fmt::format("there is no map in {}; `prm info FILE` tells whether a file is one",
                            arguments.operands()[0].string()));
  }
  refuse_clashes(items, arguments.inputs());
  return items;
}

Outcome run_batch_command(const Arguments& arguments, Console& console) {
  const Stopwatch watch;
  const Monitor& monitor = console.monitor();
  const fs::path out_dir = arguments.required_path("out-dir", "--out-dir roadmaps");
  const Shard shard = shard_of(arguments);
  const double timeout_s = timeout_of(arguments);
  check_shared_inputs(arguments);

  Context context(arguments.settings().runtime);
  const std::vector<BatchItem> items =
      take_shard(list_maps(arguments, out_dir, timeout_s, monitor), shard);
  ReadAhead maps(items, arguments.settings(), timeout_s, arguments.flag("resume"), monitor);
  context.backend(monitor);  // A missing GPU is the batch's failure, not each map's.

  BatchFacts facts{out_dir / fmt::format("report-{}-of-{}.jsonl", shard.index, shard.count), items};
  facts.maps.reserve(items.size());
  create_folder(out_dir);
  check_output(facts.report, arguments);
  const ReportFile report(facts.report, items);
  Profile total;
  const auto job_for = [&](DecodedMap read, const BatchItem& item, const Monitor& of_map) {
    replace_waypoints(read.map, arguments, of_map);
    return make_job(std::move(read.map), read.provenance, item.map, item.output, arguments,
                    context.threads(), of_map);
  };
  const auto on_done = [&](const MapRecord& record) {
    report.add(report_line(record, arguments.flag("profile")));
    console.detail(fmt::format("{}: {}", record.item.map.string(), name_of(record.status)));
    if (record.status == MapRecord::Status::kFailed) console.error(record.item.about(record.error));
    for (const Stage& stage : record.profile.stages()) total.add(stage);
    facts.maps.push_back({record.status, record.nodes, record.edges, record.components,
                          record.read_s, record.build_s});
  };
  run_batch(context, items, maps, {job_for, on_done}, monitor);

  facts.seconds = watch.seconds();
  summarise(facts, arguments, console);
  if (arguments.flag("profile") && !arguments.flag("json")) {
    console.print('\n' + profile_table(total));
  }
  return facts.count(MapRecord::Status::kFailed) > 0 ? Outcome::kSomeMapsFailed : Outcome::kDone;
}

}  // namespace

Command batch_command() {
  return {"batch",
          "Build roadmaps of many maps, with one GPU context",
          {"MAP", "Maps, folders of maps, or a .txt that lists them", true},
          with_build_options(
              {{"out-dir", "DIR", "Where the roadmaps and the report go"},
               {"shard", "I/N", "Build the I-th of N shares of the maps, counting from 0"},
               {"resume", "", "Keep outputs that are intact and match their map and settings"},
               {"timeout", "SECONDS", "Give up reading a map after this (default 600; 0: never)"}}),
          R"(
  prm batch maps --out-dir roadmaps --robot-radius 0.3
  prm batch maps.txt --out-dir roadmaps --shard 0/4 --resume)",
          run_batch_command};
}

}  // namespace prm
