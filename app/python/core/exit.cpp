#include "app/python/core/exit.hpp"

#include <unistd.h>

#include <condition_variable>
#include <mutex>
#include <set>

namespace prm::python {
namespace {

/// Work that hangs, as on a dead file server, must not keep the program from ending.
constexpr std::chrono::seconds kPatienceAtExit(5);

struct Running {
  std::mutex mutex;
  std::condition_variable has_shrunk;
  std::set<std::atomic<bool>*> cancel_flags;
  bool has_stopped = false;
};

// Never destroyed, since daemon threads outlive static objects.
Running* running = new Running;
thread_local bool ends_python = false;

void stop_running_work() {
  std::unique_lock lock(running->mutex);
  running->has_stopped = true;
  for (std::atomic<bool>* cancel : running->cancel_flags) *cancel = true;
  running->has_shrunk.wait_for(lock, kPatienceAtExit, [] { return running->cancel_flags.empty(); });
}

}  // namespace

void before_exit() {
  ends_python = true;
  // That comes after all handlers of `atexit`, which may still wait for a daemon thread's result.
  Py_AtExit(stop_running_work);
}

void forget_running_work() {
  running = new Running;
}

void sleep_if_python_has_ended() {
  while (Py_IsInitialized() == 0 && !ends_python && ::gettid() != ::getpid()) ::pause();
}

WithoutGil::~WithoutGil() {
  unless_python_ends([&] { PyEval_RestoreThread(thread_); });
}

RunningWork::RunningWork(std::atomic<bool>& cancel) : cancel_(&cancel) {
  std::unique_lock lock(running->mutex);
  // A thread may get here late, when the exit no longer waits and is tearing the libraries down.
  running->has_shrunk.wait(lock, [] { return !running->has_stopped; });
  running->cancel_flags.insert(cancel_);
}

RunningWork::~RunningWork() {
  const std::scoped_lock lock(running->mutex);
  running->cancel_flags.erase(cancel_);
  running->has_shrunk.notify_all();
}

}  // namespace prm::python
