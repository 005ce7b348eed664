#include "app/batch/batch.hpp"

#include <fmt/core.h>

#include <deque>
#include <optional>

#include "app/batch/builders.hpp"
#include "app/batch/write_behind.hpp"

namespace prm {
namespace {

constexpr std::chrono::milliseconds kSlowRead(200);

/// A map whose build may still be running. It has no output if it failed or was skipped.
struct Underway {
  MapRecord record;
  Builders::Output output;
};

/// Names the map in its messages, and keeps its warnings for the report.
Monitor monitor_for(MapRecord& record, double share_before, double share, const Monitor& batch) {
  return {batch.cancel,
          [=, &batch](std::string_view stage, double done) {
            batch.progress("maps", share_before + (stage == "edges" ? done * share : 0));
          },
          [&](std::string_view text) { batch.note(record.item.about(text)); },
          [&](std::string_view text) {
            record.warnings.emplace_back(text);
            batch.warn(record.item.about(text));
          }};
}

/// None if an earlier output stands.
std::optional<BuildJob> job_for(ReadMap read, const BatchSteps& steps, MapRecord& record,
                                const Monitor& monitor, std::mutex& hdf5) {
  for (const std::string& note : read.decoded.notes) monitor.note(note);
  for (const std::string& warning : read.decoded.warnings) monitor.warn(warning);
  record.read_s = read.seconds;
  record.profile.add(
      {"read", read.seconds, static_cast<double>(read.decoded.map.extent().cells()), "cells"});

  const Stopwatch watch;
  create_folder(record.item.output.parent_path());
  const std::scoped_lock turn(hdf5);  // Waypoints and nodes may come from a .mat.
  BuildJob job = steps.make_job(std::move(read.decoded), record.item, monitor);
  if (read.earlier && is_result_of(*read.earlier, job)) {
    record.status = MapRecord::Status::kSkipped;
    record.nodes = std::ssize(read.earlier->nodes);
    record.edges = read.earlier->edge_count;
    record.components = read.earlier->component_count;
    return std::nullopt;
  }
  record.build_s = watch.seconds();
  return job;
}

}  // namespace

void run_batch(Context& context, std::span<const BatchItem> items, ReadAhead& maps,
               const BatchSteps& steps, const Monitor& monitor) {
  WriteBehind writing(steps.on_done, monitor);
  Builders builders(context, items.size());
  std::deque<Underway> underway;
  const auto wait_until_at_most = [&](std::size_t count) {
    for (; underway.size() > count; underway.pop_front()) {
      Underway& oldest = underway.front();
      std::unique_ptr<OutputFile> output;
      if (oldest.output.valid())
        oldest.record.attempt(monitor, [&] { output = oldest.output.get(); });
      writing.add(std::move(oldest.record), std::move(output));
    }
  };

  const double share = 1.0 / std::max<std::size_t>(items.size(), 1);
  for (std::size_t i = 0; i < items.size(); ++i) {
    monitor.progress("maps", i * share);
    // Finished maps must not wait for one that is slow to read.
    if (!underway.empty() && !maps.has_next_within(kSlowRead)) wait_until_at_most(0);
    Underway& next = underway.emplace_back(Underway{{items[i]}});
    std::size_t room = 0;
    next.record.attempt(monitor, [&] {
      const Monitor of_map = monitor_for(next.record, i * share, share, monitor);
      std::optional<BuildJob> job =
          job_for(maps.next(), steps, next.record, of_map, builders.hdf5());
      if (!job) return;
      room = builders.room_after(*job);
      next.output = builders.start(*std::move(job), next.record, of_map);
    });
    wait_until_at_most(room);
  }
  wait_until_at_most(0);
  writing.finish();
}

void create_folder(const std::filesystem::path& folder) {
  std::error_code error;
  if (!std::filesystem::create_directories(folder, error) && error) {
    throw Error(Failure::kRuntime, fmt::format("cannot create the folder {}: {}; write elsewhere",
                                               folder.string(), error.message()));
  }
}

}  // namespace prm
