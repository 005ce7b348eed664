#pragma once

#include <atomic>
#include <deque>
#include <future>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "app/batch/map_list.hpp"
#include "app/batch/worker.hpp"
#include "config/settings/options.hpp"

namespace prm {

struct ReadMap {
  DecodedMap decoded;
  /// With `resume`: the map's output, if there is one and it is intact.
  std::optional<StoredRoadmap> earlier;
  double seconds = 0;
};

/// Hands over maps in order, while workers decode those that come next.
///
/// It reads as many ahead as fit into the memory that the builds leave, going by the most that a
/// build and a worker have needed so far. Where none fits, each map is read in its turn.
class ReadAhead {
 public:
  /// Reading starts at once. The items must outlive this object.
  ReadAhead(std::span<const BatchItem> items, const Settings& settings, double timeout_s,
            bool resume, const Monitor& monitor);
  ~ReadAhead();

  bool has_next_within(std::chrono::milliseconds time) const {
    return !readings_.empty() &&
           readings_.front().result.wait_for(time) == std::future_status::ready;
  }
  /// Throws what reading that map threw; the next call goes on with the next map.
  ReadMap next();

 private:
  struct Reading {
    std::unique_ptr<Worker> worker;
    std::future<ReadMap> result;
  };

  std::size_t depth() const;
  void start_up_to(std::size_t count);
  ReadMap read(Worker& worker, const BatchItem& item) const;

  std::span<const BatchItem> waiting_;
  bool resume_;
  std::uint64_t memory_bytes_;
  int most_workers_;
  Worker::Terms terms_;
  std::size_t maps_taken_ = 0;
  std::uint64_t bytes_per_map_ = 0;
  std::atomic<bool> abandoned_ = false;
  std::vector<std::unique_ptr<Worker>> idle_;
  std::deque<Reading> readings_;
};

}  // namespace prm
