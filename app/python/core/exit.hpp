#pragma once

#include <Python.h>

#include <atomic>

/// What becomes of daemon threads that are inside prm when the program ends.
namespace prm::python {

/// For `atexit`.
void before_exit();
/// A forked child has none of its parent's work.
void forget_running_work();

/// During its exit, Python ends a thread that wants the GIL by unwinding its stack, which our
/// frames do not survive. This has such a thread sleep until the process is gone, as Python 3.14
/// does.
void sleep_if_python_has_ended();

/// Returns `action()`, which takes the GIL or runs Python code, and so may meet that end.
template <class Action>
auto unless_python_ends(const Action& action) {
  struct Guard {
    ~Guard() { sleep_if_python_has_ended(); }
  };
  const Guard guard;
  return action();
}

/// Lets go of the GIL for as long as it lives.
class WithoutGil {
 public:
  WithoutGil() : thread_(PyEval_SaveThread()) {}
  ~WithoutGil();
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;

 private:
  PyThreadState* thread_;
};

/// While this lives, the program's exit sets the flag and waits. So the work leaves no temporary
/// file, and meets no library that is being torn down. It needs no GIL.
class RunningWork {
 public:
  explicit RunningWork(std::atomic<bool>& cancel);
  ~RunningWork();
  RunningWork(const RunningWork&) = delete;
  RunningWork& operator=(const RunningWork&) = delete;

 private:
  std::atomic<bool>* cancel_;
};

}  // namespace prm::python
