#pragma once

#include <deque>
#include <functional>
#include <future>
#include <memory>

#include "app/batch/record.hpp"
#include "io/files/output_file.hpp"

namespace prm {

/// Waits for the disk beside the next builds, and tells of each map once its output is in place.
class WriteBehind {
 public:
  /// `on_done` is called on other threads, but for one map at a time and in order.
  WriteBehind(std::function<void(MapRecord)> on_done, const Monitor& monitor)
      : on_done_(std::move(on_done)), monitor_{monitor.cancel} {}

  /// `output` is null for a map that has nothing to commit. Waits if the disk is far behind.
  /// Both throw what `on_done` threw.
  void add(MapRecord record, std::unique_ptr<OutputFile> output);
  void finish() { wait_until_at_most(0); }

 private:
  void complete(MapRecord record, std::unique_ptr<OutputFile> output,
                std::shared_future<void>&& previous) const;
  void wait_until_at_most(std::size_t count);

  std::function<void(MapRecord)> on_done_;
  Monitor monitor_;
  std::deque<std::shared_future<void>> pending_;
};

}  // namespace prm
