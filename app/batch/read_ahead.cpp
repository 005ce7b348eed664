#include "app/batch/read_ahead.hpp"

#include <algorithm>

#include "app/batch/process_memory.hpp"
#include "kernels/base/host_resources.hpp"
#include "kernels/base/profile.hpp"

namespace prm {
namespace {

/// More would only wait for the builds.
constexpr int kMostWorkers = 8;
/// What a map is taken to need until one has been read.
constexpr std::uint64_t kGuessedBytesPerMap = 400 << 20;

std::uint64_t memory_for(const RuntimeSettings& runtime) {
  const std::uint64_t free = available_memory();
  return runtime.memory_limit > 0 ? std::min(free, runtime.memory_limit) : free;
}

}  // namespace

ReadAhead::ReadAhead(std::span<const BatchItem> items, const Settings& settings, double timeout_s,
                     bool resume, const Monitor& monitor)
    : waiting_(items), resume_(resume), memory_bytes_(memory_for(settings.runtime)) {
  keep_freed_blocks(settings.runtime.memory_limit == 0);
  const int threads = settings.runtime.threads > 0 ? settings.runtime.threads : usable_cores();
  most_workers_ = std::min(threads, std::clamp(threads / 2, 2, kMostWorkers));
  const int sharing = static_cast<int>(std::clamp<std::size_t>(items.size(), 1, most_workers_));
  terms_ = {settings.map, threads / sharing, settings.runtime.memory_limit, timeout_s,
            [this, cancel = monitor.cancel] {
              Monitor{cancel}.check();
              Monitor{&abandoned_}.check();
            }};
  start_up_to(std::max<std::size_t>(depth(), 1));
}

ReadAhead::~ReadAhead() {
  abandoned_ = true;
}

ReadMap ReadAhead::next() {
  start_up_to(std::max<std::size_t>(depth(), 1));
  Reading reading = std::move(readings_.front());
  readings_.pop_front();
  reading.result.wait();
  idle_.push_back(std::move(reading.worker));
  ReadMap map = reading.result.get();

  const std::uint64_t grids = 2 * map.decoded.map.occupied.bytes();
  bytes_per_map_ = std::max(bytes_per_map_, map.decoded.peak_bytes + grids);
  start_up_to(depth());
  idle_.clear();  // Those that found no work would only hold memory.
  ++maps_taken_;
  return map;
}

std::size_t ReadAhead::depth() const {
  // Before the first build, nothing shows what one needs.
  const std::uint64_t guess = maps_taken_ == 0 ? memory_bytes_ / 4 * 3 : 0;
  const std::uint64_t for_builds = std::clamp(peak_memory_bytes(), guess, memory_bytes_);
  const std::uint64_t per_map = bytes_per_map_ > 0 ? bytes_per_map_ : kGuessedBytesPerMap;
  return std::min<std::uint64_t>((memory_bytes_ - for_builds) / per_map, most_workers_);
}

void ReadAhead::start_up_to(std::size_t count) {
  for (; readings_.size() < count && !waiting_.empty(); waiting_ = waiting_.subspan(1)) {
    if (idle_.empty()) idle_.push_back(std::make_unique<Worker>(terms_));
    Reading& reading = readings_.emplace_back(Reading{std::move(idle_.back())});
    idle_.pop_back();
    try {
      reading.worker->revive();
      reading.result = std::async(std::launch::async, &ReadAhead::read, this,
                                  std::ref(*reading.worker), std::cref(waiting_.front()));
    } catch (...) {
      // The failure is that map's, and must wait for its turn.
      std::promise<ReadMap> failed;
      failed.set_exception(std::current_exception());
      reading.result = failed.get_future();
    }
  }
}

ReadMap ReadAhead::read(Worker& worker, const BatchItem& item) const {
  const Stopwatch watch;
  ReadMap map{worker.decode(item.map)};
  if (std::error_code ignored; resume_ && std::filesystem::is_regular_file(item.output, ignored)) {
    try {
      map.earlier = worker.inspect(item.output);
    } catch (const Error& error) {
      if (error.failure() == Failure::kCancelled) throw;
      map.decoded.notes.push_back(
          std::string("building again, since the earlier output is not sound: ") + error.what());
    }
  }
  map.seconds = watch.seconds();
  return map;
}

}  // namespace prm
