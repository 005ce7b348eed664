#include "app/batch/builders.hpp"

#include <algorithm>
#include <optional>

#include "io/roadmap/roadmap_writer.hpp"
#include "kernels/base/host_resources.hpp"

namespace prm {
namespace {

constexpr std::size_t kMostAtOnce = 4;
constexpr std::size_t kLeastThreadsEach = 4;
constexpr std::size_t kFreeBytesForEach = std::size_t{2} << 30;

bool is_small(const BuildJob& job) {
  const Sampling& sampling = job.settings.sampling;
  const std::int64_t nodes = job.given_node_count().value_or(sampling.nodes);
  return job.map.extent().cells() <= 1 << 26 && nodes <= 4096 && !sampling.auto_nodes &&
         job.map.waypoints.size() <= 64;
}

/// Takes turns at HDF5, and leaves the commit to the caller.
class UncommittedWriter : public RoadmapSink {
 public:
  UncommittedWriter(const std::filesystem::path& target, const Monitor& monitor,
                    std::uint64_t memory_limit, std::mutex& hdf5)
      : hdf5_(hdf5), writer_(std::in_place, target, monitor, memory_limit) {}
  ~UncommittedWriter() override {
    const std::scoped_lock turn(hdf5_);
    writer_.reset();
  }

  void begin(const RoadmapData& roadmap) override {
    const std::scoped_lock turn(hdf5_);
    writer_->begin(roadmap);
  }
  void rows(const RowBlock& block) override { writer_->rows(block); }
  void finish(const RoadmapData& roadmap) override {
    const std::scoped_lock turn(hdf5_);
    output_ = writer_->finish_uncommitted(roadmap);
  }
  std::unique_ptr<OutputFile> release() { return std::move(output_); }

 private:
  std::mutex& hdf5_;
  std::optional<RoadmapWriter> writer_;
  std::unique_ptr<OutputFile> output_;
};

std::unique_ptr<OutputFile> build(const Context& context, BuildJob job, MapRecord& record,
                                  const Monitor& monitor, std::mutex& hdf5) {
  const Stopwatch watch;
  UncommittedWriter writer(record.item.output, monitor, context.settings().memory_limit, hdf5);
  const BuildResult result = build_roadmap(context, std::move(job), writer, monitor);
  record.status = MapRecord::Status::kOk;
  record.nodes = std::ssize(result.roadmap->nodes);
  record.edges = result.roadmap->edge_count;
  record.components = result.roadmap->component_count;
  record.backend = result.backend;
  record.verification = result.verification;
  for (const Stage& stage : result.profile.stages()) record.profile.add(stage);
  record.build_s += watch.seconds();
  return writer.release();
}

}  // namespace

Builders::Builders(const Context& context, std::size_t maps) : whole_(context) {
  const std::size_t threads = context.threads().size();
  const std::size_t count = std::min<std::size_t>(
      {kMostAtOnce, maps, threads / kLeastThreadsEach, available_memory() / kFreeBytesForEach});
  // Each build may use all of a limit.
  if (count < 2 || context.settings().memory_limit > 0) return;
  RuntimeSettings share = context.settings();
  share.threads = static_cast<int>(threads / count);
  if (!context.has_idle_gpu()) share.backend = BackendChoice::kCpu;
  while (shares_.size() < count) shares_.emplace_back(share);
}

std::size_t Builders::room_after(const BuildJob& job) const {
  return shares_.empty() || !is_small(job) ? 0 : shares_.size() - 1;
}

Builders::Output Builders::start(BuildJob job, MapRecord& record, Monitor monitor) {
  const bool is_alone = room_after(job) == 0;
  if (!is_alone) monitor.on_progress = nullptr;  // The bar would jump between the maps.
  return std::async(is_alone ? std::launch::deferred : std::launch::async, build,
                    is_alone ? whole_ : shares_[started_++ % shares_.size()], std::move(job),
                    std::ref(record), std::move(monitor), std::ref(hdf5_));
}

}  // namespace prm
