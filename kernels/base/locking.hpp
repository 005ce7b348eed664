#pragma once

#include <chrono>
#include <mutex>

#include "kernels/base/monitor.hpp"

namespace prm {

/// Locks a timed mutex. Throws kCancelled if the work is cancelled while it waits.
template <class Mutex>
std::unique_lock<Mutex> lock_unless_cancelled(Mutex& mutex, const Monitor& monitor) {
  std::unique_lock lock(mutex, std::defer_lock);
  // ThreadSanitizer does not know the wait by the steady clock.
  while (!lock.try_lock_until(std::chrono::system_clock::now() + std::chrono::milliseconds(20))) {
    monitor.check();
  }
  return lock;
}

}  // namespace prm
