#include "app/batch/write_behind.hpp"

#include <utility>

namespace prm {
namespace {

/// File systems serve several syncs with one write of their journal.
constexpr std::size_t kMostPending = 4;

}  // namespace

void WriteBehind::add(MapRecord record, std::unique_ptr<OutputFile> output) {
  std::shared_future<void> previous =
      pending_.empty() ? std::shared_future<void>() : pending_.back();
  pending_.push_back(std::async(std::launch::async, &WriteBehind::complete, this, std::move(record),
                                std::move(output), std::move(previous)));
  wait_until_at_most(kMostPending);
}

void WriteBehind::complete(MapRecord record, std::unique_ptr<OutputFile> output,
                           std::shared_future<void>&& previous) const {
  if (output) {
    const Stopwatch watch;
    record.attempt(monitor_, [&] { output->commit(monitor_); });
    output.reset();
    record.commit_s = watch.seconds();
  }
  // Letting go of it keeps the tasks from holding each other in one long chain.
  if (previous.valid()) std::exchange(previous, {}).get();
  on_done_(std::move(record));
}

void WriteBehind::wait_until_at_most(std::size_t count) {
  for (; pending_.size() > count; pending_.pop_front()) pending_.front().get();
}

}  // namespace prm
