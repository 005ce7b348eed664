#include "app/batch/batch.hpp"

#include <fmt/core.h>

#include "app/batch/write_behind.hpp"
#include "app/pipeline/current_error.hpp"
#include "io/roadmap/roadmap_writer.hpp"

namespace prm {
namespace {

/// Leaves the commit to the caller.
class UncommittedWriter : public RoadmapWriter {
 public:
  using RoadmapWriter::RoadmapWriter;

  void finish(const RoadmapData& roadmap) override { output_ = finish_uncommitted(roadmap); }
  std::unique_ptr<OutputFile> release() { return std::move(output_); }

 private:
  std::unique_ptr<OutputFile> output_;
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

/// Returns the output to commit, or null if an earlier one stands.
std::unique_ptr<OutputFile> build(Context& context, ReadMap read, const BatchSteps& steps,
                                  MapRecord& record, const Monitor& monitor) {
  for (const std::string& note : read.decoded.notes) monitor.note(note);
  for (const std::string& warning : read.decoded.warnings) monitor.warn(warning);
  record.read_s = read.seconds;
  record.profile.add(
      {"read", read.seconds, static_cast<double>(read.decoded.map.extent().cells()), "cells"});

  const Stopwatch watch;
  create_folder(record.item.output.parent_path());
  BuildJob job = steps.make_job(std::move(read.decoded.map), record.item, monitor);
  if (read.earlier && is_result_of(*read.earlier, job)) {
    record.status = MapRecord::Status::kSkipped;
    record.nodes = std::ssize(read.earlier->nodes);
    record.edges = read.earlier->edge_count;
    record.components = read.earlier->component_count;
    return nullptr;
  }

  UncommittedWriter writer(record.item.output, monitor, context.settings().memory_limit);
  const BuildResult result = build_roadmap(context, std::move(job), writer, monitor);
  record.status = MapRecord::Status::kOk;
  record.nodes = std::ssize(result.roadmap->nodes);
  record.edges = result.roadmap->edge_count;
  record.components = result.roadmap->component_count;
  record.backend = result.backend;
  record.verification = result.verification;
  for (const Stage& stage : result.profile.stages()) record.profile.add(stage);
  record.build_s = watch.seconds();
  return writer.release();
}

}  // namespace

void run_batch(Context& context, std::span<const BatchItem> items, ReadAhead& maps,
               const BatchSteps& steps, const Monitor& monitor) {
  WriteBehind writing(steps.on_done, monitor);
  const double share = 1.0 / std::max<std::size_t>(items.size(), 1);
  for (std::size_t i = 0; i < items.size(); ++i) {
    monitor.progress("maps", i * share);
    MapRecord record{items[i]};
    std::unique_ptr<OutputFile> output;
    try {
      output = build(context, maps.next(), steps, record,
                     monitor_for(record, i * share, share, monitor));
    } catch (...) {
      monitor.check();
      record.fail(current_error());
    }
    writing.add(std::move(record), std::move(output));
  }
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
